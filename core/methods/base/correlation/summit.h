#pragma once

#include <array>
#include <functional>

#include "core/data/index.h"

namespace fscope {

/// A smooth function about a place.
struct Slopes {
  using Vector = std::array<double, maxAxes>;

  double height = 0;
  Vector gradient{};
  std::array<Vector, maxAxes> curvature{};
};

/// Moves `place` up to the nearest maximum of a function of samples, to a thousandth of one, by Newton's
/// method. Returns the height there.
double climb(Slopes::Vector& place, const std::function<Slopes(const Slopes::Vector&)>& slopesAt);

}  // namespace fscope
