#pragma once

#include "core/steps/step.h"

namespace fscope {

struct WindowStep {
  static constexpr About about{"window", "Window",
                               "Taper the edges, so that they leave no cross in the spectrum"};
  static constexpr Stage stage = Stage::Prepare;

  WindowKind window = WindowKind::Hann;
  bool operator==(const WindowStep&) const = default;

  void parameters(Parameters& declare) {
    declare("window", window, {.help = "A filter's result never carries it", .example = "tukey"});
  }

  void applyTo(TransformChoices& choices) const { choices.window = window; }
};

}  // namespace fscope
