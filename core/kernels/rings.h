#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/parts.h"
#include "core/kernels/base/ring_metric.h"

namespace fscope {

enum class RingMeasure {
  Power,         ///< |A|²
  LogMagnitude,  ///< ln(|A| scale), |A|²
  Magnitude,     ///< |A|, |A|²
  Cross,         ///< |A|², |B|², Re A conj(B)
};

/// For each ring, the count of its bins and the totals of a measure, over the full spectrum and all frames.
/// The lanes take a square of bins, each down a column, and add up its few rings in their scratch.
template <class Real, RingMeasure Measure>
struct RingSums {
  using Value = Complex<Real>;
  static constexpr int numbersPerRing = 4, side = 32, rowsAtOnce = 4, mostNearRings = 128;
  static constexpr int kinds = Measure == RingMeasure::Power ? 1 : Measure == RingMeasure::Cross ? 3 : 2;
  using Totals = std::array<double, kinds>;

  Block<Value> a;
  Block<Value> b;
  RingMetric metric;
  Real scale;
  Sums sums;

  /// Rows k and -k have the same radii, so they go together.
  HOST_DEVICE int walkedRows() const {
    return a.grid.transforms(2) ? a.grid.extents[2] / 2 + 1 : a.grid.extents[2];
  }

  Domain domain() const {
    return {movedTo(a.slots(), 2, static_cast<int>(ceilDiv(walkedRows(), side))),
            4 * Index{lesser(side, walkedRows())}};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position group, Lanes xs) const {
    const int top = group[2] * side, bottom = lesser(walkedRows(), top + side);
    const double planeSquare = metric.rowSquare({group[0], group[1], 0, 0}, a.grid);
    const auto ringCount = static_cast<int>(sums.count / numbersPerRing);
    const auto span = static_cast<int>(
        lesser<double>(mostNearRings, side * metric.step[lastAxis] + (bottom - top) * metric.step[2] + 2));
    auto* nearTotals = xs.template scratch<Totals>();
    auto* nearCounts = reinterpret_cast<int*>(nearTotals + mostNearRings);
    const auto addToRing = [&](int ring, int count, const Totals& totals) {
      if (ring >= ringCount || count == 0) return;
      xs.add(Index{ring} * numbersPerRing, count);
      FSCOPE_UNROLL
      for (int kind = 0; kind < kinds; ++kind) xs.add(Index{ring} * numbersPerRing + 1 + kind, totals[kind]);
    };
    for (int left = xs.begin; left < xs.end; left += side) {
      const Lanes columns = xs.within(left, left + side);
      const int first =
          RingMetric::ringOf(planeSquare + lesser(columnSquare(left), columnSquare(columns.end - 1)) +
                             power(top * metric.step[2]));
      if (first >= ringCount) continue;
      xs.over(0, span).each([=](int near) {
        nearTotals[near] = {};
        nearCounts[near] = 0;
      });
      xs.sync();
      columns.each([&](int x) {
        walk(movedTo(group, 2, 0), x, top, bottom, planeSquare,
             [&](int ring, int count, const Totals& totals) {
               if (ring < first || ring >= first + span) return addToRing(ring, count, totals);
               xs.addTo(nearCounts[ring - first], count);
               FSCOPE_UNROLL
               for (int kind = 0; kind < kinds; ++kind)
                 xs.addTo(nearTotals[ring - first][kind], totals[kind]);
             });
      });
      xs.sync();
      xs.over(0, span).each([&](int near) { addToRing(first + near, nearCounts[near], nearTotals[near]); });
    }
  }

 private:
  HOST_DEVICE double columnSquare(int x) const { return power(metric.along(lastAxis, x, a.grid)); }

  HOST_DEVICE Totals measureOf(Value value, Value other) const {
    if constexpr (Measure == RingMeasure::Power) {
      return {widePower(value)};
    } else if constexpr (Measure == RingMeasure::LogMagnitude) {
      return {logarithm(power(value * scale) + Real(1e-36)) / 2, widePower(value)};
    } else if constexpr (Measure == RingMeasure::Magnitude) {
      return {std::sqrt(widePower(value)), widePower(value)};
    } else {
      const auto first = valueAs<Complex<double>>(value), second = valueAs<Complex<double>>(other);
      return {power(first), power(second), (first * conjugate(second)).re};
    }
  }

  /// Calls `add(ring, count, totals)` for each ring that some rows of a column and their mirrors cross.
  template <class Add>
  HOST_DEVICE void walk(const Position& plane, int x, int top, int bottom, double planeSquare,
                        const Add& add) const {
    const Index start = a.row(plane) - a.data + x;
    const double square = planeSquare + columnSquare(x);
    const auto otherRow = [&](int y) { return a.grid.transforms(2) ? mirrorBin(y, a.grid.extents[2]) : y; };
    const auto isBeyond = [](int ring, double own) {
      return own >= power(ring + 0.5 - RingMetric::tieBreak);
    };
    int ring = RingMetric::ringOf(square + power(top * metric.step[2])), count = 0;
    Totals totals{};
    const auto finishRing = [&, weight = a.weightAt(x)] {
      FSCOPE_UNROLL
      for (double& total : totals) total *= 0.5 * weight;
      add(ring, count * weight, totals);
      totals = {};
      count = 0;
    };
    for (int first = top; first < bottom; first += rowsAtOnce) {
      Value values[2 * rowsAtOnce], others[2 * rowsAtOnce]{};
      FSCOPE_UNROLL
      for (int index = 0; index < 2 * rowsAtOnce; ++index) {
        const int y = lesser(first + index / 2, bottom - 1);
        const Index at = start + Index{index % 2 == 0 ? y : otherRow(y)} * a.pitch;
        values[index] = a.data[at];
        if constexpr (Measure == RingMeasure::Cross) others[index] = b.data[at];
      }
      FSCOPE_UNROLL
      for (int index = 0; index < rowsAtOnce; ++index) {
        const int y = first + index, rows = otherRow(y) == y ? 1 : 2;
        if (y >= bottom) break;
        if (const double own = square + power(y * metric.step[2]); isBeyond(ring, own)) {
          finishRing();
          ring = isBeyond(ring + 1, own) ? RingMetric::ringOf(own) : ring + 1;
        }
        const Totals here = measureOf(values[2 * index], others[2 * index]),
                     there = measureOf(values[2 * index + 1], others[2 * index + 1]);
        FSCOPE_UNROLL
        for (int kind = 0; kind < kinds; ++kind) totals[kind] += rows * (here[kind] + there[kind]);
        count += rows;
      }
    }
    finishRing();
  }
};

/// For each degree of atan2(-fy, fx), the count and the total power of the bins within `reach`.
template <class Real>
struct SectorSums {
  Block<Complex<Real>> spectrum;
  RingMetric metric;
  double reach;
  Sums sums;

  Domain domain() const { return {spectrum.slots(), 4}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const double rowSquare = metric.rowSquare(row, spectrum.grid);
    const double up = -metric.along(2, row[2], spectrum.grid);
    const auto sectors = static_cast<int>(sums.count / 2);
    xs.each([&](int x) {
      const double right = metric.along(lastAxis, x, spectrum.grid);
      if (rowSquare + right * right > reach * reach || (up == 0 && right == 0)) return;
      const float degrees = phase(makeValue<Complex<float>>(right, up)) * (180 / pi<float>);
      const int sector = static_cast<int>(degrees + 360.5F) % sectors;
      xs.add(2 * sector, spectrum.weightAt(x));
      xs.add(2 * sector + 1, spectrum.weightAt(x) * widePower(spectrum.row(row)[x]));
    });
  }
};

/// For each ring, the count and the total power of the bins whose direction in the plane of the last two axes
/// lies within an opening, or opposite it for real data.
template <class Real>
struct RingsInSector {
  Block<Complex<Real>> spectrum;
  RingMetric metric;
  Complex<double> direction;  ///< Right and up.
  double leastCosine;
  bool isMirrored;
  Sums sums;

  Domain domain() const { return {spectrum.slots(), 4}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const double rowSquare = metric.rowSquare(row, spectrum.grid);
    const double up = -metric.along(2, row[2], spectrum.grid);
    xs.each([&](int x) {
      const double right = metric.along(lastAxis, x, spectrum.grid);
      const double ahead = right * direction.re + up * direction.im;
      if ((isMirrored ? std::abs(ahead) : ahead) < leastCosine * std::sqrt(right * right + up * up)) return;
      const Index ring = RingMetric::ringOf(rowSquare + right * right);
      xs.add(2 * ring, spectrum.weightAt(x));
      xs.add(2 * ring + 1, spectrum.weightAt(x) * widePower(spectrum.row(row)[x]));
    });
  }
};

FSCOPE_KERNEL_OVER_REALS(RingsInSector);
FSCOPE_COMPILE_KERNEL(RingSums<float, RingMeasure::Power>);
FSCOPE_COMPILE_KERNEL(RingSums<double, RingMeasure::Power>);
FSCOPE_COMPILE_KERNEL(RingSums<float, RingMeasure::LogMagnitude>);
FSCOPE_COMPILE_KERNEL(RingSums<double, RingMeasure::LogMagnitude>);
FSCOPE_COMPILE_KERNEL(RingSums<float, RingMeasure::Magnitude>);
FSCOPE_COMPILE_KERNEL(RingSums<double, RingMeasure::Magnitude>);
FSCOPE_COMPILE_KERNEL(RingSums<float, RingMeasure::Cross>);
FSCOPE_COMPILE_KERNEL(RingSums<double, RingMeasure::Cross>);
FSCOPE_KERNEL_OVER_REALS(SectorSums);

}  // namespace fscope
