#include <numbers>
#include <numeric>

#include "core/analysis/peaks.h"
#include "core/analysis/presets.h"
#include "core/analysis/profile.h"
#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;

TEST_ON_EVERY_DEVICE(Measurements);

struct Sinusoid {
  std::vector<double> bin;
  double amplitude;
};

Array sinusoids(const Shape& shape, const std::vector<Sinusoid>& waves, double noiseLevel = 0) {
  const Array speckle = noise(shape, SampleType::Float64);
  return tabulated(shape, SampleType::Float32, [&](const Indices& at) {
    double value = noiseLevel * valueAt(speckle, at).real();
    for (const Sinusoid& wave : waves) {
      double turns = 0;
      for (std::size_t axis = 0; axis < shape.size(); ++axis)
        turns += wave.bin[axis] * at[axis] / shape[axis];
      value += wave.amplitude * std::cos(2 * std::numbers::pi * turns);
    }
    return value;
  });
}

const Recipe unwindowed = Recipe().add(WindowStep{WindowKind::None});

TEST_P(Measurements, TwoWavesOfOneFrequencyMakeOnePeakOnNonSquarePixels) {
  Array data = sinusoids({400, 600}, {{{0, 60}, 3}, {{80, 0}, 3}});
  data.calibration = {{0.1, "mm"}, {0.05, "mm"}};
  const Profile profile = radialProfile(engine(), Job(data, unwindowed));
  const auto peak = std::ranges::max_element(profile.power) - profile.power.begin();
  EXPECT_EQ(profile.unit, "mm");
  EXPECT_NEAR(profile.position[peak], 2.0, 1e-12);
  EXPECT_NEAR(profile.power[peak], 9.0, 1e-4);
  EXPECT_NEAR(std::reduce(profile.power.begin(), profile.power.end()), 9.0, 1e-4);
  EXPECT_EQ(std::reduce(profile.count.begin(), profile.count.end()), 400 * 600);
  EXPECT_EQ(profile.nyquist, 5);
}

TEST_P(Measurements, RingsEqualBinningTheDensity) {
  const std::vector<std::pair<Shape, std::vector<int>>> cases{
      {{30}, {0}},         {{13, 30}, {0, 1}}, {{8, 7, 12}, {0, 1, 2}},
      {{8, 3, 7}, {0, 2}}, {{5, 17}, {1}},     {{12, 1}, {0, 1}}};
  for (const auto& each : cases) {
    for (const SampleType type : {SampleType::Float64, SampleType::Complex128}) {
      const Shape& shape = each.first;
      SCOPED_TRACE(formatShape(shape) + nameOf(type));
      Array data = noise(shape, type);
      for (int axis = 0; axis < data.rank(); ++axis) data.calibration[axis] = {0.31 + 0.13 * axis, "nm"};
      const Job job = forMeasuring(Job(data, Recipe().add(TransformStep{.axes = each.second})));
      const Profile profile = radialProfile(engine(), job);
      const Array density = output(data, withPart(job.recipe(), Part::Psd));
      std::vector<double> sums(profile.psd.size()), counts(sums.size());
      forEachIndex(shape, [&](const Indices& at, Index flat) {
        double radius = 0;
        for (const int axis : each.second)
          radius = std::hypot(radius, std::min(at[axis], shape[axis] - at[axis]) /
                                          (shape[axis] * *data.calibration[axis].spacing));
        sums.at(std::lround(radius / profile.position[1])) += density.at(flat).real();
        counts.at(std::lround(radius / profile.position[1])) += 1;
      });
      for (std::size_t ring = 0; ring < sums.size(); ++ring) {
        EXPECT_EQ(profile.count[ring] * data.size() / job.transform().transformSize(), counts[ring]);
        EXPECT_NEAR(profile.psd[ring], sums[ring] / counts[ring], 1e-12);
      }
    }
  }
}

TEST_P(Measurements, PeriodAndAngleOfAPeak) {
  Array data = sinusoids({512, 512}, {{{30, 40}, 2}});
  data.calibration = {{0.05, "nm"}, {0.05, "nm"}};
  const Job job(data, {});
  const std::vector<Peak> peaks = findPeaks(engine(), job, 5);
  ASSERT_EQ(peaks.size(), 1U);
  EXPECT_THAT(peaks[0].frequency.bin, ElementsAre(DoubleNear(30, 1e-4), DoubleNear(40, 1e-4)));
  EXPECT_NEAR(peaks[0].period(), 0.512, 1e-6);
  EXPECT_NEAR(peaks[0].frequency.angle, 143.13, 0.01);
  EXPECT_NEAR(peaks[0].amplitude, 2, 1e-4);
  EXPECT_DOUBLE_EQ(*job.spectrumCalibration()[1].spacing, 0.0390625);
  const Profile angular = angularProfile(engine(), Job(data, unwindowed));
  EXPECT_NEAR(angular.power[143], 2, 1e-4);
  EXPECT_NEAR(*calibrateByPeak(job, peaks[0], 2.56, "A")[0].spacing, 0.25, 1e-6);
  EXPECT_NEAR(findPeaks(engine(), Job(output(data), {}), 1).at(0).period(), 0.512, 1e-6);
}

TEST_P(Measurements, StripesEveryEightRows) {
  Array data = sinusoids({256, 128}, {{{32, 0}, 1}}, 0.1);
  data.calibration = {{0.1, "nm"}, {0.05, "nm"}};
  const std::vector<Peak> peaks = findPeaks(engine(), Job(data, {}), 5);
  ASSERT_EQ(peaks.size(), 1U);
  EXPECT_NEAR(peaks[0].period(), 0.8, 1e-3);
  EXPECT_NEAR(peaks[0].frequency.angle, 90, 0.1);
}

TEST_P(Measurements, PeaksAreRefinedBetweenBinsInAnyRank) {
  const std::vector<std::pair<Shape, std::vector<Sinusoid>>> cases{
      {{256}, {{{40.3}, 5}, {{90.5}, 2}}},
      {{131, 256}, {{{-20.3, 41.5}, 5}, {{33.1, 7.8}, 2}}},
      {{30, 67, 30}, {{{7.4, -20.3, 9.5}, 5}, {{-9.2, 3.1, 7.8}, 2}}}};
  for (const auto& [shape, waves] : cases) {
    const std::vector<Peak> peaks = findPeaks(engine(), Job(sinusoids(shape, waves, 0.05), {}), 2);
    ASSERT_EQ(peaks.size(), 2U);
    for (const int index : {0, 1}) {
      EXPECT_THAT(peaks[index].frequency.bin, ::testing::Pointwise(DoubleNear(0.02), waves[index].bin));
      EXPECT_NEAR(peaks[index].amplitude, waves[index].amplitude, 0.02);
    }
  }
}

TEST_P(Measurements, NoiseABrightCentreAndEdgesAreNoPeaks) {
  const Array speckle = noise({256, 256}, SampleType::Float64);
  const Array scene = tabulated({256, 256}, SampleType::Float32, [&](const Indices& at) {
    return valueAt(speckle, at) + 0.5 * at[1] + (at[0] > 100 ? 50.0 : 0.0) +
           200 * std::exp(-std::hypot(at[0] - 90, at[1] - 140) / 20);
  });
  const Job job(scene, {});
  const std::vector<Peak> peaks = findPeaks(engine(), job, 5);
  EXPECT_TRUE(peaks.empty()) << toText(toTable(peaks, job));
}

TEST_P(Measurements, UnevenLightingIsNoPeakAndASpotSparesTheMean) {
  const Array waves = sinusoids({131, 256}, {{{0, 32}, 5}, {{3, 0}, 4}}, 0.1);
  const Array lit = tabulated(waves.shape(), SampleType::Float32,
                              [&](const Indices& at) { return valueAt(waves, at) + 110.0 + at[1] / 6.0; });
  const Job job(lit, {});
  Recipe recipe;
  for (const Peak& peak : findPeaks(engine(), job, 5)) recipe.add(spotAt(peak, job));
  EXPECT_EQ(recipe.steps.size(), 2U);
  EXPECT_NEAR(output(output(lit, recipe)).at(0).real() / lit.size(), 110 + 127.5 / 6, 0.01);
}

TEST_P(Measurements, ACheckerboardIsAPeakAndALongNoisySignalHasNone) {
  const std::vector<Peak> peaks =
      findPeaks(engine(), Job(sinusoids({256, 128}, {{{128, 64}, 1}}, 0.1), {}), 5);
  ASSERT_EQ(peaks.size(), 1U);
  EXPECT_NEAR(peaks[0].period(), std::sqrt(2), 1e-3);
  EXPECT_NEAR(peaks[0].amplitude, 1, 0.01);
  if (GetParam().ends_with("slabs")) return;
  EXPECT_TRUE(findPeaks(engine(), Job(noise({200'000}, SampleType::Float32), {}), 5).empty());
}

TEST_P(Measurements, TwoPeaksGiveTheLatticeAndTheirSpotsRemoveThem) {
  const Array data = sinusoids({256, 256}, {{{0, 32}, 3}, {{16 * std::sqrt(3), 16}, 2}});
  const Job job(data, {});
  const std::vector<Peak> peaks = findPeaks(engine(), job, 2);
  const Lattice lattice = latticeOf(peaks.at(0), peaks.at(1));
  EXPECT_NEAR(lattice.reciprocalAngle, 60, 0.01);
  EXPECT_NEAR(lattice.angle, 120, 0.01);
  EXPECT_NEAR(lattice.lengthA, 8 / std::sin(std::numbers::pi / 3), 1e-3);
  EXPECT_THAT([&] { latticeOf(peaks[0], peaks[0]); }, failsWith("one line"));
  EXPECT_LT(engine()
                .filterReport(Job(data, Recipe().add(spotAt(peaks[0], job)).add(spotAt(peaks[1], job))))
                .energyKept,
            0.02);
}

TEST_P(Measurements, TheNoisePresetGivesTheVarianceTimesThePixelArea) {
  Array data = noise({5, 128, 131}, SampleType::Float32);
  data.calibration = {{5, "mm"}, {0.5, "mm"}, {0.5, "mm"}};
  const Profile profile = radialProfile(engine(), Job(data, noisePowerPreset(Job(data, {}))));
  EXPECT_NEAR(std::reduce(profile.power.begin(), profile.power.end()), 1.0 / 3, 0.01);
  EXPECT_NEAR(profile.psd[25], 0.25 / 3, 0.01);
}

TEST_P(Measurements, ALineProfileReadsTheBinsItCrosses) {
  const LineProfile line =
      lineProfile(engine(), Job(sinusoids({30, 30}, {{{3, 3}, 2}}), {}), {15, 15}, {21, 21});
  EXPECT_NEAR(line.magnitude.at(3), 900, 1e-2);
  EXPECT_NEAR(line.magnitude.at(4), 0, 1e-2);
  EXPECT_NEAR(line.distance[3], std::sqrt(2) / 10, 1e-12);
}

TEST_P(Measurements, WhatCannotBeMeasuredSaysSo) {
  const Job constant(tabulated({8, 8}, SampleType::UInt8, [](const Indices&) { return 7; }), {});
  EXPECT_THAT([&] { radialProfile(engine(), constant); }, failsWith("constant"));
  EXPECT_THAT([&] { findPeaks(engine(), constant, 1); }, failsWith("constant"));
  Array mixed = noise({8, 8}, SampleType::Float32);
  mixed.calibration = {{1, "s"}, {1, "nm"}};
  EXPECT_THAT([&] { radialProfile(engine(), Job(mixed, Recipe().add(TransformStep{.axes = {0, 1}}))); },
              failsWith("nm"));
}

TEST(Tables, TextStaysTextInASpreadsheet) {
  EXPECT_EQ(toCsv({{"=cmd()", "a,\"b\""}, {{-1.5, "@x"}, {std::nan(""), "plain"}}}),
            "'=cmd(),\"a,\"\"b\"\"\"\r\n-1.5,'@x\r\n,plain\r\n");
}

}  // namespace
}  // namespace fscope::testing
