#include <numbers>

#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Comparisons);

/// A crop of a smooth scene that repeats every `period` samples, moved by `shift`, with noise of its own.
Array sceneCrop(const Shape& shape, Index period, const std::vector<double>& shift, double noiseLevel,
                unsigned seed) {
  const Shape whole(shape.size(), period);
  const Array weights = noise(whole, SampleType::Complex128, 99);
  const Array waves = tabulated(whole, SampleType::Complex128, [&](const Indices& at) {
    double radius = 0, turns = 0;
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      const double frequency = std::remainder(static_cast<double>(at[axis]) / period, 1);
      radius = std::hypot(radius, frequency);
      turns -= frequency * shift[axis];
    }
    return valueAt(weights, at) *
           std::polar(std::exp(-std::pow(radius / 0.12, 2)) / (0.01 + radius), 2 * std::numbers::pi * turns);
  });
  const Array scene =
      Engine({.device = "cpu"})
          .output(Job(waves, Recipe().add(TransformStep{.norm = Norm::Ortho}).add(InverseStep{})));
  const Array speckle = noise(shape, SampleType::Float64, seed);
  return tabulated(shape, SampleType::Float32,
                   [&](const Indices& at) { return valueAt(scene, at) + noiseLevel * valueAt(speckle, at); });
}

std::vector<double> shiftIn(const Report& report) { return report.get<std::vector<double>>("shift"); }

// A GPU takes long rows in single precision by another loop than short ones.
TEST_P(Comparisons, TheLargestErrorIsPlacedAnywhereInALongRow) {
  const Array right = noise({3, 1100}, SampleType::Float32);
  for (Index column = 0; column < 1100; column += 31) {
    Array wrong = right.converted(SampleType::Float64).converted(SampleType::Float32);
    wrong.values<float>()[1100 + column] += 1;
    wrong.values<float>()[1100 + 1099] += 0.5;
    EXPECT_EQ(measure("compare", Job(right, {}), wrong).get<Shape>("worst_index"), (Shape{1, column}));
  }
}

TEST_P(Comparisons, ShellCorrelationEqualsItsDefinition) {
  const Shape shape{8, 7, 12};
  const Array a = noise(shape, SampleType::Float64, 1), b = noise(shape, SampleType::UInt8, 2);
  const Array first = naiveDft(a, {0, 1, 2}), second = naiveDft(b, {0, 1, 2});
  std::vector<std::array<double, 4>> sums(10);
  forEachIndex(shape, [&](const Indices& at, Index flat) {
    const auto along = [&](int axis) {
      return 7.0 * std::min(at[axis], shape[axis] - at[axis]) / shape[axis];
    };
    auto& ring = sums[std::lround(std::hypot(along(0), along(1), along(2)) + 1e-9)];
    ring = {ring[0] + (first.at(flat) * std::conj(second.at(flat))).real(),
            ring[1] + std::norm(first.at(flat)), ring[2] + std::norm(second.at(flat)), ring[3] + 1};
  });
  const Table curve = *measure("fsc", Job(a, {}), b).table;
  ASSERT_EQ(curve.rows(), 4);
  for (int ring = 0; ring < 4; ++ring) {
    EXPECT_NEAR(curve.numbers("correlation")[ring], sums[ring][0] / std::sqrt(sums[ring][1] * sums[ring][2]),
                1e-12);
    EXPECT_EQ(curve.counts("count")[ring], sums[ring][3]);
    const double root = std::sqrt(sums[ring][3]);
    EXPECT_NEAR(curve.numbers("half_bit")[ring], (0.2071 * root + 1.9102) / (1.2071 * root + 0.9102), 1e-12);
  }
  const Report same = measure("fsc", Job(a, {}), a);
  for (const char* key : {"resolution/0.143", "resolution/0.5", "resolution/half-bit"})
    EXPECT_EQ(same.find(key)->text(), "-");
}

TEST_P(Comparisons, TheResolutionDoesNotDependOnTheCrop) {
  // Signal and noise have equal power where exp(-(f / 0.12)²) / (0.01 + f) is the noise level: at f = 0.2.
  const double level = std::exp(-std::pow(0.2 / 0.12, 2)) / 0.21;
  const Array a = sceneCrop({300, 300}, 512, {0, 0}, level, 1),
              b = sceneCrop({300, 300}, 512, {0, 0}, level, 2);
  for (const Index side : {256, 257, 300}) {
    const Recipe recipe = Recipe().add(RegionStep{{{0, side}, {0, side}}});
    EXPECT_NEAR(measure("fsc", Job(a, recipe), b).get<double>("resolution/0.5"), 5, 0.15) << side;
  }
}

TEST_P(Comparisons, TheShiftOfCropsIsFoundBelowOneSample) {
  const std::vector<std::pair<Shape, std::vector<double>>> cases{
      {{256, 131}, {5, 3}}, {{256, 131}, {-7.37, 2.62}}, {{256}, {4.45}}};
  for (const auto& [shape, shift] : cases) {
    const Array a = sceneCrop(shape, 512, std::vector(shape.size(), 0.0), 0.01, 1);
    const Array b = sceneCrop(shape, 512, shift, 0.01, 2);
    EXPECT_THAT(shiftIn(measure("correlate", Job(a, {}), b)),
                ::testing::Pointwise(::testing::DoubleNear(0.15), shift));
  }
}

TEST_P(Comparisons, TheWindowDoesNotDrawAShiftTowardsZero) {
  const Shape shape{17, 13, 31};
  const Array a = sceneCrop(shape, 32, {0, 0, 0}, 0.01, 1),
              b = sceneCrop(shape, 32, {1.3, -2.5, 0.8}, 0.01, 2);
  EXPECT_THAT(shiftIn(measure("correlate", Job(a, {}), b)),
              ::testing::Pointwise(::testing::DoubleNear(0.12), {1.3, -2.5, 0.8}));
}

TEST_P(Comparisons, ASmallShiftIsThePeakOfItsDefinitionToAHundredth) {
  const Shape shape{31, 27, 32};
  const Array a = sceneCrop(shape, 32, {0, 0, 0}, 0.01, 1),
              b = sceneCrop(shape, 32, {0.07, -0.06, 0.09}, 0.01, 2);
  const Recipe windowed = Recipe().add(DetrendStep{}).add(WindowStep{});
  const Array first = output(a, windowed), second = output(b, windowed);
  const auto heightAt = [&](const std::vector<double>& shift) {
    double height = 0;
    forEachIndex(shape, [&](const Indices& at, Index flat) {
      const Number cross = second.at(flat) * std::conj(first.at(flat));
      double turns = 0;
      for (const int axis : {0, 1, 2})
        turns += shift[axis] * std::remainder(static_cast<double>(at[axis]) / shape[axis], 1);
      height += std::sqrt(std::abs(cross)) * std::cos(std::arg(cross) + 2 * std::numbers::pi * turns);
    });
    return height;
  };
  const std::vector<double> found = shiftIn(measure("correlate", Job(a, {}), b));
  for (int neighbour = 0; neighbour < 6; ++neighbour) {
    std::vector<double> other = found;
    other[neighbour / 2] += neighbour % 2 == 0 ? 0.015 : -0.015;
    EXPECT_GT(heightAt(found), heightAt(other));
  }
}

TEST_P(Comparisons, TheCorrelationIsCentredAndNormalised) {
  for (const SampleType type : {SampleType::Float64, SampleType::Complex128}) {
    const Array a = noise({13, 8}, type);
    const Array b = tabulated({13, 8}, type, [&](const Indices& at) {
      return 5.0 + 2.0 * valueAt(a, {(at[0] + 11) % 13, (at[1] + 1) % 8});
    });
    EXPECT_NEAR(std::abs(valueAt(measure("correlate", Job(a, {}), a, true).image, {6, 4}) - 1.0), 0, 1e-12);
    EXPECT_NEAR(std::abs(valueAt(measure("correlate", Job(a, {}), b, true).image, {8, 3}) - 1.0), 0, 1e-12);
  }
}

TEST_P(Comparisons, ArraysThatDoNotMatchAreRefused) {
  const Job job(noise({8, 8}, SampleType::Float32), {});
  Array other = noise({8, 8}, SampleType::Float32, 2);
  other.calibration = {{1, "nm"}, {1, "nm"}};
  EXPECT_THAT([&] { measure("fsc", job, other); }, failsWith("spacings differ"));
  EXPECT_THAT([&] { measure("correlate", job, noise({8, 9}, SampleType::Float32)); },
              failsWith("shapes differ"));
  const Array constant = tabulated({8, 8}, SampleType::Float32, [](const Indices&) { return 1; });
  EXPECT_THAT([&] { measure("correlate", job, constant); }, failsWith("constant"));
}

}  // namespace
}  // namespace fscope::testing
