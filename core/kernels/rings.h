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
  static constexpr int rowsPerLane = 8;

  Block<Value> a;
  Block<Value> b;
  RingMetric metric;
  RingMeasure measure;
  Real scale;
  Sums sums;
  int tried = triedRings();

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
    const int first =
        tried < ringCount() ? greater(0, RingMetric::ringOf(planeSquare + nearest * nearest) - 1) : 0;
    const int end =
        lesser(ringCount(), RingMetric::ringOf(planeSquare + farthest * farthest + width * width) + 2);
    rings = rings.over(first + rings.begin, lesser(first + rings.end, end));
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

  template <class Lanes, class Measure>
  HOST_DEVICE void walk(const Position& group, double planeSquare, const Lanes& rings,
                        const Measure& measureAt) const {
    using Totals = decltype(measureAt(0));
    constexpr int kinds = std::tuple_size_v<Totals>;
    const int length = a.length();
    const int halfEnd = length / 2 + 1;
    const double binsPerUnit = 1 / metric.step[lastAxis];
    const int firstRow = firstRowOf(group);
    const int endRow = lesser(walkedRows(), firstRow + rowsPerLane);
    const Index plane = a.row({group[0], group[1], 0, 0}) - a.data;
    const bool isHalf = a.storage == Storage::Hermitian;
    rings.each([&](int ring) {
      const double inner = greater(0.0, ring - 0.5 - RingMetric::tieBreak);
      const double outer = ring + 0.5 - RingMetric::tieBreak;
      Totals totals{};
      Index count = 0;
      for (int y = firstRow; y < endRow; ++y) {
        const double rowSquare = planeSquare + y * metric.step[2] * y * metric.step[2];
        if (rowSquare >= outer * outer) break;
        const auto firstBinFrom = [&](double radius) {
          const double rest = radius * radius - rowSquare;
          return rest > 0
                     ? static_cast<int>(lesser<double>(std::ceil(std::sqrt(rest) * binsPerUnit), halfEnd))
                     : 0;
        };
        const int otherY = a.grid.transforms(2) ? mirrorBin(y, a.grid.extents[2]) : y;
        const Index row = plane + Index{y} * a.pitch;
        const Index otherRow = plane + Index{otherY} * a.pitch;
        const auto addColumn = [&](int x, int weight) {
          const Totals here = measureAt(row + x);
          const Totals there = measureAt(otherRow + x);
          const double share = otherY == y ? 0.5 * weight : weight;
          FSCOPE_UNROLL
          for (int kind = 0; kind < kinds; ++kind) totals[kind] += share * (here[kind] + there[kind]);
          count += otherY == y ? weight : 2 * weight;
        };
        for (int x = firstBinFrom(inner), end = firstBinFrom(outer); x < end; ++x) {
          const int weight = hermitianWeight(x, length);
          addColumn(x, isHalf ? weight : 1);
          if (!isHalf && weight == 2) addColumn(length - x, 1);
        }
      }
      if (count == 0) return;
      rings.add(Index{ring} * numbersPerRing, static_cast<double>(count));
      FSCOPE_UNROLL
      for (int kind = 0; kind < kinds; ++kind)
        rings.add(Index{ring} * numbersPerRing + 1 + kind, totals[kind]);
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
