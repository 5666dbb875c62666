#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/samples.h"

namespace fscope {

/// Turns a blurred estimate into the data's ratio to it, which is 0 beyond the data.
template <class Real>
struct DivideIntoData {
  Samples data;
  Position extents;
  Real least;  ///< Of a divisor, which only rounding can make smaller.
  Block<Real> blurred;

  Domain domain() const { return {blurred.grid.extents}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Real* values = blurred.row(row);
    const int end = row[0] < extents[0] && row[1] < extents[1] && row[2] < extents[2] ? extents[lastAxis] : 0;
    xs.within(end, blurred.length()).each([=](int x) { values[x] = 0; });
    if (end == 0) return;
    data.visitRow<Real>(row, [&](auto read) {
      xs.within(0, end).each([=, least = least](int x) { values[x] = read(x) / greater(values[x], least); });
    });
  }
};

/// Multiplies an estimate by its corrections, and leaves in their place the one that the next step starts
/// from.
template <class Real>
struct CorrectEstimate {
  Block<Real> corrections;
  /// These are laid out alike. Without momentum the first two are one.
  Real* estimate;
  Real* start;
  const Real* coverage;  ///< How much of the PSF at each place lies on the data, or null for all of it.
  Real floor;
  Real momentum;

  Domain domain() const { return {corrections.grid.extents}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Index first = corrections.row(row) - corrections.data;
    xs.each([&](int x) {
      const Index at = first + x;
      const Real share = coverage == nullptr ? 1 : coverage[at];
      const Real next = greater(floor, share > Real(0.01) ? start[at] * corrections.data[at] / share : 0);
      const Real ahead = greater(floor, next + momentum * (next - estimate[at]));
      estimate[at] = next;
      start[at] = corrections.data[at] = ahead;
    });
  }
};

FSCOPE_KERNEL_OVER_REALS(DivideIntoData);
FSCOPE_KERNEL_OVER_REALS(CorrectEstimate);

}  // namespace fscope
