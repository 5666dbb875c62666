#pragma once

#include "core/steps/step.h"

namespace fscope {

/// Each file gets spots of its own, wherever its peaks lie.
struct RemovePeaksStep {
  static constexpr About about{
      "remove-peaks", "Remove peaks",
      "Find the strongest peaks, subtract their waves, and notch each with radius 3"};
  static constexpr Stage stage = Stage::Search;

  static constexpr Index mostPeaks = 10000;

  Index count = 20;
  double soft = MaskStyle{}.soft;
  bool operator==(const RemovePeaksStep&) const = default;

  void parameters(Parameters& declare) {
    declare("count", count, {.range = {1, mostPeaks}, .help = "How many at most", .example = "2"});
    declare("soft", soft, MaskStyle::softSpec);
  }
};

}  // namespace fscope
