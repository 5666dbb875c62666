#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/parts.h"

namespace fscope {

using DriftPlace = std::array<double, maxAxes>;

/// What moves a frame back by its drift. A Nyquist bin stands for both signs of its frequency.
HOST_DEVICE inline Complex<double> rampAt(int bin, int length, double drift) {
  const Complex<double> value = unitPhasor(signedBin(bin, length) * drift / length);
  return {value.re, 2 * bin == length ? 0 : value.im};
}

/// rampAt for each slot of the last axis, times a scale.
template <class Real>
struct FillRamp {
  Complex<Real>* ramp;
  int length;
  double drift, scale;

  Domain domain() const { return {{1, 1, 1, length / 2 + 1}, 64}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position, Lanes xs) const {
    xs.each([&](int x) { ramp[x] = valueAs<Complex<Real>>(rampAt(x, length, drift) * scale); });
  }
};

/// The spectrum of one real frame, as it is after the frame has been moved back by its drift.
template <class Real>
struct MovedFrame {
  Block<Complex<Real>> spectrum;
  DriftPlace drift;
  const Complex<Real>* columnRamp;
  double band;  ///< Only bins up to this squared frequency, in cycles per sample, count.

  HOST_DEVICE double rowSquare(const Position& row) const {
    const Position& lengths = spectrum.grid.extents;
    return power(1.0 * signedBin(row[1], lengths[1]) / lengths[1]) +
           power(1.0 * signedBin(row[2], lengths[2]) / lengths[2]);
  }

  /// How many slots of the row count.
  HOST_DEVICE int countIn(const Position& row) const {
    const double left = band - rowSquare(row);
    return left < 0
               ? 0
               : static_cast<int>(lesser<double>(spectrum.pitch, std::sqrt(left) * spectrum.length() + 1));
  }

  /// A function from a slot of the row to its value.
  HOST_DEVICE auto reader(const Position& row) const {
    const Position& lengths = spectrum.grid.extents;
    const auto rowRamp =
        valueAs<Complex<Real>>(rampAt(row[1], lengths[1], drift[1]) * rampAt(row[2], lengths[2], drift[2]));
    return [rowRamp, ramp = columnRamp, values = spectrum.row(row)](int x) {
      return values[x] * (rowRamp * ramp[x]);
    };
  }
};

/// Adds a frame to a sum, or starts the sum with it.
template <class Real>
struct AddFrame {
  MovedFrame<Real> frame;
  bool starts;
  Block<Complex<Real>> sum;

  Domain domain() const { return {sum.slots()}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Complex<Real>* total = sum.row(row);
    if (starts) xs.each([=](int x) { total[x] = {0, 0}; });
    const Lanes own = xs.within(0, frame.countIn(row));
    if (own.begin >= own.end) return;
    own.map([=, read = frame.reader(row)](int x) { return total[x] + read(x); },
            [=](int x, Complex<Real> value) { total[x] = valueAs<Complex<Real>>(value); });
  }
};

/// The cross spectrum of a frame with a sum, weighted by exp(-2 smoothing |f|^2), without zero frequency.
template <class Real>
struct CorrelateFrame {
  using Value = Complex<Real>;
  /// Over all bins: the squares of the result; the weighted cosines of its phases; the squares of the
  /// weights.
  enum Total { Power, Coherence, Weight, TotalCount };

  MovedFrame<Real> frame;
  Block<Value> sum;
  bool leavesSum;  ///< The frame is first taken out of it.
  Real smoothing;
  Block<Value> target;
  Sums sums;

  Domain domain() const { return {target.slots(), 2}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Value *others = sum.row(row), *out = target.row(row);
    const int count = frame.countIn(row), length = target.length();
    xs.within(count, target.pitch).each([=](int x) { out[x] = {0, 0}; });
    if (xs.begin >= count) return;
    const auto totals = xs.within(0, count).sum(
        [=, read = frame.reader(row)](int x) {
          return std::array<Value, 2>{read(x), valueAs<Value>(others[x])};
        },
        [=, rowSquare = static_cast<Real>(frame.rowSquare(row)), fall = -2 * smoothing,
         perSlot = 1 / static_cast<Real>(length),
         share = leavesSum ? Real(1) : Real(0)](int x, std::array<Value, 2> values) {
          const Real square = rowSquare + power(static_cast<Real>(x) * perSlot),
                     fallen = exponential(fall * square);
          const Real weight = square > 0 ? fallen : 0;
          const Value rest = values[1] - values[0] * share, cross = values[0] * conjugate(rest);
          others[x] = valueAs<Value>(rest);
          out[x] = cross * weight;
          const Real size = magnitude(cross);
          const double bins = hermitianWeight(x, length);
          return std::array<double, TotalCount>{bins * widePower(size * weight),
                                                bins * (weight * (cross.re / (size > 0 ? size : 1))),
                                                bins * widePower(weight)};
        });
    if (!xs.leads()) return;
    FSCOPE_UNROLL
    for (int total = 0; total < TotalCount; ++total) xs.add(total, totals[total]);
  }
};

template <class Real>
struct RowMaxima {
  Block<Real> signal;
  Real* maxima;

  Domain domain() const { return {movedTo(signal.grid.extents, lastAxis, 1), signal.length()}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Real* values = signal.row(row);
    const Real top = xs.over(0, signal.length()).largest(Real(0), [=](int x) { return values[x]; });
    if (xs.leads()) maxima[(values - signal.data) / signal.pitch] = top;
  }
};

struct NearPeak {
  DriftPlace place;  ///< Between samples.
  double height;
  double distance;  ///< Infinite for none.
};

/// Of the peaks that are nearly as high as the highest, as those of a lattice are, the nearest to `expected`:
/// one for each of `shares` shares of the rows.
template <class Real>
struct FindNearPeaks {
  static constexpr int shares = 64;

  Block<Real> signal;
  const Real* rowMaxima;
  DriftPlace expected;
  NearPeak* found;

  Domain domain() const { return {{1, 1, shares, 1}, Domain{signal.grid.extents}.rows() + signal.length()}; }

  FSCOPE_OUTLINE HOST_DEVICE NearPeak peakAt(Position place) const {
    NearPeak peak{{}, signal.atBin(place), 0};
    for (int axis = 1; axis < maxAxes; ++axis) {
      const int length = signal.grid.extents[axis];
      const double before = signal.atBin(movedTo(place, axis, (place[axis] + length - 1) % length)),
                   after = signal.atBin(movedTo(place, axis, (place[axis] + 1) % length));
      if (greater(before, after) > peak.height) return {{}, 0, HUGE_VAL};
      const double bend = 2 * peak.height - before - after;
      peak.place[axis] = signedBin(place[axis], length) + (bend > 0 ? (after - before) / (2 * bend) : 0);
      peak.distance += power(peak.place[axis] - expected[axis]);
    }
    return peak;
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position share, Lanes xs) const {
    const auto rows = static_cast<int>(Domain{signal.grid.extents}.rows());
    const Real least =
        Real(0.85) * xs.over(0, rows).largest(Real(0), [&](int row) { return rowMaxima[row]; });
    const Lanes columns = xs.over(0, signal.length());
    NearPeak best{{}, 0, HUGE_VAL};
    for (int index = share[2]; index < rows && least > 0; index += shares) {
      if (rowMaxima[index] < least) continue;
      const Position row = rowAt(index, signal.grid.extents);
      const Real* values = signal.row(row);
      double own = best.distance;
      int column = -1;
      columns.map([=](int x) { return values[x]; },
                  [&](int x, Real value) {
                    if (value < least) return;
                    if (const double distance = peakAt(movedTo(row, lastAxis, x)).distance; distance < own) {
                      own = distance;
                      column = x;
                    }
                  });
      // With no columns, these ask the lanes for their own.
      const double nearest = -xs.over(0, 0).largest(-own, [](int) { return 0.0; });
      column =
          static_cast<int>(xs.over(0, 0).largest(own == nearest ? column : -1.0, [](int) { return 0.0; }));
      if (column >= 0) best = peakAt(movedTo(row, lastAxis, column));
    }
    if (xs.leads()) found[share[2]] = best;
  }
};

FSCOPE_KERNEL_OVER_REALS(FillRamp);
FSCOPE_KERNEL_OVER_REALS(AddFrame);
FSCOPE_KERNEL_OVER_REALS(CorrelateFrame);
FSCOPE_KERNEL_OVER_REALS(RowMaxima);
FSCOPE_KERNEL_OVER_REALS(FindNearPeaks);

}  // namespace fscope
