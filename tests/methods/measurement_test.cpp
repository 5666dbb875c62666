#include <numbers>
#include <numeric>

#include "core/engine/line_profile.h"
#include "core/methods/base/measuring.h"
#include "core/recipe/presets.h"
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

/// A profile's columns.
struct Rows {
  explicit Rows(const Report& report)
      : position(std::get<std::vector<double>>(report.table->columns.front().cells)),
        psd(report.table->numbers("psd")),
        power(report.table->numbers("power")),
        count(report.table->counts("count")),
        unit(report.get<std::string>("unit")),
        nyquist(report.get<double>("nyquist")) {}

  std::vector<double> position, psd, power;
  std::vector<Index> count;
  std::string unit;
  double nyquist;
};

const Recipe unwindowed = Recipe().add(WindowStep{WindowKind::None});

TEST_P(Measurements, TwoWavesOfOneFrequencyMakeOnePeakOnNonSquarePixels) {
  Array data = sinusoids({400, 600}, {{{0, 60}, 3}, {{80, 0}, 3}});
  data.calibration = {{0.1, "mm"}, {0.05, "mm"}};
  const Rows profile(measure("profile", Job(data, unwindowed)));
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
      {{30}, {0}},    {{13, 30}, {0, 1}}, {{8, 7, 12}, {0, 1, 2}}, {{8, 3, 7}, {0, 2}},
      {{5, 17}, {1}}, {{12, 1}, {0, 1}},  {{301, 1}, {0, 1}},      {{203, 1, 1}, {0, 1, 2}}};
  for (const auto& each : cases) {
    for (const SampleType type : {SampleType::Float64, SampleType::Complex128}) {
      const Shape& shape = each.first;
      SCOPED_TRACE(formatShape(shape) + nameOf(type));
      Array data = noise(shape, type);
      for (int axis = 0; axis < data.rank(); ++axis) data.calibration[axis] = {0.31 + 0.13 * axis, "nm"};
      const Job job = forMeasuring(Job(data, Recipe().add(TransformStep{.axes = each.second})));
      const Rows profile(measure("profile", job));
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
  const std::vector<Peak> peaks = peaksOf(job, 5);
  ASSERT_EQ(peaks.size(), 1U);
  EXPECT_THAT(peaks[0].frequency.bin, ElementsAre(DoubleNear(30, 1e-4), DoubleNear(40, 1e-4)));
  EXPECT_NEAR(peaks[0].period(), 0.512, 1e-6);
  EXPECT_NEAR(peaks[0].frequency.angle, 143.13, 0.01);
  EXPECT_NEAR(peaks[0].amplitude, 2, 1e-4);
  EXPECT_DOUBLE_EQ(*job.spectrumCalibration()[1].spacing, 0.0390625);
  const Rows angular(measure(methodNamed("profile").with("angular", "yes"), Job(data, unwindowed)));
  EXPECT_NEAR(angular.power[143], 2, 1e-4);
  EXPECT_NEAR(*calibrateByPeak(job, peaks[0], 2.56, "A")[0].spacing, 0.25, 1e-6);
  EXPECT_NEAR(peaksOf(Job(output(data), {}), 1).at(0).period(), 0.512, 1e-6);
}

// A GPU takes large tiles in single precision by another loop than small ones.
TEST_P(Measurements, EveryTileOfAMapHasThePeriodOfTheWave) {
  const Array wave = sinusoids({128, 192}, {{{-18, 33}, 2}}, 0.1);
  const Array planes = measure(methodNamed("map").with("tile", "64"), Job(wave, {}), {}, true).image;
  ASSERT_EQ(planes.shape(), (Shape{3, 3, 5}));
  for (Index tile = 0; tile < 15; ++tile)
    EXPECT_NEAR(planes.at(tile).real(), 1 / std::hypot(18.0 / 128, 33.0 / 192), 0.01);
}

TEST_P(Measurements, StripesEveryEightRows) {
  Array data = sinusoids({256, 128}, {{{32, 0}, 1}}, 0.1);
  data.calibration = {{0.1, "nm"}, {0.05, "nm"}};
  const std::vector<Peak> peaks = peaksOf(Job(data, {}), 5);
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
    const std::vector<Peak> peaks = peaksOf(Job(sinusoids(shape, waves, 0.05), {}), 2);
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
  const std::vector<Peak> peaks = peaksOf(job, 5);
  EXPECT_TRUE(peaks.empty());
}

TEST_P(Measurements, UnevenLightingIsNoPeakAndASpotSparesTheMean) {
  const Array waves = sinusoids({131, 256}, {{{0, 32}, 5}, {{3, 0}, 4}}, 0.1);
  const Array lit = tabulated(waves.shape(), SampleType::Float32,
                              [&](const Indices& at) { return valueAt(waves, at) + 110.0 + at[1] / 6.0; });
  const Job job(lit, {});
  Recipe recipe;
  for (const Peak& peak : peaksOf(job, 5)) recipe.add(spotAt(peak, job));
  EXPECT_EQ(recipe.steps.size(), 2U);
  EXPECT_NEAR(output(output(lit, recipe)).at(0).real() / lit.size(), 110 + 127.5 / 6, 0.01);
}

TEST_P(Measurements, ACheckerboardIsAPeakAndALongNoisySignalHasNone) {
  const std::vector<Peak> peaks = peaksOf(Job(sinusoids({256, 128}, {{{128, 64}, 1}}, 0.1), {}), 5);
  ASSERT_EQ(peaks.size(), 1U);
  EXPECT_NEAR(peaks[0].period(), std::sqrt(2), 1e-3);
  EXPECT_NEAR(peaks[0].amplitude, 1, 0.01);
  if (isInSlabs()) return;
  EXPECT_TRUE(peaksOf(Job(noise({200'000}, SampleType::Float32), {}), 5).empty());
}

TEST_P(Measurements, TwoPeaksGiveTheLatticeAndTheirSpotsRemoveThem) {
  const Array data = sinusoids({256, 256}, {{{0, 32}, 3}, {{16 * std::sqrt(3), 16}, 2}});
  const Job job(data, {});
  const std::vector<Peak> peaks = peaksOf(job, 2);
  const Lattice lattice = latticeOf(peaks.at(0), peaks.at(1));
  EXPECT_NEAR(lattice.reciprocalAngle, 60, 0.01);
  EXPECT_NEAR(lattice.angle, 120, 0.01);
  EXPECT_NEAR(lattice.lengthA, 8 / std::sin(std::numbers::pi / 3), 1e-3);
  EXPECT_THAT([&] { latticeOf(peaks[0], peaks[0]); }, failsWith("one line"));
  EXPECT_LT(engine()
                .filterReport(Job(data, Recipe().add(spotAt(peaks[0], job)).add(spotAt(peaks[1], job))))
                .energyKept(),
            0.02);
}

TEST_P(Measurements, ALatticeHoldsItsSuperlatticeAndCountsWhatLiesOnNeither) {
  const std::vector<Peak> peaks = peaksOf(
      Job(sinusoids({256, 256},
                    {{{0, 60}, 5}, {{54, 18}, 4}, {{18, 26}, 1}, {{-41.3, 11.7}, 0.8}, {{9, 80}, 0.05}},
                    0.01),
          {}),
      5);
  ASSERT_EQ(peaks.size(), 5U);
  const ExplainingLattice found = latticeExplaining(peaks[0], peaks[1], peaks);
  EXPECT_EQ(found.cells, 3);
  EXPECT_EQ(found.unexplained, 1);
  const Lattice lattice = latticeOf(found.first, found.second);
  for (const int index : {0, 1, 2}) {
    for (const std::vector<double>& vector : {lattice.a, lattice.b}) {
      const std::vector<double>& cycles = peaks[index].frequency.cycles;
      EXPECT_NEAR(std::remainder(vector[0] * cycles[0] + vector[1] * cycles[1], 1), 0, 1e-3);
    }
  }
  EXPECT_EQ(latticeExplaining(peaks[0], peaks[1], {peaks[0], peaks[1]}).cells, 1);
}

TEST_P(Measurements, TheNoisePresetGivesTheVarianceTimesThePixelArea) {
  Array data = noise({5, 128, 131}, SampleType::Float32);
  data.calibration = {{5, "mm"}, {0.5, "mm"}, {0.5, "mm"}};
  const Rows profile(measure("profile", Job(data, noisePowerPreset(Job(data, {})))));
  EXPECT_NEAR(std::reduce(profile.power.begin(), profile.power.end()), 1.0 / 3, 0.01);
  EXPECT_NEAR(profile.psd[25], 0.25 / 3, 0.01);
}

TEST_P(Measurements, ALineProfileReadsTheBinsItCrosses) {
  const Table line =
      *lineProfile(engine(), Job(sinusoids({30, 30}, {{{3, 3}, 2}}), {}), {15, 15}, {21, 21}).table;
  EXPECT_NEAR(line.numbers("magnitude").at(3), 900, 1e-2);
  EXPECT_NEAR(line.numbers("magnitude").at(4), 0, 1e-2);
  EXPECT_NEAR(line.numbers("distance")[3], std::sqrt(2) / 10, 1e-12);
}

TEST_P(Measurements, TheRingsOfAGivenSpectrumAreDrawnWhereItsRegionLies) {
  Array framed = tabulated({140, 160}, SampleType::Float32, [](const Indices& at) {
    const double square = (std::pow(at[0] - 74, 2) + std::pow(at[1] - 94, 2)) / (256 * 256);
    return 1 + std::abs(std::sin(std::numbers::pi * 0.0197 * 5000 * square + 0.1));
  });
  framed.calibration = parseSpacing("2A,2A");
  const Job job(framed, Recipe().add(RegionStep{{{10, 138}, {30, 158}}}));
  const Report report = measure(methodNamed("ctf").with("spectrum", "yes"), job);
  // The first zero, where the sine's angle is a half turn.
  for (const auto& [y, x] : report.outlines.at(0).points) EXPECT_NEAR(std::hypot(y - 74, x - 94), 25.4, 1);
}

TEST_P(Measurements, WhatCannotBeMeasuredSaysSo) {
  const Job constant(tabulated({8, 8}, SampleType::UInt8, [](const Indices&) { return 7; }), {});
  EXPECT_THAT([&] { measure("profile", constant); }, failsWith("constant"));
  EXPECT_THAT([&] { peaksOf(constant, 1); }, failsWith("constant"));
  Array mixed = noise({8, 8}, SampleType::Float32);
  mixed.calibration = {{1, "s"}, {1, "nm"}};
  EXPECT_THAT([&] { measure("profile", Job(mixed, Recipe().add(TransformStep{.axes = {0, 1}}))); },
              failsWith("nm"));
}

TEST_P(Measurements, RingsHoldEveryBinWhereOneAxisSpansFarMoreOfThem) {
  Array data = noise({401, 3}, SampleType::Float64);
  data.calibration = {{1, "nm"}, {200, "nm"}};
  const Rows profile(measure("profile", Job(data, Recipe(unwindowed).add(DetrendStep{Trend::None}))));
  double meanSquare = 0;
  for (const double value : data.values<double>()) meanSquare += value * value / 1203;
  EXPECT_EQ(std::reduce(profile.count.begin(), profile.count.end()), 1203);
  EXPECT_NEAR(std::reduce(profile.power.begin(), profile.power.end()), meanSquare, 1e-12);
}

TEST_P(Measurements, SeveralRegionsAreAveragedByTheirTiles) {
  const Job job(noise({40, 61}, SampleType::Float64), Recipe().add(AverageStep{16}));
  const auto densityIn = [&](const char* regions) {
    return Rows(measure(methodNamed("profile").with("roi", regions), job)).psd;
  };
  const std::vector<double> one = densityIn("0:16,0:16"), three = densityIn("20:36,20:52");
  const std::vector<double> all = densityIn("0:16,0:16;20:36,20:52");
  for (std::size_t ring = 0; ring < all.size(); ++ring)
    EXPECT_NEAR(all[ring], (one[ring] + 3 * three[ring]) / 4, 1e-12);
  EXPECT_THAT([&] { measure(methodNamed("profile").with("roi", "0:16,0:16;0:16,0:17"), job.with({})); },
              failsWith("differ in size"));
}

TEST_P(Measurements, RemovingPeaksIsAStepThatFindsEachFilesOwn) {
  const Recipe recipe = Recipe().add(RemovePeaksStep{1});
  for (const double bin : {20.0, 33.0}) {
    const Array rest = sinusoids({67, 128}, {{{9, 5}, 1}});
    EXPECT_TRUE(isClose(output(sinusoids({67, 128}, {{{-7, bin}, 4}, {{9, 5}, 1}}), recipe), rest, 1e-5));
  }
  output(noise({67, 128}, SampleType::Float32), recipe);
  EXPECT_THAT(engine().takeNotices(), ElementsAre("only 0 peaks stand above the background"));
}

TEST_P(Measurements, ThePeaksOfASecondDomainAreNoSuperlattice) {
  const std::vector<Peak> peaks = peaksOf(Job(sinusoids({256, 256},
                                                        {{{0, 48}, 9},
                                                         {{48, 0}, 8},
                                                         {{48, 48}, 4},
                                                         {{42, 54}, 3},
                                                         {{-56, 40}, 2.5},
                                                         {{-41.3, 52.6}, 2},
                                                         {{3.4, 91.3}, 1.5},
                                                         {{100.7, 4.4}, 1}},
                                                        0.01),
                                              {}),
                                          8);
  const ExplainingLattice found = latticeExplaining(peaks[0], peaks[1], peaks);
  EXPECT_EQ(found.cells, 1);
  EXPECT_EQ(found.unexplained, 5);
  const auto at = [](double y, double x) {
    return Peak{{.bin = {y, x}, .cycles = {y / 160, x / 160}, .radius = std::hypot(y, x) / 160}, 1};
  };
  EXPECT_EQ(latticeExplaining(at(0, 16), at(16, 0), {at(2, 16), at(6, 16), at(10, 16)}).cells, 1)
      << "a streak";
  EXPECT_EQ(latticeExplaining(at(0, 64), at(64, 0), {at(8, 64), at(24, 64), at(40, 64)}).cells, 8);
}

}  // namespace
}  // namespace fscope::testing
