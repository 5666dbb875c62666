#include <numbers>

#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

// A power of two, an odd length with small factors, twice a large prime, and a prime.
constexpr Index longLengths[] = {1 << 20, 531441, 2 * 524309, 524309};

/// One bin of one line's DFT, by its definition.
Number directBin(const Array& data, Index first, Index step, Index length, Index bin) {
  Number sum;
  for (Index at = 0; at < length; ++at)
    sum += data.at(first + at * step) *
           std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(at * bin % length) /
                               static_cast<double>(length));
  return sum;
}

TEST(LongLines, EqualTheDefinitionAndComeBack) {
  Engine engine({.device = "cpu"});
  for (const Index length : longLengths) {
    for (const SampleType type : {SampleType::Float32, SampleType::Complex128}) {
      SCOPED_TRACE(fmt::format("{} {}", length, nameOf(type)));
      const Job job(noise({length}, type), {});
      const Array spectrum = engine.output(job);
      const double slack = (isDouble(type) ? 1e-12 : 4e-6) * std::sqrt(static_cast<double>(length));
      for (const Index bin : {Index{12345}, length - 77})
        EXPECT_LT(std::abs(spectrum.at(bin) - directBin(job.data(), 0, 1, length, bin)), slack);
      EXPECT_NO_THROW(engine.measure(methodNamed("verify"), {job}));
    }
  }
}

TEST(LongLines, MayBeColumnsOrSeveralRows) {
  constexpr Index length = 531441;
  Engine engine({.device = "cpu"});
  const Array columns = noise({length, 2}, SampleType::Float64);
  const Number both = directBin(columns, 0, 2, length, 999) - directBin(columns, 1, 2, length, 999);
  EXPECT_LT(std::abs(engine.output(Job(columns, {})).at(2 * 999 + 1) - both), 1e-9);
  const Array rows = columns.reshaped({2, length});
  const Array each = engine.output(Job(rows, Recipe().add(TransformStep{.axes = {1}})));
  EXPECT_LT(std::abs(each.at(length + 999) - directBin(rows, length, 1, length, 999)), 1e-9);
}

}  // namespace
}  // namespace fscope::testing
