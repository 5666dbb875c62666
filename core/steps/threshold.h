#pragma once

#include <algorithm>

#include "core/steps/step.h"

namespace fscope {

struct ThresholdStep {
  static constexpr About about{"threshold", "Threshold", "Keep the orthonormal coefficients above a level"};
  static constexpr Stage stage = Stage::Select;
  static constexpr MaskTraits traits{.needsWholeSignal = true};

  double level = 0;
  bool operator==(const ThresholdStep&) const = default;

  void parameters(Parameters& declare) {
    declare("level", level,
            {.range = {0},
             .help = "Orthonormal coefficients up to this magnitude are removed",
             .example = "0.5",
             .hasSlider = true});
  }

  void applyTo(Selection& selection) const { selection.level = std::max(selection.level, level); }
};

}  // namespace fscope
