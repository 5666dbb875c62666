#pragma once

#include <algorithm>

#include "core/steps/step.h"

namespace fscope {

template <class Real>
struct WedgeShape;

/// A direction in the plane of the last two transformed axes. Zero frequency is always kept.
struct WedgeStep {
  static constexpr About about{"wedge", "Wedge", "Remove the wave vectors of a direction, in degrees"};
  static constexpr Stage stage = Stage::Area;

  double angle = 0;
  double width = 10;
  MaskStyle style;
  bool operator==(const WedgeStep&) const = default;

  void parameters(Parameters& declare) {
    declare("angle", angle,
            {.unit = "°",
             .range = {-1e6, 1e6},
             .help = "Of the wave vector, anticlockwise from x",
             .example = "30"});
    declare("width", width, {.unit = "°", .range = {0, 180}, .help = "The full opening"});
    style.parameters(declare);
  }

  template <class Real>
  WedgeShape<Real> shape(const FrequencyGrid& grid) const {
    const std::vector<int>& axes = grid.transform().axes;
    if (axes.size() < 2) fail("a wedge needs two transformed axes, but only one is transformed");
    std::vector<double> spacing(axes.size(), 0);
    const auto plane = findMetric(grid.calibration(), {axes.end() - 2, axes.end()});
    std::ranges::copy(plane ? plane->spacing : std::vector{1.0, 1.0}, spacing.end() - 2);
    return {{style.keep, static_cast<Real>(style.soft)},
            overFourAxes(grid.binSteps(spacing).shares, Real{0}),
            WedgeShape<Real>::turnedBy(angle),
            WedgeShape<Real>::turnedBy(width / 2)};
  }
};

}  // namespace fscope
