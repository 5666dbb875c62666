#include "core/cuda/cuda_check.h"

#include "core/data/error.h"

namespace fscope {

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
  fail("the GPU could not {}: cuFFT error {}", action, static_cast<int>(status));
}

Stream makeStream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return Stream(stream);
}

}  // namespace fscope
