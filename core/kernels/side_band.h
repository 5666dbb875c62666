#pragma once

// One side band of a spectrum, and what is read from its phase. All blocks but cosine ones are dense.

#include "core/kernels/base/block.h"
#include "core/kernels/base/parts.h"

namespace fscope {

using PerAxis = std::array<double, maxAxes>;

/// Copies a spectrum under a Gaussian or a disc. The target may be the source.
template <class Real>
struct TakeSideBand {
  Block<Complex<Real>> source;
  Complex<Real>* target;
  PerAxis centre;  ///< In bins.
  PerAxis perBin;  ///< One over σ or the radius; 0 along axes that are not transformed.
  bool isDisc;
  double scale;

  Domain domain() const { return {source.grid.extents, 2}; }

  HOST_DEVICE double squareAlong(int axis, int bin) const {
    const double length = source.grid.extents[axis], away = bin - centre[axis];
    return power((away - length * std::rint(away / length)) * perBin[axis]);
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Index start = source.row(row) - source.data;
    const double rowSquare = squareAlong(0, row[0]) + squareAlong(1, row[1]) + squareAlong(2, row[2]);
    const double reach = isDisc ? 1 + 1e-9 : 80;
    xs.each([&](int x) {
      const double square = rowSquare > reach ? rowSquare : rowSquare + squareAlong(lastAxis, x);
      const double weight = square > reach ? 0 : isDisc ? scale : scale * std::exp(-square / 2);
      target[start + x] = source.data[start + x] * static_cast<Real>(weight);
    });
  }
};

/// Divides a wave by its carrier, or by another wave.
template <class Real>
struct RemoveCarrier {
  Block<Complex<Real>> wave;
  const Complex<Real>* divisor;
  PerAxis cycles;                   ///< Per sample.
  const Complex<double>* alongRow;  ///< The carrier's reciprocal in the first row.

  Domain domain() const { return {wave.grid.extents, 2}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Index start = wave.row(row) - wave.data;
    const Complex<double> first = unitPhasor(-row[0] * cycles[0] - row[1] * cycles[1] - row[2] * cycles[2]);
    xs.each([&](int x) {
      const auto other =
          divisor != nullptr ? valueAs<Complex<double>>(divisor[start + x]) : first * alongRow[x];
      const auto factor =
          divisor == nullptr ? other : conjugate(other) * (power(other) > 0 ? 1 / power(other) : 0);
      wave.data[start + x] = valueAs<Complex<Real>>(valueAs<Complex<double>>(wave.data[start + x]) * factor);
    });
  }
};

/// The phase from one value to another, whatever their sizes.
template <class Real>
HOST_DEVICE double phaseBetween(Complex<Real> from, Complex<Real> to, Complex<double> turn = {1, 0}) {
  const auto product = valueAs<Complex<double>>(to) * conjugate(valueAs<Complex<double>>(from)) * turn;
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

/// The two waves of a lattice in one image, with their carriers.
template <class Real>
struct LatticeWaves {
  std::array<const Complex<Real>*, 2> waves;
  int rows, columns;
  /// What the carrier turns back by over one sample: for each wave, along x and along y.
  std::array<Complex<double>, 4> turns;

  HOST_DEVICE Complex<Real> at(int wave, int y, int x) const { return waves[wave][Index{y} * columns + x]; }

  /// The phase gradients beyond the carriers', in the order of `turns`; one-sided at the borders.
  FSCOPE_OUTLINE HOST_DEVICE std::array<double, 4> gradients(int y, int x) const {
    std::array<double, 4> result{};
    for (int index = 0; index < 4; ++index) {
      const int down = index % 2, right = 1 - down;
      const int top = greater(0, y - down), bottom = lesser(rows - 1, y + down);
      const int left = greater(0, x - right), last = lesser(columns - 1, x + right);
      const int span = bottom - top + last - left;
      result[index] = phaseBetween(at(index / 2, top, left), at(index / 2, bottom, last),
                                   span == 2 ? turns[index] * turns[index] : turns[index]) /
                      span;
    }
    return result;
  }
};

/// Over a box of an image: the totals of four mixtures of the gradients and of the two magnitudes, and then
/// those of their squares. With `planes` it writes the first `planeCount` of them too, each dense.
template <class Real>
struct MixGradients {
  static constexpr int kinds = 6;

  LatticeWaves<Real> lattice;
  std::array<double, 16> mixture;
  int top, left, rows, columns;
  int stride;  ///< Between the samples that are taken.
  Real* planes;
  int planeCount;
  Sums sums;

  Domain domain() const { return {{1, 1, rows, columns}, 32}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    std::array<double, std::size_t{2} * kinds> totals{};
    xs.each([&](int column) {
      const int y = top + row[2] * stride, x = left + column * stride;
      const std::array<double, 4> gradients = lattice.gradients(y, x);
      FSCOPE_UNROLL
      for (int kind = 0; kind < kinds; ++kind) {
        double value = kind < 4 ? 0 : magnitude(lattice.at(kind % 2, y, x));
        for (int term = 0; term < 4 && kind < 4; ++term) value += mixture[4 * kind + term] * gradients[term];
        if (kind < planeCount)
          planes[(Index{kind} * rows + row[2]) * columns + column] = static_cast<Real>(value);
        totals[kind] += value;
        totals[kinds + kind] += value * value;
      }
    });
    if (planeCount > 0) return;
    FSCOPE_UNROLL
    for (int kind = 0; kind < 2 * kinds; ++kind) xs.add(kind, totals[kind]);
  }
};

FSCOPE_KERNEL_OVER_REALS(TakeSideBand);
FSCOPE_KERNEL_OVER_REALS(RemoveCarrier);
FSCOPE_KERNEL_OVER_REALS(PhaseCurvature);
FSCOPE_KERNEL_OVER_REALS(SolveCurvature);
FSCOPE_KERNEL_OVER_REALS(MatchPhase);
FSCOPE_KERNEL_OVER_REALS(MixGradients);

}  // namespace fscope
