#pragma once

#include "core/steps/step.h"

namespace fscope {

/// Multiplies by an array that is laid out as the spectrum is shown. For real data, a bin and its mirror both
/// get the mean of their factors.
struct MaskFileStep {
  static constexpr About about{"mask", "Mask file", "Multiply the centred spectrum by this array"};
  static constexpr Stage stage = Stage::Factor;
  static constexpr MaskTraits traits{.needsWholeSignal = true, .amplifies = true};

  OtherInput file;
  bool operator==(const MaskFileStep&) const = default;

  void parameters(Parameters& declare) {
    declare("file", file,
            {.help = "An array of the spectrum's shape, with zero frequency at N/2", .isRequired = true});
  }
};

}  // namespace fscope
