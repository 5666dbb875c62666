#include "core/cuda/warp_loop.cuh"

namespace fscope {

cudaError_t launch(const Kernel<double>& kernel, cudaStream_t stream, int multiprocessors) {
  return std::visit([&](const auto& chosen) { return launchPieces(chosen, stream, multiprocessors); },
                    kernel);
}

}  // namespace fscope
