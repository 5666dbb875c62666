#pragma once

#include "core/kernels/base/block.h"

namespace fscope {

/// The spectrum of one frame, as it is after the frame has been moved back by its drift.
template <class Real>
struct MovedFrame {
  Block<Complex<Real>> spectrum;
  std::array<double, maxAxes> drift;
  const Complex<Real>* columnRamp;  ///< rampAt for each slot of the last axis, times any scale.

  /// A Nyquist bin stands for both signs of its frequency.
  HOST_DEVICE static Complex<double> rampAt(int bin, int length, double drift) {
    const Complex<double> value = unitPhasor(signedBin(bin, length) * drift / length);
    return {value.re, 2 * bin == length ? 0 : value.im};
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

/// Adds a multiple of a frame to a sum, or starts the sum with it. The sum may be the frame's own buffer.
template <class Real>
struct AddFrame {
  MovedFrame<Real> frame;
  Real factor;
  bool starts;
  Block<Complex<Real>> sum;

  Domain domain() const { return {sum.slots()}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Complex<Real>* total = sum.row(row);
    const auto read = frame.reader(row);
    xs.each([&](int x) { total[x] = starts ? read(x) * factor : total[x] + read(x) * factor; });
  }
};

/// The cross spectrum of a frame with a reference, weighted by exp(-2 smoothing |f|^2), without zero
/// frequency.
template <class Real>
struct CorrelateFrame {
  /// Over all bins: the squares of the result; the weighted cosines of its phases; the squares of the
  /// weights.
  enum Total { Power, Coherence, Weight, TotalCount };

  MovedFrame<Real> frame;
  Block<Complex<Real>> reference;
  Real smoothing;
  Block<Complex<Real>> target;
  Sums sums;

  Domain domain() const { return {target.slots(), 8}; }

  HOST_DEVICE Real squareAlong(int axis, int bin) const {
    const int length = target.grid.extents[axis];
    return power(static_cast<Real>(signedBin(bin, length)) / static_cast<Real>(length));
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Complex<Real>* others = reference.row(row);
    Complex<Real>* out = target.row(row);
    const Real rowSquare = squareAlong(1, row[1]) + squareAlong(2, row[2]);
    const auto totals = xs.sum(frame.reader(row), [&](int x, Complex<Real> value) {
      const Real square = rowSquare + squareAlong(lastAxis, x);
      const Real weight = square > 0 ? std::exp(-2 * smoothing * square) : 0;
      const Complex<Real> cross = value * conjugate(others[x]);
      out[x] = cross * weight;
      const double size = std::sqrt(widePower(cross)), bins = target.weightAt(x);
      return std::array<double, TotalCount>{bins * power(size * weight),
                                            size > 0 ? bins * weight * cross.re / size : 0,
                                            bins * weight * weight};
    });
    if (!xs.leads()) return;
    FSCOPE_UNROLL
    for (int total = 0; total < TotalCount; ++total) xs.add(total, totals[total]);
  }
};

FSCOPE_KERNEL_OVER_REALS(AddFrame);
FSCOPE_KERNEL_OVER_REALS(CorrelateFrame);

}  // namespace fscope
