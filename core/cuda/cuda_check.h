#pragma once

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <memory>
#include <string_view>

namespace fscope {

/// Throws OutOfMemory, or DeviceLost for any other failure. `action` continues "the GPU could not".
void check(cudaError_t status, std::string_view action);

/// Also throws a plain Error where cuFFT refuses a size, and a GpuFailure where it fails in itself.
void check(cufftResult status, std::string_view action);

struct StreamDeleter {
  void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
};
using Stream = std::unique_ptr<CUstream_st, StreamDeleter>;

/// On the current device, independent of the default stream.
Stream makeStream();

}  // namespace fscope
