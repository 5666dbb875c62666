#pragma once

// One side band of a spectrum, and the wave that it holds. All waves are dense.

#include "core/kernels/base/block.h"
#include "core/kernels/base/parts.h"

namespace fscope {

using PerAxis = std::array<double, maxAxes>;

/// Copies a spectrum under a Gaussian or a disc. The target is dense, and may be a dense source. It adds up
/// the moments of the result's power about the centre along each axis, and last that power.
template <class Real>
struct TakeSideBand {
  Block<Complex<Real>> source;
  Complex<Real>* target;
  PerAxis centre;  ///< In bins.
  PerAxis perBin;  ///< One over σ or the radius; 0 along axes that are not transformed.
  bool isDisc;
  bool dropsMean;
  double scale;
  Sums sums;

  Domain domain() const { return {source.grid.extents, 2}; }

  HOST_DEVICE double awayAlong(int axis, int bin) const {
    const double length = source.grid.extents[axis], away = bin - centre[axis];
    return away - length * std::rint(away * (1 / length));
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    using Value = Complex<Real>;
    const Value* in = source.row(row);
    const Value* mirrored = source.row(source.grid.mirror(row));
    const int length = source.length();
    Value* out = Block<Value>{target, source.grid, length}.row(row);
    const PerAxis away{awayAlong(0, row[0]), awayAlong(1, row[1]), awayAlong(2, row[2]), 0};
    const double rowSquare =
        power(away[0] * perBin[0]) + power(away[1] * perBin[1]) + power(away[2] * perBin[2]);
    const double reach = isDisc ? 1 + 1e-9 : std::is_same_v<Real, float> ? 40 : 80;
    if (rowSquare > reach) return xs.each([=](int x) { out[x] = {0, 0}; });
    const int dropped = dropsMean && in == source.data ? 0 : -1;
    const auto keep = [=, this, fall = isDisc ? 0 : -0.5, factor = static_cast<Real>(scale)](int x,
                                                                                             Value value) {
      const double across = awayAlong(lastAxis, x), square = rowSquare + power(across * perBin[lastAxis]);
      const Real weight = factor * exponential(static_cast<Real>(fall * square));
      const Value kept = value * (square > reach || x == dropped ? 0 : weight);
      out[x] = valueAs<Value>(kept);
      return std::array<double, 2>{widePower(kept), widePower(kept) * across};
    };
    auto totals = xs.within(0, source.pitch).sum([=](int x) { return valueAs<Value>(in[x]); }, keep);
    if (xs.end > source.pitch) {
      const auto more =
          xs.within(source.pitch, length).sum([=](int x) { return conjugate(mirrored[length - x]); }, keep);
      totals = {totals[0] + more[0], totals[1] + more[1]};
    }
    if (!xs.leads()) return;
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis)
      xs.add(axis, axis == lastAxis ? totals[1] : totals[0] * away[axis]);
    xs.add(maxAxes, totals[0]);
  }
};

/// Divides a wave by its carrier, or by another wave. It adds up the magnitudes that it had, and their
/// squares.
template <class Real>
struct RemoveCarrier {
  Block<Complex<Real>> wave;
  const Complex<Real>* divisor;
  PerAxis cycles;                   ///< Per sample.
  const Complex<double>* alongRow;  ///< The carrier's reciprocal in the first row.
  Sums sums;

  Domain domain() const { return {wave.grid.extents, 2}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    using Wide = Complex<double>;
    Complex<Real>* values = wave.row(row);
    const auto multiply = [&](auto factorAt) {
      return xs.sum([=](int x) { return valueAs<Complex<Real>>(values[x]); },
                    [=](int x, Complex<Real> value) {
                      values[x] = valueAs<Complex<Real>>(valueAs<Wide>(value) * factorAt(x));
                      const double size = magnitude(value);
                      return std::array<double, 2>{size, size * size};
                    });
    };
    const auto totals =
        divisor == nullptr
            ? multiply([first = unitPhasor(-row[0] * cycles[0] - row[1] * cycles[1] - row[2] * cycles[2]),
                        along = alongRow](int x) { return first * along[x]; })
            : multiply([others = divisor + (values - wave.data)](int x) {
                const double square = widePower(others[x]);
                return conjugate(valueAs<Wide>(others[x])) * (1 / (square > 0 ? square : 1));
              });
    if (!xs.leads()) return;
    xs.add(0, totals[0]);
    xs.add(1, totals[1]);
  }
};

FSCOPE_KERNEL_OVER_REALS(TakeSideBand);
FSCOPE_KERNEL_OVER_REALS(RemoveCarrier);

}  // namespace fscope
