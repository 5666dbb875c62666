#pragma once

#include <algorithm>

#include "core/steps/step.h"

namespace fscope {

struct KeepLargestStep {
  static constexpr About about{"keep-largest", "Keep largest",
                               "Keep this share of the coefficients: the largest"};
  static constexpr Stage stage = Stage::Select;
  static constexpr MaskTraits traits{.needsWholeSignal = true, .weighsAllFrames = true};

  double share = 0.1;
  bool operator==(const KeepLargestStep&) const = default;

  void parameters(Parameters& declare) {
    declare("share", share,
            {.unit = "%",
             .range = {aboveZero, 1},
             .help = "Of all coefficients, the largest",
             .example = "0.2",
             .hasSlider = true});
  }

  void applyTo(Selection& selection) const { selection.share = std::min(selection.share, share); }
};

}  // namespace fscope
