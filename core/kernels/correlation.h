#pragma once

#include <limits>

#include "core/kernels/base/block.h"
#include "core/kernels/base/parts.h"

namespace fscope {

/// R = scale B conj(A), summed over the frames; or, whitened, R / sqrt|R|.
template <class Real>
struct CrossSpectrum {
  Block<Complex<Real>> a;
  Block<Complex<Real>> b;
  Block<Complex<Real>> target;  ///< One frame.
  double scale;
  bool whitens;

  Domain domain() const { return {target.slots(), a.grid.frames()}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Index start = target.row(row) - target.data;
    const Index frameStride = Domain{target.grid.extents}.rows() * target.pitch;
    const Index end = a.grid.frames() * frameStride;
    xs.each([&](int x) {
      Complex<double> sum{0, 0};
      for (Index at = start + x; at < end; at += frameStride) {
        sum = sum + valueAs<Complex<double>>(b.data[at]) * conjugate(valueAs<Complex<double>>(a.data[at]));
      }
      sum = sum * scale;
      const double root = whitens ? std::sqrt(std::sqrt(power(sum))) : 1;
      target.data[start + x] = valueAs<Complex<Real>>(sum * (root > 0 ? 1 / root : 0));
    });
  }
};

struct ColumnMaximum {
  double height;
  Index row;
};

/// The highest value of each column within each of `bands` bands of rows: of complex data, by magnitude.
template <class Value>
struct ColumnMaxima {
  Block<Value> signal;
  int bands;
  ColumnMaximum* out;

  HOST_DEVICE Index bandRows() const { return ceilDiv(Domain{signal.grid.extents}.rows(), bands); }
  Domain domain() const { return {{1, 1, bands, signal.length()}, bandRows()}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position band, Lanes xs) const {
    ColumnMaximum* best = out + Index{band[2]} * signal.length();
    xs.each([&](int x) { best[x] = {std::numeric_limits<double>::lowest(), 0}; });
    const Index end = lesser(Domain{signal.grid.extents}.rows(), (band[2] + 1) * bandRows());
    for (Index row = band[2] * bandRows(); row < end; ++row) {
      const Value* values = signal.data + row * signal.pitch;
      xs.each([&](int x) {
        const double height = isComplexValue<Value> ? widePower(values[x]) : realPart(values[x]);
        if (height > best[x].height) best[x] = {height, row};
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
