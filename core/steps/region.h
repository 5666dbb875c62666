#pragma once

#include "core/steps/step.h"

namespace fscope {

struct RegionStep {
  static constexpr About about{"region", "Region", "Work on a part of the data"};
  static constexpr Stage stage = Stage::Prepare;

  Region ranges;
  bool operator==(const RegionStep&) const = default;

  void parameters(Parameters& declare) {
    declare("ranges", ranges,
            {.none = "", .help = "Half-open ranges for the last axes", .example = "2:19,0:24"});
  }

  void applyTo(TransformChoices& choices) const { choices.region = ranges; }
};

}  // namespace fscope
