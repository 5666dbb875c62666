#pragma once

#include "core/engine/workbench.h"
#include "core/kernels/filter.h"
#include "core/recipe/job.h"

namespace fscope {

/// What the job's masks do to its plain spectrum, which this makes resident. `Value` is that of the spectrum.
template <class Value>
Gains<Value> gainsOf(Workbench& bench, const Job& job);

/// The resident Result or Removed layer, or the Image of a stored spectrum, laid out as the signal of the
/// plain transform and not yet multiplied by Geometry::inverseScale.
Resident& resultOf(Workbench& bench, const Job& job, Layer layer);

/// Orthonormal energies, over all frames.
struct Energies {
  double varying = 0;  ///< Before the masks, without zero frequency.
  double kept = 0;     ///< Of that, after them.
  double removed = 0;  ///< With zero frequency.
};

Energies energiesOf(Workbench& bench, const Job& job);

}  // namespace fscope
