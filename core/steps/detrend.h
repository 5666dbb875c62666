#pragma once

#include "core/steps/step.h"

namespace fscope {

/// For looking and measuring, like WindowStep: a filter's result carries neither.
struct DetrendStep {
  static constexpr About about{"detrend", "Detrend",
                               "Subtract the mean, a plane or a quadratic before the transform"};
  static constexpr Stage stage = Stage::Prepare;

  Trend trend = Trend::Mean;
  bool operator==(const DetrendStep&) const = default;

  void parameters(Parameters& declare) {
    declare("trend", trend, {.help = "What is subtracted before the transform", .example = "plane"});
  }

  void applyTo(TransformChoices& choices) const { choices.trend = trend; }
};

}  // namespace fscope
