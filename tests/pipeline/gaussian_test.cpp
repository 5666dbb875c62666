#include <numbers>

#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Gaussians);

/// By a sum over a kernel that has these standard deviations in samples, wrapped or mirrored at the edges.
Array blurred(Array data, const std::vector<double>& sigmas, bool mirrors) {
  for (int axis = 0; axis < data.rank(); ++axis) {
    const Index length = data.shape()[axis];
    const double sigma = sigmas[axis];
    data = tabulated(data.shape(), SampleType::Complex128, [&](Indices at) {
      const Index own = at[axis];
      Number sum;
      for (Index offset = -30; offset <= 30; ++offset) {
        const Index folded = (own + offset + 60 * length) % (2 * length);
        at[axis] = mirrors && folded >= length ? 2 * length - 1 - folded : folded % length;
        sum += valueAt(data, at) * std::exp(-0.5 * std::pow(static_cast<double>(offset) / sigma, 2));
      }
      return sum / (sigma * std::sqrt(2 * std::numbers::pi));
    });
  }
  return data;
}

TEST_P(Gaussians, EqualASumOverTheKernel) {
  for (const SampleType type : {SampleType::UInt8, SampleType::Complex128}) {
    Array data = noise({23, 30}, type);
    EXPECT_TRUE(isClose(output(data, Recipe().add(GaussianStep{{2.5, "px"}})),
                        blurred(data, {2.5, 2.5}, false), 1e-6));
    data.calibration = parseSpacing("100,150nm");
    EXPECT_TRUE(
        isClose(output(data, Recipe().add(GaussianStep{{0.3, "um"}})), blurred(data, {3, 2}, false), 1e-6));
  }
  const Array volume = noise({7, 12, 11}, SampleType::Float64);
  const Recipe inCosines = Recipe().add(TransformStep{Basis::Cosine, {0, 1, 2}}).add(GaussianStep{});
  EXPECT_TRUE(isClose(output(volume, inCosines), blurred(volume, {2, 2, 2}, true), 1e-6));
}

TEST_P(Gaussians, MultiplyWithOtherMasksAndKeepTheMeanAtAnyWidth) {
  const Array data = noise({16, 21}, SampleType::UInt8);
  const Recipe lowPass = Recipe().add(RingStep{5});
  EXPECT_TRUE(isClose(output(data, Recipe().add(GaussianStep{}).add(RingStep{5})),
                      blurred(output(data, lowPass), {2, 2}, false)));
  const Number mean = naiveDft(data, {0, 1}).at(0) / (16.0 * 21);
  EXPECT_TRUE(isClose(output(data, Recipe().add(GaussianStep{{1e25, "px"}})),
                      tabulated(data.shape(), SampleType::Float64, [&](const Indices&) { return mean; })));
  EXPECT_THAT([&] { output(data, Recipe().add(GaussianStep{{2, "nm"}})); }, failsWith("nm"));
}

}  // namespace
}  // namespace fscope::testing
