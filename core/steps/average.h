#pragma once

#include "core/steps/step.h"

namespace fscope {

/// The spectrum becomes a mean, and has no phase. A filter ignores this.
struct AverageStep {
  static constexpr About about{"average", "Average", "Average the spectra of tiles, of frames, or of both"};
  static constexpr Stage stage = Stage::Prepare;

  Index tile = 0;
  bool frames = false;
  bool operator==(const AverageStep&) const = default;

  void parameters(Parameters& declare) {
    declare("tile", tile,
            {.range = {2, maxAxisLength},
             .none = "",
             .help = "Average over tiles of this side that overlap by half",
             .example = "16"});
    declare("frames", frames,
            {.label = "All frames", .help = "Average over the axes that are not transformed"});
  }

  void applyTo(TransformChoices& choices) const {
    choices.tile = tile;
    choices.averagesFrames = frames;
  }
};

}  // namespace fscope
