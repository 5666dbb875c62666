#pragma once

#include <limits>

#include "core/kernels/base/block.h"
#include "core/kernels/base/parts.h"

namespace fscope {

/// R / |R|^whitening, where R = scale B conj(A), summed over the frames. It adds up the magnitudes of that,
/// and their squares.
template <class Real>
struct CrossSpectrum {
  Block<Complex<Real>> a;
  Block<Complex<Real>> b;
  Block<Complex<Real>> target;  ///< One frame.
  double scale;
  double whitening;  ///< 1, 1/2, 0 or -1/4.
  Sums sums;

  Domain domain() const { return {target.slots(), a.grid.frames()}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Index start = target.row(row) - target.data;
    const Index frameStride = Domain{target.grid.extents}.rows() * target.pitch;
    const Index end = a.grid.frames() * frameStride;
    double magnitudes = 0, squares = 0;
    xs.each([&](int x) {
      Complex<double> sum{0, 0};
      for (Index at = start + x; at < end; at += frameStride) {
        sum = sum + valueAs<Complex<double>>(b.data[at]) * conjugate(valueAs<Complex<double>>(a.data[at]));
      }
      sum = sum * scale;
      const double size = std::sqrt(power(sum));
      const double root = whitening == 0     ? 1
                          : whitening == 0.5 ? std::sqrt(size)
                          : whitening == 1   ? size
                                             : 1 / std::sqrt(std::sqrt(size));
      target.data[start + x] = valueAs<Complex<Real>>(sum * (root > 0 ? 1 / root : 0));
      const double left = root > 0 ? size / root : 0;
      magnitudes += target.weightAt(x) * left;
      squares += target.weightAt(x) * left * left;
    });
    xs.add(0, magnitudes);
    xs.add(1, squares);
  }
};

struct ColumnMaximum {
  float height;
  float bend;  ///< The least second difference along an axis, over the height: 1/σ² for a Gaussian.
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

  HOST_DEVICE static double heightOf(Value value) {
    return isComplexValue<Value> ? std::sqrt(widePower(value)) : realPart(value);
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
    best = {static_cast<float>(height), static_cast<float>(bend), row};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position band, Lanes xs) const {
    ColumnMaximum* best = out + Index{band[2]} * signal.length();
    xs.each([&](int x) { best[x] = {0, 0, 0}; });
    const Index end = lesser(Domain{signal.grid.extents}.rows(), (band[2] + 1) * bandRows());
    for (Index row = band[2] * bandRows(); row < end; ++row) {
      const Value* values = signal.data + row * signal.pitch;
      xs.each([&](int x) {
        if (heightOf(values[x]) > greater<double>(floor, best[x].height)) consider(row, x, best[x]);
      });
    }
  }
};

/// The first stage of a matrix DFT: some rows of a spectrum, each multiplied into every row of `phasors`.
/// The sums are complex pairs, row by row.
template <class Real>
struct ContractRows {
  Block<Complex<Real>> spectrum;
  const Complex<Real>* phasors;
  int phasorRows;
  Index firstRow;
  Sums sums;

  Domain domain() const {
    return {{1, static_cast<int>(sums.count / 2 / phasorRows), phasorRows, spectrum.pitch}};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position at, Lanes xs) const {
    const Complex<Real>* values = spectrum.data + (firstRow + at[1]) * spectrum.pitch;
    const Complex<Real>* factors = phasors + Index{at[2]} * spectrum.pitch;
    const auto total =
        xs.sum([=](int x) { return values[x] * factors[x]; },
               [](int, Complex<Real> term) { return std::array<double, 2>{term.re, term.im}; });
    if (!xs.leads()) return;
    xs.add(2 * (Index{at[1]} * phasorRows + at[2]), total[0]);
    xs.add(2 * (Index{at[1]} * phasorRows + at[2]) + 1, total[1]);
  }
};

FSCOPE_KERNEL_OVER_VALUES(ColumnMaxima);
FSCOPE_KERNEL_OVER_REALS(CrossSpectrum);
FSCOPE_KERNEL_OVER_REALS(ContractRows);

}  // namespace fscope
