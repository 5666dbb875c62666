#pragma once

#include "core/engine/demand.h"
#include "core/recipe/job.h"

namespace fscope {

/// Two arrays under the region and axes of one job, and otherwise under the given steps alone.
struct JobPair {
  /// Throws unless they agree in shape and spacing and both vary.
  JobPair(const Job& job, const Array& other, Trend trend, WindowKind window);

  /// For both spectra.
  Demand demand(Index exchangeBytes) const;

  Job first;
  Job second;
};

}  // namespace fscope
