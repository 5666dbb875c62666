#include <numbers>

#include "core/data/thread_pool.h"
#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

/// Noise with a plane wave in it, of this bin along every axis.
Array hugeWave(const Shape& shape, Index bin) {
  Array data(shape, SampleType::Float32);
  const Index side = shape.back();
  std::vector<float> wave(2 * side);
  for (Index at = 0; at < 2 * side; ++at)
    wave[at] = static_cast<float>(
        std::cos(2 * std::numbers::pi * static_cast<double>(at * bin % side) / static_cast<double>(side)));
  const Array speckle = noise({2 * side}, SampleType::Float32);
  parallelFor(data.size() / side, [&](Index row) {
    float* out = data.values<float>().data() + row * side;
    const float* phased = wave.data() + (row % side + row / side) % side;
    const float* added = speckle.values<float>().data() + row * row % 1000003 % side;
    for (Index x = 0; x < side; ++x) out[x] = phased[x] + added[x];
  });
  return data;
}

TEST(HugeTransforms, AnOddLastAxisAboveTwoToThe32SamplesIsRightInOnePiece) {
  const DeviceList list = Engine().devices();
  if (!list.whyNoGpu.empty()) GTEST_SKIP() << list.whyNoGpu;
  if (list.devices[0].memory.freeBytes < 25e9 || list.devices[1].memory.freeBytes < 82e9)
    GTEST_SKIP() << "it takes 25 GB on the host and 82 GB on the GPU";
  for (const Shape& shape : {Shape{1701, 1701, 1701}, Shape{65625, 65625}}) {
    Engine engine({.device = "cuda"});
    const Job job(hugeWave(shape, 7), {});
    const std::vector<Index> peak(shape.size(), shape[0] / 2 + 7);
    EXPECT_NEAR(
        std::abs(engine.valuesAt(job, Layer::Spectrum, {peak})[0] / static_cast<double>(job.data().size()) -
                 0.5),
        0, 1e-3);
    EXPECT_LT(engine.measure(methodNamed("verify"), {job}).get<double>("round_trip_error"), 2e-6);
    EXPECT_EQ(engine.allRuns().slabs, 1);
  }
}

}  // namespace
}  // namespace fscope::testing
