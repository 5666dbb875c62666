#pragma once

#include "core/backend/backend.h"

namespace fscope {

/// Creates the device's context, which takes a few tenths of a second.
std::unique_ptr<Backend> makeCudaBackend(const DeviceInfo& info, int device);

/// Of the current device.
MemoryLevel cudaMemoryLevel();

}  // namespace fscope
