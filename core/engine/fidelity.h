#pragma once

#include "core/engine/engine.h"
#include "core/engine/workbench.h"

// How near to the data a filter's result and a round trip come.
namespace fscope {

FilterReport measureFilter(Workbench& bench, const Job& job);

/// What measureRoundTrip needs.
Demand roundTripDemand(const Job& job);

Verification measureRoundTrip(Workbench& bench, const Job& job);

}  // namespace fscope
