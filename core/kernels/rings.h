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
/// A lane owns a ring and walks to its bins, so neighbouring lanes read neighbouring bins and none collide.
template <class Real>
struct RingSums {
  using Value = Complex<Real>;
  static constexpr int numbersPerRing = 4;
  /// A lane waits for each load, so it walks several rows side by side.
  static constexpr int rowsAtOnce = 2;

  Block<Value> a;
  Block<Value> b;
  RingMetric metric;
  RingMeasure measure;
  Real scale;
  Sums sums;
  /// In a single plane, the long walk of a ring that grazes its rows sets the time.
  int rowsPerLane = a.grid.extents[0] * a.grid.extents[1] == 1 ? 4 : 8;
  int tried = triedRings();

  /// The columns that a ring has in a row and in its mirror.
  struct Stretch {
    Index row, otherRow;
    int begin, end;
  };

  /// Rows k and -k have the same radii, so they are walked together.
  HOST_DEVICE int walkedRows() const {
    return a.grid.transforms(2) ? a.grid.extents[2] / 2 + 1 : a.grid.extents[2];
  }

  HOST_DEVICE int ringCount() const { return static_cast<int>(sums.count / numbersPerRing); }

  /// How many rings a group of rows is tried against: all, unless the array is so narrow that it reaches few.
  /// Those are then counted from the innermost, which shares the work out less evenly.
  HOST_DEVICE int triedRings() const {
    const double reached = rowsPerLane * metric.step[2] + 0.5 * a.length() * metric.step[lastAxis] + 3;
    return 4 * reached < ringCount() ? static_cast<int>(reached) : ringCount();
  }

  Domain domain() const {
    const Position& extents = a.grid.extents;
    return {{extents[0], extents[1], static_cast<int>(ceilDiv(walkedRows(), rowsPerLane)), tried},
            8 * rowsPerLane};
  }

  /// Far rows first: a ring that grazes one has a long way to walk, and should not start last.
  HOST_DEVICE int firstRowOf(const Position& group) const {
    return ((walkedRows() - 1) / rowsPerLane - group[2]) * rowsPerLane;
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position group, Lanes rings) const {
    const double planeSquare = metric.rowSquare({group[0], group[1], 0, 0}, a.grid);
    const double nearest = firstRowOf(group) * metric.step[2];
    const double farthest = nearest + rowsPerLane * metric.step[2];
    const double width = 0.5 * a.length() * metric.step[lastAxis];
    const int first = RingMetric::ringOf(planeSquare + nearest * nearest);
    const int end =
        lesser(ringCount(), RingMetric::ringOf(planeSquare + farthest * farthest + width * width) + 2);
    const int skipped = tried < ringCount() ? greater(0, first - 1) : 0;
    rings = rings.over(skipped + rings.begin, skipped + rings.end).within(first - 1, end);
    if (rings.begin >= rings.end) return;
    if (measure == RingMeasure::Power) {
      walk(group, planeSquare, rings,
           [=, values = a.data](Index at) { return std::array<double, 1>{widePower(values[at])}; });
    } else if (measure == RingMeasure::LogMagnitude) {
      walk(group, planeSquare, rings, [&](Index at) {
        return std::array<double, 2>{logarithm(static_cast<float>(power(a.data[at] * scale)) + 1e-36F) / 2,
                                     widePower(a.data[at])};
      });
    } else if (measure == RingMeasure::Magnitude) {
      walk(group, planeSquare, rings, [&](Index at) {
        const double square = widePower(a.data[at]);
        return std::array<double, 2>{std::sqrt(square), square};
      });
    } else {
      walk(group, planeSquare, rings, [&](Index at) {
        const auto first = valueAs<Complex<double>>(a.data[at]);
        const auto second = valueAs<Complex<double>>(b.data[at]);
        return std::array<double, 3>{power(first), power(second), (first * conjugate(second)).re};
      });
    }
  }

  /// The first column, up to the middle one's next, that lies at least so far from a row's start.
  HOST_DEVICE int columnFrom(double square, double binsPerUnit) const {
    const double column = std::ceil(std::sqrt(greater(0.0, square)) * binsPerUnit);
    return square > 0 ? static_cast<int>(lesser<double>(column, a.length() / 2 + 1)) : 0;
  }

  template <class Lanes, class Measure>
  HOST_DEVICE void walk(const Position& group, double planeSquare, const Lanes& rings,
                        const Measure& measureAt) const {
    using Totals = decltype(measureAt(0));
    constexpr int kinds = std::tuple_size_v<Totals>;
    const int length = a.length(), sides = a.storage == Storage::Hermitian ? 1 : 2;
    const double binsPerUnit = 1 / metric.step[lastAxis];
    const int firstRow = firstRowOf(group);
    const int endRow = lesser(walkedRows(), firstRow + rowsPerLane);
    const Index plane = a.row({group[0], group[1], 0, 0}) - a.data;
    rings.each([&](int ring) {
      const double inner = power(greater(0.0, ring - 0.5 - RingMetric::tieBreak));
      const double outer = power(ring + 0.5 - RingMetric::tieBreak);
      Totals totals{};
      double count = 0;
      for (int top = firstRow; top < endRow; top += rowsAtOnce) {
        std::array<Stretch, rowsAtOnce> stretches;
        int longest = 0;
        FSCOPE_UNROLL
        for (int index = 0; index < rowsAtOnce; ++index) {
          const int y = lesser(top + index, endRow - 1);
          const int otherY = a.grid.transforms(2) ? mirrorBin(y, a.grid.extents[2]) : y;
          const double rowSquare = planeSquare + power(y * metric.step[2]);
          const int begin = columnFrom(inner - rowSquare, binsPerUnit);
          const int end = top + index < endRow ? columnFrom(outer - rowSquare, binsPerUnit) : begin;
          stretches[index] = {plane + Index{y} * a.pitch, plane + Index{otherY} * a.pitch, begin, end};
          longest = greater(longest, end - begin);
        }
        for (int side = 0; side < sides; ++side) {
          for (int step = 0; step < longest; ++step) {
            FSCOPE_UNROLL
            for (const Stretch& stretch : stretches) {
              // A bin that is read twice, as its own mirror, counts half each time.
              const int x = lesser(stretch.begin + step, length / 2),
                        column = side == 0 ? x : mirrorBin(x, length);
              const Totals here = measureAt(stretch.row + column),
                           there = measureAt(stretch.otherRow + column);
              const double share = hermitianWeight(x, length) * (stretch.row == stretch.otherRow ? 0.5 : 1);
              const bool counts = stretch.begin + step < stretch.end;
              FSCOPE_UNROLL
              for (int kind = 0; kind < kinds; ++kind)
                totals[kind] += counts ? share * (here[kind] + there[kind]) : 0;
              count += counts ? 2 * share : 0;
            }
          }
        }
      }
      if (count == 0) return;
      const double perSide = sides == 1 ? 1 : 0.5;
      rings.add(Index{ring} * numbersPerRing, count * perSide);
      FSCOPE_UNROLL
      for (int kind = 0; kind < kinds; ++kind)
        rings.add(Index{ring} * numbersPerRing + 1 + kind, totals[kind] * perSide);
    });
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
FSCOPE_KERNEL_OVER_REALS(RingSums);
FSCOPE_KERNEL_OVER_REALS(SectorSums);

}  // namespace fscope
