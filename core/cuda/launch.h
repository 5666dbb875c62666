#pragma once

#include "core/backend/backend.h"
#include "core/cuda/cuda_check.h"

namespace fscope {

/// Queues a kernel on the current device. A very long one goes in parts, and is waited for between them.
void launch(const KernelCall& call, cudaStream_t stream, int multiprocessors, const Progress& progress);

/// Loads the kernels of a first picture, and fails if this build has no code for the current device.
void loadCommonKernels();

}  // namespace fscope
