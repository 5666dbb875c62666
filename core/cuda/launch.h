#pragma once

#include <cuda_runtime_api.h>

#include "core/kernels/kernels.h"

namespace fscope {

/// Queues a kernel on the current device.
cudaError_t launch(const Kernel<float>& kernel, cudaStream_t stream, int multiprocessors);
cudaError_t launch(const Kernel<double>& kernel, cudaStream_t stream, int multiprocessors);

/// Loads the kernels of a first picture, and fails if this build has no code for the current device.
cudaError_t loadCommonKernels();

}  // namespace fscope
