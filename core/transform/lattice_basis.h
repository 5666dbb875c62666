#pragma once

#include <array>
#include <vector>

#include "core/data/index.h"

namespace fscope {

/// The shortest vectors that span a lattice. In these, rounding finds the nearest lattice point or a
/// neighbour of it.
struct LatticeBasis {
  using Vector = std::array<double, maxAxes>;

  /// From one to three vectors that span it. Throws if they are zero or lie along each other.
  explicit LatticeBasis(std::vector<Vector> spanning);

  std::vector<Vector> vectors;
  std::vector<Vector> duals;  ///< duals[i] . vectors[j] is 1 for i = j, else 0.
  /// Within half of this from a lattice point, rounding finds that point itself.
  double leastHeight;
};

}  // namespace fscope
