// bare_cufft SHAPE: the seconds of one single-precision real cuFFT transform, out of place, and nothing else.
#include <iostream>
#include <random>

#include "core/cuda/cuda_check.h"
#include "core/data/shape.h"
#include "tests/benchmarks/stopwatch.h"

namespace fscope::benchmarks {
namespace {

std::shared_ptr<void> deviceMemory(Index bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocate a buffer");
  return {memory, cudaFree};
}

double bareSeconds(const Shape& shape) {
  std::vector<float> samples(elementCount(shape));
  std::minstd_rand generator(1);
  std::ranges::generate(samples, [&] { return static_cast<float>(generator() % 1000); });
  const auto input = deviceMemory(std::ssize(samples) * 4);
  const auto output = deviceMemory(std::ssize(samples) / shape.back() * (shape.back() / 2 + 1) * 8);
  check(cudaMemcpy(input.get(), samples.data(), samples.size() * 4, cudaMemcpyHostToDevice), "copy data");
  std::vector<int> lengths(shape.begin(), shape.end());
  cufftHandle plan = 0;
  check(cufftPlanMany(&plan, static_cast<int>(lengths.size()), lengths.data(), nullptr, 1, 0, nullptr, 1, 0,
                      CUFFT_R2C, 1),
        "plan");
  const std::shared_ptr<void> planOwner(nullptr, [plan](void*) { cufftDestroy(plan); });
  return medianSeconds([&] {
    check(cufftExecR2C(plan, static_cast<cufftReal*>(input.get()), static_cast<cufftComplex*>(output.get())),
          "run a transform");
    check(cudaDeviceSynchronize(), "finish its work");
  });
}

}  // namespace
}  // namespace fscope::benchmarks

int main(int count, char** words) {
  try {
    std::cout << fscope::benchmarks::bareSeconds(fscope::parseShape(count == 2 ? words[1] : "")) << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
