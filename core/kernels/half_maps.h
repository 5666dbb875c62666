#pragma once

// What a masked shell correlation does to two half maps.

#include "core/kernels/base/block.h"
#include "core/kernels/base/ring_metric.h"
#include "core/kernels/base/samples.h"

namespace fscope {

/// Copies a spectrum, with random phases from a shell on. They are those of a real signal.
template <class Real>
struct RandomisePhases {
  Block<Complex<Real>> source;
  Complex<Real>* target;
  RingMetric metric;
  int firstShell;
  std::uint64_t seed;

  Domain domain() const { return {source.slots(), 16}; }

  /// In turns, by the finaliser of SplitMix64.
  HOST_DEVICE double randomAt(const Position& bin) const {
    std::uint64_t bits = seed;
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis) bits = (bits + bin[axis]) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return static_cast<double>(bits >> 11) * 0x1p-53;
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Index start = source.row(row) - source.data;
    const double rowSquare = metric.rowSquare(row, source.grid);
    xs.each([&](int x) {
      const Position bin = movedTo(row, lastAxis, x);
      const bool isKept =
          RingMetric::ringOf(rowSquare + power(metric.along(lastAxis, x, source.grid))) < firstShell;
      const Complex<Real> value = source.data[start + x];
      target[start + x] =
          isKept
              ? value
              : value * valueAs<Complex<Real>>(unitPhasor(randomAt(bin) - randomAt(source.grid.mirror(bin))));
    });
  }
};

template <class Value>
struct ApplyMask {
  Block<Value> signal;
  Samples mask;
  RealOf<Value> scale;

  Domain domain() const { return {signal.grid.extents, 4}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Value* values = signal.row(row);
    xs.each(
        [&](int x) { values[x] = values[x] * (scale * mask.at<RealOf<Value>>(movedTo(row, lastAxis, x))); });
  }
};

/// The sum of two spectra, times a weight for each shell and exp(growth r²), r being the radius in shells.
template <class Real>
struct SharpenSum {
  Block<Complex<Real>> first;
  const Complex<Real>* second;
  Complex<Real>* target;
  RingMetric metric;
  const double* weights;
  double growth;

  Domain domain() const { return {first.slots(), 8}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Index start = first.row(row) - first.data;
    const double rowSquare = metric.rowSquare(row, first.grid);
    xs.each([&](int x) {
      const double square = rowSquare + power(metric.along(lastAxis, x, first.grid));
      const double weight = weights[RingMetric::ringOf(square)];
      target[start + x] = (first.data[start + x] + second[start + x]) *
                          static_cast<Real>(weight > 0 ? weight * std::exp(growth * square) : 0);
    });
  }
};

FSCOPE_KERNEL_OVER_REALS(RandomisePhases);
FSCOPE_KERNEL_OVER_VALUES(ApplyMask);
FSCOPE_KERNEL_OVER_REALS(SharpenSum);

}  // namespace fscope
