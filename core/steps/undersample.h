#pragma once

#include <algorithm>

#include "core/data/axes.h"
#include "core/steps/step.h"

namespace fscope {

template <class Real>
struct CombShape;

/// Keeps the lines of k-space that a faster scan would have measured.
struct UndersampleStep {
  static constexpr About about{"undersample", "Undersample", "Keep only every so many lines of the spectrum"};
  static constexpr Stage stage = Stage::Weight;
  static constexpr MaskTraits traits{.needsWrap = true};

  Index factor = 2;
  Index centreLines = 0;
  std::vector<int> axis{-2};
  bool operator==(const UndersampleStep&) const = default;

  void parameters(Parameters& declare) {
    declare("undersample", factor,
            {.range = {1, 1024},
             .help = "Keep one line in so many, counted from zero frequency",
             .example = "3"});
    declare("centre_lines", centreLines,
            {.range = {0, maxAxisLength},
             .help = "Also keep this many lines around zero frequency",
             .example = "8"});
    declare("phase_axis", axis, {.help = "The axis along which lines are left out"});
  }

  void check() const { require(axis.size() == 1, "lines are left out along one axis, such as y"); }

  template <class Real>
  CombShape<Real> shape(const FrequencyGrid& grid) const {
    const std::vector<int>& axes = grid.transform().axes;
    const int chosen = resolveAxes(axis, grid.calibration()).front();
    if (!grid.transform().transforms(chosen))
      fail("lines cannot be left out along {}, which is not transformed",
           axisName(chosen, static_cast<int>(grid.calibration().size())));
    std::vector<double> along(axes.size());
    along[std::ranges::find(axes, chosen) - axes.begin()] = 1;
    return {overFourAxes(along, Real{0}), static_cast<Real>(factor), static_cast<Real>(centreLines) / 2};
  }
};

}  // namespace fscope
