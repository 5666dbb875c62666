#pragma once

#include "core/steps/step.h"

namespace fscope {

struct PadStep {
  static constexpr About about{
      "pad", "Pad", "Lengthen each transformed axis: with zeros, or for a filter with mirror images"};
  static constexpr Stage stage = Stage::Prepare;

  Shape lengths;  ///< One for each transformed axis, or one for all.
  bool operator==(const PadStep&) const = default;

  void parameters(Parameters& declare) {
    declare("lengths", lengths,
            {.label = "Shape",
             .none = "fast",
             .help = "Such as 512x512, or 'fast' for the next lengths with small factors",
             .example = "64"});
  }

  void applyTo(TransformChoices& choices) const { choices.padding = lengths; }
};

}  // namespace fscope
