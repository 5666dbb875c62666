#pragma once

// Least-squares unwrapping of the phase of a dense wave.

#include "core/kernels/base/block.h"
#include "core/kernels/base/parts.h"

namespace fscope {

/// The phase from one value to another, whatever their sizes.
template <class Real>
HOST_DEVICE double phaseBetween(Complex<Real> from, Complex<Real> to) {
  const auto product = valueAs<Complex<double>>(to) * conjugate(valueAs<Complex<double>>(from));
  const double size = std::abs(product.re) + std::abs(product.im);
  return size > 0 ? phase(valueAs<Complex<Real>>(product * (1 / size))) : 0;
}

/// A position's value in a signal that is stored for a cosine transform.
template <class Real>
HOST_DEVICE Real& reorderedAt(const Block<Real>& signal, Position at) {
  FSCOPE_UNROLL
  for (int axis = 0; axis < maxAxes; ++axis)
    at[axis] = signal.grid.transforms(axis) ? reorderedSlot(at[axis], signal.grid.extents[axis]) : at[axis];
  return signal.row(at)[at[lastAxis]];
}

/// The divergence of the wrapped differences of a wave's phase.
template <class Real>
struct PhaseCurvature {
  Block<Complex<Real>> wave;
  Block<Real> target;

  Domain domain() const { return {wave.grid.extents, 16}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    xs.each([&](int x) {
      const Position at = movedTo(row, lastAxis, x);
      double sum = 0;
      for (int step = 2 * wave.grid.firstAxis; step < 2 * maxAxes; ++step) {
        const int axis = step / 2, next = along(at, axis) + 2 * (step % 2) - 1;
        if (next >= 0 && next < along(wave.grid.extents, axis))
          sum += phaseBetween(wave.atBin(at), wave.atBin(movedTo(at, axis, next)));
      }
      reorderedAt(target, at) = static_cast<Real>(sum);
    });
  }
};

/// Divides cosine coefficients by the Laplacian's eigenvalues.
template <class Real>
struct SolveCurvature {
  Block<Real> spectrum;
  double scale;

  Domain domain() const { return {spectrum.slots(), 8}; }

  HOST_DEVICE double bendAlong(int axis, int bin) const {
    return spectrum.grid.transforms(axis)
               ? -4 * power(std::sin(pi<double> / 2 * bin / spectrum.grid.extents[axis]))
               : 0;
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Real* values = spectrum.row(row);
    const double rowBend = bendAlong(0, row[0]) + bendAlong(1, row[1]) + bendAlong(2, row[2]);
    xs.each([&](int x) {
      const double bend = rowBend + bendAlong(lastAxis, spectrum.binAt(x));
      values[x] = static_cast<Real>(bend < 0 ? values[x] * scale / bend : 0);
    });
  }
};

/// For each frame, adds up the wave turned back by an unwrapped phase, and its magnitude. With offsets it
/// adds those to the phase instead.
template <class Real>
struct MatchPhase {
  Block<Complex<Real>> wave;
  Block<Real> unwrapped;
  const double* offsets;
  Sums sums;

  Domain domain() const { return {wave.grid.extents, 8}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Index frame = wave.grid.frameOf(row);
    Complex<double> turned{0, 0};
    double size = 0;
    xs.each([&](int x) {
      Real& own = reorderedAt(unwrapped, movedTo(row, lastAxis, x));
      if (offsets != nullptr) {
        own += static_cast<Real>(offsets[frame]);
        return;
      }
      const auto value = valueAs<Complex<double>>(wave.row(row)[x]);
      turned = turned + value * unitPhasor(-own / (2 * pi<double>));
      size += magnitude(value);
    });
    xs.add(3 * frame, turned.re);
    xs.add(3 * frame + 1, turned.im);
    xs.add(3 * frame + 2, size);
  }
};

FSCOPE_KERNEL_OVER_REALS(PhaseCurvature);
FSCOPE_KERNEL_OVER_REALS(SolveCurvature);
FSCOPE_KERNEL_OVER_REALS(MatchPhase);

}  // namespace fscope
