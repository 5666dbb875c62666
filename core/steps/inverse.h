#pragma once

#include "core/steps/step.h"

namespace fscope {

/// An array with a SpectrumRecord needs no such step.
struct InverseStep {
  static constexpr About about{"inverse", "Read as a spectrum", "The data are a spectrum already"};
  static constexpr Stage stage = Stage::Prepare;

  bool shifted = false;
  bool half = false;
  Index length = 0;
  bool centredPhase = false;
  bool operator==(const InverseStep&) const = default;

  /// As MRI has it.
  static InverseStep centred() { return {.shifted = true, .centredPhase = true}; }

  void parameters(Parameters& declare) {
    declare("shifted", shifted,
            {.label = "Centred", .help = "Zero frequency is in the middle of the data", .example = "yes"});
    declare("half", half, {.help = "The data are the half spectrum of a real signal"});
    declare("length", length,
            {.range = {1, maxAxisLength},
             .none = "",
             .help = "The original length of the halved axis. Default: the even one"});
    declare("centred_phase", centredPhase,
            {.label = "Origin at centre", .help = "The signal's origin is its middle sample"});
  }

  void check() const {
    require(length == 0 || half, "an original length (--length) is only for a half spectrum (--half)");
  }

  void applyTo(TransformChoices& choices) const { choices.inverse = {shifted, half, length, centredPhase}; }
};

}  // namespace fscope
