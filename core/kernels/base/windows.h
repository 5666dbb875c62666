#pragma once

#include "core/data/choices.h"
#include "core/kernels/base/complex.h"

namespace fscope {

/// At a share of the way from its start to its end.
HOST_DEVICE inline double windowAt(WindowKind window, double share) {
  const auto wave = [&](double cycles) { return std::cos(2 * pi<double> * cycles * share); };
  switch (window) {
    case WindowKind::Hann: return 0.5 - 0.5 * wave(1);
    case WindowKind::Hamming: return 0.54 - 0.46 * wave(1);
    case WindowKind::Blackman: return 0.42 - 0.5 * wave(1) + 0.08 * wave(2);
    case WindowKind::Tukey: return share < 0.25 || share > 0.75 ? 0.5 - 0.5 * wave(2) : 1;
    default: return 1;
  }
}

/// One table for each transformed axis, or all null for no window.
template <class Real>
struct Window {
  std::array<const Real*, maxAxes> tables{};

  HOST_DEVICE Real rowWeight(const Position& row) const {
    Real weight = 1;
    FSCOPE_UNROLL
    for (int axis = 0; axis < lastAxis; ++axis)
      weight *= tables[axis] != nullptr ? tables[axis][row[axis]] : 1;
    return weight;
  }
};

}  // namespace fscope
