#pragma once

#include <gmock/gmock.h>

#include "tests/support/fake_gpu.h"
#include "tests/support/reference.h"

namespace fscope::testing {

/// Runs a test on the CPU, on the fake GPU and on a real one, and on those two also in slabs.
class OnEveryDevice : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    EngineOptions options = GetParam().starts_with("fake") ? FakeGpu::make()->options() : EngineOptions{};
    if (GetParam().starts_with("cuda")) {
      if (const std::string why = Engine().devices().whyNoGpu; !why.empty()) GTEST_SKIP() << why;
    }
    options.device = GetParam() == "cpu" ? "cpu" : "cuda";
    // Below the smallest exchange buffer, so that nothing fits in one piece.
    options.memoryLimit = GetParam().ends_with("slabs") ? 130'000 : 0;
    engine_.emplace(options);
  }

  Engine& engine() { return *engine_; }
  Array output(const Array& data, const Recipe& recipe = {}) { return engine().output(Job(data, recipe)); }

  Report measure(const Method& method, const Job& job, const Array& other = {}, bool wantsImage = false) {
    return engine().measure(method, {job, {other}, wantsImage});
  }
  Report measure(std::string_view name, const Job& job, const Array& other = {}, bool wantsImage = false) {
    return measure(methodNamed(name), job, other, wantsImage);
  }
  std::vector<Peak> peaksOf(const Job& job, int count) {
    return peaksIn(measure(methodNamed("peaks").with("count", std::to_string(count)), job));
  }

  bool isInSlabs() const { return GetParam().ends_with("slabs"); }

 private:
  std::optional<Engine> engine_;
};

/// Matches a callable that throws an Error with these words.
inline auto failsWith(const std::string& words) {
  return ::testing::ThrowsMessage<Error>(::testing::HasSubstr(words));
}

inline Recipe withPart(Recipe recipe, Part part) {
  recipe.output.part = part;
  return recipe;
}

}  // namespace fscope::testing

#define TEST_ON_EVERY_DEVICE(Suite)                                                                         \
  struct Suite : fscope::testing::OnEveryDevice {};                                                         \
  INSTANTIATE_TEST_SUITE_P(On, Suite, ::testing::Values("cpu", "fake", "fake_slabs", "cuda", "cuda_slabs"), \
                           [](const auto& each) { return each.param; })
