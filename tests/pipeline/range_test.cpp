// Data at the ends of what a precision holds.
#include <numeric>

#include "core/batch/output.h"
#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Ranges);

template <class Stored>
Array raisedBy(const Array& counts, SampleType type, Stored level) {
  Array raised(counts.shape(), type);
  for (Index index = 0; index < counts.size(); ++index)
    raised.values<Stored>()[index] = level + static_cast<Stored>(counts.at(index).real());
  return raised;
}

double varianceOf(const Report& profile) {
  const std::vector<double>& power = profile.table->numbers("power");
  return std::reduce(power.begin(), power.end());
}

TEST_P(Ranges, ALevelDoesNotChangeTheVarianceInAnyPrecision) {
  const Array counts = noise({23, 30}, SampleType::UInt8);
  const double variance = varianceOf(measure("profile", Job(counts, {})));
  for (const Array& data : {raisedBy<std::int32_t>(counts, SampleType::Int32, -2'000'000'000),
                            raisedBy<std::uint32_t>(counts, SampleType::UInt32, 16'000'000),
                            raisedBy<std::int64_t>(counts, SampleType::Int64, 1'700'000'000'000'000'000),
                            raisedBy<std::uint64_t>(counts, SampleType::UInt64, ~std::uint64_t{200}),
                            raisedBy<double>(counts, SampleType::Float64, 1e12)}) {
    for (const Recipe& recipe : {Recipe(), Recipe().add(TransformStep{.precision = Precision::Single})})
      EXPECT_NEAR(varianceOf(measure("profile", Job(data, recipe))), variance, 1e-5 * variance)
          << nameOf(data.type());
  }
}

TEST_P(Ranges, LargeIntegersAreFilteredInAPrecisionThatHoldsThem) {
  const Array counts = noise({23, 30}, SampleType::Int32);
  const Array raised = raisedBy<std::int32_t>(counts, SampleType::Int32, 1'000'000'000);
  const Recipe highPass = Recipe().add(RingStep{{}, 6});
  EXPECT_EQ(output(counts, highPass).type(), SampleType::Float32);
  EXPECT_TRUE(isClose(output(raised, highPass), output(counts, highPass), 2e-6));
  EXPECT_FALSE(precisionNotice(Job(raised, highPass)));
  EXPECT_THAT(
      precisionNotice(Job(raised, Recipe(highPass).add(TransformStep{.precision = Precision::Single})))
          .value_or(""),
      ::testing::HasSubstr("--precision double"));
}

TEST_P(Ranges, WhatOverflowsIsRefusedWhereverItWouldShow) {
  Array heights = noise({32, 30}, SampleType::Float32);
  // Far from any sparse sample of the values.
  std::fill_n(&heights.values<float>()[497], 3, -3.4e38F);
  const Job filter(heights, Recipe().add(RingStep{4}));
  const auto refusal = failsWith("overflows single precision");
  EXPECT_THAT([&] { engine().output(filter); }, refusal);
  EXPECT_THAT([&] { engine().filterReport(filter); }, refusal);
  EXPECT_THAT([&] { engine().picture(filter, {Layer::Spectrum, 0, 1, {0, 32}, {0, 30}, {}, 8, 8}); },
              refusal);
  for (const char* method : {"profile", "peaks", "correlate", "verify"})
    EXPECT_THAT([&] { measure(method, filter, {}, true); }, refusal) << method;
  EXPECT_TRUE(isClose(output(heights, Recipe().add(TransformStep{.precision = Precision::Double})),
                      naiveDft(heights, {0, 1})));
}

TEST_P(Ranges, AFilterMayAmplifyUntilItOverflows) {
  Array data = noise({30, 41}, SampleType::Float32);
  data.calibration = Calibration(2, {.spacing = 1, .unit = "A"});
  // The corner's gain is exp(-factor / 8).
  const auto sharpened = [&](double factor) {
    return output(data, Recipe().add(TransformStep{.edges = Edges::Wrap}).add(BFactorStep{factor}));
  };
  for (const double factor : {-30, -400, -600}) EXPECT_EQ(sharpened(factor).bounds().nonFinite, 0);
  for (const double factor : {-720, -2000})
    EXPECT_THAT([&] { sharpened(factor); }, failsWith("amplifies some frequencies beyond single"));
}

TEST_P(Ranges, APowerThatLeavesSinglePrecisionIsRefusedThoughItsSpectrumFits) {
  const Array data = noise({13, 8}, SampleType::Float32);
  for (const double factor : {1e22, 1e-27}) {
    const Array extreme = scaled(data, factor).converted(SampleType::Float32);
    EXPECT_TRUE(isClose(output(extreme), naiveDft(extreme, {0, 1})));
    for (const Part part : {Part::Power, Part::Psd})
      EXPECT_THAT([&] { output(extreme, withPart({}, part)); }, failsWith("--precision double")) << factor;
  }
}

TEST_P(Ranges, APictureOfExtremeValuesIsThatOfOrdinaryOnesScaled) {
  const Array data = noise({32, 30}, SampleType::Float64);
  for (const Layer layer : {Layer::Image, Layer::Spectrum, Layer::Result}) {
    const PictureRequest request{layer, 0, 1, {0, 32}, {0, 30}, {}, 8, 8};
    const Recipe recipe = Recipe().add(RingStep{4});
    const Picture ordinary = engine().picture(Job(data, recipe), request);
    EXPECT_EQ(ordinary.scale, 1);
    for (const auto& [factor, type] :
         {std::pair(1e40, SampleType::Float64), std::pair(1e-50, SampleType::Float64),
          std::pair(1e25, SampleType::Float32), std::pair(1e-28, SampleType::Float32)}) {
      const Picture extreme = engine().picture(Job(scaled(data, factor).converted(type), recipe), request);
      for (std::size_t cell = 0; cell < ordinary.cells.size(); ++cell)
        ASSERT_NEAR(extreme.cells[cell].value * extreme.scale / factor, ordinary.cells[cell].value, 1e-4)
            << factor;
    }
  }
}

TEST(Conversions, MakeNoValueInfinite) {
  EXPECT_THAT([] { inPrecision(scaled(noise({5}, SampleType::Float64), 1e40), Precision::Single); },
              failsWith("overflows"));
}

}  // namespace
}  // namespace fscope::testing
