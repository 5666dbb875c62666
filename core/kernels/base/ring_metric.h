#pragma once

#include "core/kernels/base/complex.h"

namespace fscope {

/// Radii in a Fourier spectrum, in units of the widest bin. Ring r holds the radii that round to r.
struct RingMetric {
  std::array<double, maxAxes> step{};  ///< Of one bin; 0 along axes that are not transformed.

  /// Settles bins that lie exactly between two rings, which rounding errors would send either way.
  static constexpr double tieBreak = 1e-9;

  HOST_DEVICE double along(int axis, int bin, const Grid& grid) const {
    return signedBin(bin, grid.extents[axis]) * step[axis];
  }

  HOST_DEVICE double rowSquare(const Position& row, const Grid& grid) const {
    const double t = along(0, row[0], grid), z = along(1, row[1], grid), y = along(2, row[2], grid);
    return t * t + z * z + y * y;
  }

  HOST_DEVICE static int ringOf(double squaredRadius) {
    return static_cast<int>(std::sqrt(squaredRadius) + 0.5 + tieBreak);
  }
};

}  // namespace fscope
