#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Combinations);

TEST_P(Combinations, ActOnEachValueAndBroadcastTheSecondArray) {
  const std::pair<const char*, std::function<Number(Number, Number)>> operations[] = {
      {"add", std::plus()},
      {"subtract", std::minus()},
      {"multiply", std::multiplies()},
      {"divide", [](Number a, Number b) { return a * std::conj(b) / (std::norm(b) + 0.25); }}};
  for (const SampleType type : {SampleType::UInt8, SampleType::Complex128}) {
    const Array first = noise({3, 8, 11}, SampleType::UInt16), second = noise({8, 11}, type, 2);
    for (const auto& operation : operations) {
      const Method method =
          methodNamed("combine").with("op", operation.first).with("conjugate", "yes").with("epsilon", "0.25");
      const Array wanted = tabulated(first.shape(), SampleType::Complex128, [&](const Indices& at) {
        return operation.second(valueAt(first, at), std::conj(valueAt(second, {at[1], at[2]})));
      });
      EXPECT_TRUE(isClose(measure(method, Job(first, {}), second, true).image, wanted)) << operation.first;
    }
  }
}

TEST_P(Combinations, SwapThePhase) {
  for (const Shape& shape : {Shape{10, 13}, Shape{7, 9, 8}}) {
    const std::vector<int> axes = shape.size() == 2 ? std::vector{0, 1} : std::vector{0, 1, 2};
    const Array first = noise(shape, SampleType::Float64), second = noise(shape, SampleType::Float64, 2);
    const Array a = naiveDft(first, axes), b = naiveDft(second, axes);
    const Array swapped = tabulated(shape, SampleType::Complex128, [&](const Indices& at) {
      return std::polar(std::abs(valueAt(a, at)) / static_cast<double>(a.size()), std::arg(valueAt(b, at)));
    });
    EXPECT_TRUE(
        isClose(measure(methodNamed("combine").with("op", "swap-phase"), Job(first, {}), second, true).image,
                naiveDft(swapped, axes, 1), 1e-12));
  }
}

TEST_P(Combinations, RefuseOtherShapesAndDivisionByZero) {
  const Job job(noise({8, 11}, SampleType::Float32), {});
  EXPECT_THAT([&] { measure("combine", job, noise({11, 8}, SampleType::Float32)); },
              failsWith("8x11 and 11x8"));
  const Array zeros =
      tabulated({11}, SampleType::UInt8, [](const Indices& at) { return at[0] == 3 ? 0 : 1; });
  EXPECT_THAT([&] { measure(methodNamed("combine").with("op", "divide"), job, zeros); },
              failsWith("8 of the values"));
}

}  // namespace
}  // namespace fscope::testing
