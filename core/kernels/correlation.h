#pragma once

#include <limits>

#include "core/kernels/base/block.h"
#include "core/kernels/base/parts.h"

namespace fscope {

/// R / |R|^whitening, where R is B conj(A), each times its scale, summed over the frames.
template <class Real>
struct CrossSpectrum {
  using Value = Complex<Real>;
  /// Over all bins: the result's magnitudes and their squares, and the powers of the scaled A and B.
  enum Total { Magnitudes, Squares, FirstPower, SecondPower, TotalCount };

  Block<Value> a;
  Block<Value> b;
  Block<Value> target;  ///< One frame.
  std::array<Real, 2> scales;
  double whitening;  ///< 1, 1/2, 0 or -1/4.
  Sums sums;

  Domain domain() const { return {target.slots(), 2 * a.grid.frames()}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    struct Terms {
      Value cross;
      Real first, second;
    };
    const Index start = target.row(row) - target.data;
    const auto termsAt = [first = a.data + start, second = b.data + start, scales = scales](Index at) {
      const Value one = first[at] * scales[0], other = second[at] * scales[1];
      return Terms{other * conjugate(one), power(one), power(other)};
    };
    const auto write = [&](auto load, auto rootOf) {
      return xs.sum(load, [=, out = target.data + start, length = target.length(),
                           isHalf = target.storage == Storage::Hermitian](int x, Terms terms) {
        const Real size = magnitude(terms.cross), root = size > 0 ? rootOf(size) : 1;
        out[x] = {terms.cross.re / root, terms.cross.im / root};
        const double left = size / root, bins = isHalf ? hermitianWeight(x, length) : 1;
        return std::array<double, TotalCount>{bins * left, bins * left * left, bins * terms.first,
                                              bins * terms.second};
      });
    };
    const auto anyRoot = [whitening = whitening](Real size) {
      const Real root = std::sqrt(size), inverse = 1 / std::sqrt(root);
      return whitening == 0 ? 1 : whitening == 0.5 ? root : whitening == 1 ? size : inverse;
    };
    const Index frameStride = Domain{target.grid.extents}.rows() * target.pitch,
                end = a.grid.frames() * frameStride;
    const auto ofAllFrames = [=](int x) {
      Complex<double> cross{0, 0}, powers{0, 0};
      for (Index at = x; at < end; at += frameStride) {
        const Terms terms = termsAt(at);
        cross = cross + valueAs<Complex<double>>(terms.cross);
        powers = powers + Complex<double>{terms.first, terms.second};
      }
      return Terms{valueAs<Value>(cross), static_cast<Real>(powers.re), static_cast<Real>(powers.im)};
    };
    const auto totals = end > frameStride  ? write(ofAllFrames, anyRoot)
                        : whitening == 0.5 ? write(termsAt, [](Real size) { return std::sqrt(size); })
                                           : write(termsAt, anyRoot);
    if (!xs.leads()) return;
    FSCOPE_UNROLL
    for (int total = 0; total < TotalCount; ++total) xs.add(total, totals[total]);
  }
};

struct ColumnMaximum {
  double height;
  float bend;  ///< The least second difference along an axis, over the height: 1/σ² for a Gaussian.
  int column;
  Index row;
};

/// The highest local maximum of each column within each of `bands` bands of rows: of complex data, by
/// magnitude.
template <class Value>
struct ColumnMaxima {
  Block<Value> signal;
  int bands;
  double floor;  ///< Nothing lower counts.
  ColumnMaximum* out;

  HOST_DEVICE Index bandRows() const { return ceilDiv(Domain{signal.grid.extents}.rows(), bands); }
  Domain domain() const { return {{1, 1, bands, signal.length()}, bandRows()}; }

  HOST_DEVICE static RealOf<Value> heightOf(Value value) {
    if constexpr (isComplexValue<Value>)
      return magnitude(value);
    else
      return value;
  }

  FSCOPE_OUTLINE HOST_DEVICE void consider(Index row, int x, ColumnMaximum& best) const {
    const Position at = movedTo(rowAt(row, signal.grid.extents), lastAxis, x);
    const double height = heightOf(signal.atBin(at));
    double bend = 4;
    for (int axis = signal.grid.firstAxis; axis < maxAxes; ++axis) {
      const int length = along(signal.grid.extents, axis), own = along(at, axis);
      const double before = heightOf(signal.atBin(movedTo(at, axis, own == 0 ? length - 1 : own - 1)));
      const double behind = heightOf(signal.atBin(movedTo(at, axis, own + 1 == length ? 0 : own + 1)));
      if (greater(before, behind) > height) return;
      if (length > 1) bend = lesser(bend, 2 - (before + behind) / height);
    }
    best = {height, static_cast<float>(bend), x, row};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position band, Lanes xs) const {
    ColumnMaximum* best = out + Index{band[2]} * signal.length();
    xs.each([&](int x) { best[x] = {0, 0, x, 0}; });
    const Index end = lesser(Domain{signal.grid.extents}.rows(), (band[2] + 1) * bandRows());
    const auto least = static_cast<RealOf<Value>>(floor);
    for (Index row = band[2] * bandRows(); row < end; ++row) {
      xs.map([values = signal.data + row * signal.pitch](int x) { return heightOf(values[x]); },
             [&](int x, RealOf<Value> height) {
               if (height > least && height > best[x].height) consider(row, x, best[x]);
             });
    }
  }
};

/// Leaves in each of the first `kept` places the highest of all whose places are that one modulo `kept`.
struct FoldMaxima {
  ColumnMaximum* maxima;
  Index count;
  int kept;

  Domain domain() const { return {{1, 1, 1, kept}, 8 * ceilDiv(count, kept)}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position, Lanes xs) const {
    xs.each([&](int x) {
      Index best = x;
      double top = maxima[x].height;
      FSCOPE_UNROLL
      for (Index at = Index{x} + kept; at < count; at += kept) {
        best = maxima[at].height > top ? at : best;
        top = greater(top, maxima[at].height);
      }
      maxima[x] = maxima[best];
    });
  }
};

/// For each sample along an axis, its weight in the band-limited signal at a place, and in that's first and
/// second derivative: three runs of that length. A Nyquist bin stands for both signs of its frequency.
struct SampleWeights {
  Position lengths;
  std::array<double, maxAxes> place;
  std::array<double*, maxAxes> weights;

  Domain domain() const {
    return {{1, 1, maxAxes, greater(greater(lengths[0], lengths[1]), greater(lengths[2], lengths[3]))}, 64};
  }

  HOST_DEVICE static double dirichlet(double away, int length) {
    const double angle = pi<double> * away / length;
    return away == 0 ? 1
                     : std::sin(pi<double> * away) /
                           (length * (length % 2 == 0 ? std::tan(angle) : std::sin(angle)));
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    constexpr double step = 1e-3;
    const int axis = row[2], length = along(lengths, axis);
    xs.within(0, length).each([&](int x) {
      const double away = std::remainder(place[axis] - x, static_cast<double>(length));
      const double before = dirichlet(away - step, length), at = dirichlet(away, length),
                   behind = dirichlet(away + step, length);
      weights[axis][x] = at;
      weights[axis][Index{length} + x] = (behind - before) / (2 * step);
      weights[axis][2 * Index{length} + x] = (behind - 2 * at + before) / (step * step);
    });
  }
};

/// One part of a signal at the place of such weights, with its derivatives. Sum `sumOf(i, j)`, for i <= j, is
/// differentiated along those two axes, where `maxAxes` stands for none.
template <class Value>
struct SlopesAtPlace {
  static constexpr int rowsAtOnce = 8, sumCount = (maxAxes + 1) * (maxAxes + 1);
  HOST_DEVICE static constexpr int sumOf(int i, int j) { return i * (maxAxes + 1) + j; }

  Block<Value> signal;
  bool isImaginary;
  std::array<double*, maxAxes> weights;
  Sums sums;

  Domain domain() const {
    const Position& extents = signal.grid.extents;
    return {movedTo(extents, 2, static_cast<int>(ceilDiv(extents[2], rowsAtOnce))), rowsAtOnce};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position group, Lanes xs) const {
    using Orders = std::array<double, 3>;
    const Position& extents = signal.grid.extents;
    const auto weightsOf = [&](int axis, int index) {
      const double* own = weights[axis] + index;
      return Orders{own[0], own[extents[axis]], own[2 * Index{extents[axis]}]};
    };
    std::array<const RealOf<Value>*, rowsAtOnce> rows{};
    std::array<Orders, rowsAtOnce> ofRows{};
    FSCOPE_UNROLL
    for (int index = 0; index < rowsAtOnce; ++index) {
      const int y = group[2] * rowsAtOnce + index;
      rows[index] =
          reinterpret_cast<const RealOf<Value>*>(signal.row(movedTo(group, 2, lesser(y, extents[2] - 1)))) +
          (isImaginary ? 1 : 0);
      if (y < extents[2]) ofRows[index] = weightsOf(2, y);
    }
    const auto down = [=](int x) {
      Orders totals{};
      FSCOPE_UNROLL
      for (int index = 0; index < rowsAtOnce; ++index) {
        const double value = rows[index][isComplexValue<Value> ? 2 * Index{x} : x];
        totals = {totals[0] + ofRows[index][0] * value, totals[1] + ofRows[index][1] * value,
                  totals[2] + ofRows[index][2] * value};
      }
      return totals;
    };
    const auto plane =
        xs.sum(down, [own = weights[lastAxis], length = Index{signal.length()}](int x, Orders y) {
          return std::array<double, 6>{y[0] * own[x], y[0] * own[length + x], y[0] * own[2 * length + x],
                                       y[1] * own[x], y[1] * own[length + x], y[2] * own[x]};
        });
    if (!xs.leads()) return;
    const Orders first = weightsOf(0, group[0]), second = weightsOf(1, group[1]);
    FSCOPE_UNROLL
    for (int i = 0; i <= maxAxes; ++i) {
      FSCOPE_UNROLL
      for (int j = 0; j <= maxAxes; ++j) {
        if (j < i || !signal.grid.transforms(i)) continue;
        const auto order = [=](int axis) { return (i == axis ? 1 : 0) + (j == axis ? 1 : 0); };
        xs.add(sumOf(i, j),
               first[order(0)] * second[order(1)] * plane[(order(2) == 2 ? 5 : 3 * order(2)) + order(3)]);
      }
    }
  }
};

FSCOPE_KERNEL_OVER_REALS(CrossSpectrum);
FSCOPE_KERNEL_OVER_VALUES(ColumnMaxima);
FSCOPE_COMPILE_KERNEL(FoldMaxima);
FSCOPE_COMPILE_KERNEL(SampleWeights);
FSCOPE_KERNEL_OVER_VALUES(SlopesAtPlace);

}  // namespace fscope
