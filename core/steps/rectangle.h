#pragma once

#include <cmath>

#include "core/steps/step.h"

namespace fscope {

template <class Real>
struct BoxShape;

/// The frequencies between two corners, and all along the transformed axes before theirs. Keeping it keeps
/// zero frequency as well.
struct RectangleStep {
  static constexpr About about{"rectangle", "Rectangle", "Remove or keep a box of frequencies"};
  static constexpr Stage stage = Stage::Area;

  std::vector<double> from, to;  ///< Signed frequencies for the last transformed axes.
  std::string unit = "bin";
  MaskStyle style;
  bool operator==(const RectangleStep&) const = default;

  void parameters(Parameters& declare) {
    declare("from", from, {.help = "One corner", .example = "2.5,-9.5", .isRequired = true});
    declare("to", to, {.help = "The opposite corner", .example = "12.5,3.5", .isRequired = true});
    declare("unit", unit, {.help = "bin, or a length for cycles per that length"});
    style.parameters(declare);
  }

  void check() const { require(from.size() == to.size(), "both corners need as many coordinates"); }

  template <class Real>
  BoxShape<Real> shape(const FrequencyGrid& grid) const {
    const auto one = overFourAxes(grid.binsOf(from, unit), 0.0),
               other = overFourAxes(grid.binsOf(to, unit), 0.0);
    BoxShape<Real> box{{style.keep, static_cast<Real>(style.soft)}};
    for (std::size_t axis = 0; axis < maxAxes; ++axis) {
      box.centre[axis] = static_cast<Real>((one[axis] + other[axis]) / 2);
      box.half[axis] =
          static_cast<Real>(axis + from.size() < maxAxes ? 1e15 : std::abs(one[axis] - other[axis]) / 2);
    }
    return box;
  }
};

}  // namespace fscope
