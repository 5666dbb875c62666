#pragma once

#include <algorithm>

#include "core/steps/step.h"

namespace fscope {

template <class Real>
struct StrokeShape;

/// All within a radius of a line through some frequencies. Keeping it keeps zero frequency as well.
struct BrushStep {
  static constexpr About about{"brush", "Brush", "Remove or keep the frequencies along a stroke"};
  static constexpr Stage stage = Stage::Area;
  static constexpr std::size_t mostPoints = 1000;

  std::vector<std::vector<double>> points;  ///< Each as SpotStep::centre.
  std::string unit = "bin";
  double radius = 3;
  MaskStyle style;
  bool operator==(const BrushStep&) const = default;

  void parameters(Parameters& declare) {
    declare("points", points,
            {.help = "The frequencies that it runs through", .example = "3,-8;5,2;11,6", .isRequired = true});
    declare("unit", unit, {.help = "bin, or a length for cycles per that length"});
    declare("radius", radius, {.unit = "bins", .range = {0, 1e9}, .help = "Half the width of the stroke"});
    style.parameters(declare);
  }

  void check() const { require(points.size() <= mostPoints, "a stroke has at most 1000 points"); }

  template <class Real>
  std::vector<StrokeShape<Real>> shape(const FrequencyGrid& grid) const {
    const auto at = [&](std::size_t index) {
      return overFourAxes(grid.binsOf(points[index], unit), Real{0});
    };
    std::vector<StrokeShape<Real>> pieces;
    for (std::size_t end = std::min<std::size_t>(1, points.size() - 1); end < points.size(); ++end)
      pieces.push_back({{style.keep, static_cast<Real>(style.soft)},
                        static_cast<Real>(radius),
                        at(end > 0 ? end - 1 : 0),
                        at(end)});
    return pieces;
  }
};

}  // namespace fscope
