#pragma once

#include <optional>
#include <string_view>

#include "core/data/index.h"

namespace fscope {

struct MemoryLevel {
  Index freeBytes = 0;
  Index totalBytes = 0;
};

/// What this process could still allocate and fill: the least that the system, its control group and
/// its address-space limit allow. Swap is not counted.
MemoryLevel hostMemory();

/// The least of the limits on the process's data and addresses, which count what is only reserved too.
std::optional<Index> reservationCap();

/// Throws OutOfMemory, with both numbers, unless `bytes` more would fit. `what` starts the sentence.
void requireHostMemory(Index bytes, std::string_view what);

/// Uninitialised and aligned for any SIMD type; large blocks ask for huge pages. Throws OutOfMemory.
/// Release with std::free.
void* allocateHost(Index bytes);

}  // namespace fscope
