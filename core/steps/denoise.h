#pragma once

#include <algorithm>

#include "core/steps/step.h"

namespace fscope {

/// Multiplies by max(0, 1 - strength × background / power). The background is the robust mean power of a
/// bin's ring, over all frames. Zero frequency is kept.
struct DenoiseStep {
  static constexpr About about{"denoise", "Denoise",
                               "Keep what stands above the mean power of its ring, as a crystal's spots do"};
  static constexpr Stage stage = Stage::Select;
  static constexpr MaskTraits traits{.weighsAllFrames = true};

  double strength = 1;
  bool operator==(const DenoiseStep&) const = default;

  void parameters(Parameters& declare) {
    declare("strength", strength,
            {.range = {aboveZero, 100},
             .help = "How many times the background is taken off the power",
             .hasSlider = true});
  }

  void applyTo(Selection& selection) const {
    selection.noiseShare = std::max(selection.noiseShare, strength);
  }
};

}  // namespace fscope
