#include "core/cuda/warp_loop.cuh"

namespace fscope {

cudaError_t launch(const Kernel<float>& kernel, cudaStream_t stream, int multiprocessors) {
  return std::visit([&](const auto& chosen) { return launchPieces(chosen, stream, multiprocessors); },
                    kernel);
}

cudaError_t loadCommonKernels() {
  cudaFuncAttributes ignored;
  const cudaError_t status = cudaFuncGetAttributes(&ignored, runPieces<Prepare<float>>);
  return status != cudaSuccess ? status : cudaFuncGetAttributes(&ignored, runPieces<Pool<float>>);
}

}  // namespace fscope
