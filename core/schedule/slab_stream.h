#pragma once

#include "core/device/device.h"
#include "core/schedule/passes.h"

namespace fscope {

/// Schedule::slabBuffers buffers on the device, one after the other.
struct SlabBuffers {
  std::byte* first;
  Index bytesEach;
};

/// Runs a pass over `call.data`, which is host memory, through the device. While one slab is transformed,
/// the next is uploaded and the one before is downloaded. `call.source` is honoured as on a host backend.
void streamPass(Device& device, const Pass& pass, const FftCall& call, const SlabBuffers& buffers,
                const std::function<void(double fraction)>& report);

}  // namespace fscope
