#pragma once

#include "core/steps/step.h"

namespace fscope {

/// Multiplies by the spectrum of a kernel that lies along the last transformed axes.
struct KernelFileStep {
  static constexpr About about{"kernel", "Kernel file",
                               "Convolve with this kernel, whose centre is its sample N/2"};
  static constexpr Stage stage = Stage::Factor;
  static constexpr MaskTraits traits{.needsWholeSignal = true, .amplifies = true};

  OtherInput file;
  bool operator==(const KernelFileStep&) const = default;

  void parameters(Parameters& declare) {
    declare("file", file, {.help = "It is taken as it is, and not scaled", .isRequired = true});
  }
};

}  // namespace fscope
