#pragma once

// A sinusoid under Hann, along one axis of its spectrum.

#include "core/kernels/base/complex.h"
#include "core/kernels/base/grid.h"

namespace fscope {

/// From its highest bin to its true place, given the magnitudes there and on either side.
HOST_DEVICE inline double hannOffset(double before, double highest, double behind) {
  return greater(-0.5, lesser(0.5, 2 * (behind - before) / (before + 2 * highest + behind)));
}

/// The share of its height that a bin at that distance has, with its sign.
HOST_DEVICE inline double hannResponse(double offset) {
  if (std::abs(offset) < 1e-8) return 1;
  if (std::abs(std::abs(offset) - 1) < 1e-8) return 0.5;
  return std::sin(pi<double> * offset) / (pi<double> * offset) / (1 - offset * offset);
}

}  // namespace fscope
