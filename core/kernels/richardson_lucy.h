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
      xs.within(0, end).map([=](int x) { return std::array<Real, 2>{read(x), values[x]}; },
                            [=, least = least](int x, std::array<Real, 2> terms) {
                              values[x] = terms[0] / greater(terms[1], least);
                            });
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
    Real *factors = corrections.data + first, *own = estimate + first, *from = start + first;
    const auto correct = [&](auto load) {
      if (start == estimate)
        return xs.map(load,
                      [=, floor = floor](int x, Real next) { own[x] = factors[x] = greater(floor, next); });
      xs.map([=, floor = floor](int x) { return std::array<Real, 2>{greater(floor, load(x)), own[x]}; },
             [=, floor = floor, momentum = momentum](int x, std::array<Real, 2> values) {
               own[x] = values[0];
               from[x] = factors[x] = greater(floor, values[0] + momentum * (values[0] - values[1]));
             });
    };
    if (coverage == nullptr) return correct([=](int x) { return from[x] * factors[x]; });
    correct([=, shares = coverage + first](int x) {
      const Real next = from[x] * factors[x] / greater(shares[x], Real(0.01));
      return shares[x] > Real(0.01) ? next : 0;
    });
  }
};

FSCOPE_KERNEL_OVER_REALS(DivideIntoData);
FSCOPE_KERNEL_OVER_REALS(CorrectEstimate);

}  // namespace fscope
