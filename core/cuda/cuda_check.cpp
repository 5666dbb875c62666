#include "core/cuda/cuda_check.h"

#include "core/data/error.h"

namespace fscope {
namespace {

/// By number, since each toolkit's header names only some of them.
std::string describe(cufftResult status) {
  switch (static_cast<int>(status)) {
    case 1: return "cuFFT was given an invalid plan";
    case 4: return "cuFFT was given an invalid value";
    case 5: return "cuFFT had an internal error; the driver may be too old for it";
    case 6: return "cuFFT could not execute the transform";
    case 7: return "cuFFT could not start; the card or its driver may be too old for it";
    case 11: return "cuFFT does not accept this device";
    case 13: return "cuFFT has no work area";
    case 17: return "cuFFT misses a library that it needs, such as nvJitLink or NVRTC";
    case 18: return "cuFFT could not compile its kernels (NVRTC failed)";
    case 19: return "cuFFT could not link its kernels (nvJitLink failed)";
    default: return fmt::format("cuFFT error {}", static_cast<int>(status));
  }
}

}  // namespace

void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report this failure as its own.
  if (status == cudaErrorMemoryAllocation) fail<OutOfMemory>("the GPU could not {}: out of memory", action);
  fail<DeviceLost>("the GPU could not {}: {}", action, cudaGetErrorString(status));
}

void check(cufftResult status, std::string_view action) {
  if (status == CUFFT_SUCCESS) return;
  // cuFFT reports a lost context and a full card under several codes, so ask the runtime which it is.
  cudaGetLastError();
  check(cudaDeviceSynchronize(), action);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), action);
  if (status == CUFFT_ALLOC_FAILED || free < (std::size_t{64} << 20))
    check(cudaErrorMemoryAllocation, action);
  if (status == CUFFT_INVALID_SIZE || status == CUFFT_NOT_SUPPORTED)
    fail("the GPU could not {}: cuFFT does not support this size", action);
  fail<GpuFailure>("the GPU could not {}: {}", action, describe(status));
}

Stream makeStream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return Stream(stream);
}

}  // namespace fscope
