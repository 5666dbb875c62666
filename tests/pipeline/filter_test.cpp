#include <algorithm>
#include <numbers>

#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Filters);

using Wave = std::vector<double>;

double insideOf(double distance, double cutoff, double soft = 2) {
  if (soft == 0) return distance <= cutoff ? 1 : 0;
  return 0.5 + 0.5 * std::cos(std::numbers::pi * std::clamp((distance - cutoff) / soft + 0.5, 0.0, 1.0));
}

/// Over all axes, with a gain that depends on the signed bins.
Array naiveFilter(const Array& data, const std::function<double(const Wave&)>& gainAt) {
  std::vector<int> axes(data.rank());
  for (int axis = 0; axis < data.rank(); ++axis) axes[axis] = axis;
  const Array spectrum = naiveDft(data, axes);
  return naiveDft(tabulated(data.shape(), SampleType::Complex128,
                            [&](const Indices& at) {
                              Wave wave;
                              for (const int axis : axes)
                                wave.push_back(2 * at[axis] < data.shape()[axis]
                                                   ? at[axis]
                                                   : at[axis] - data.shape()[axis]);
                              return valueAt(spectrum, at) * gainAt(wave) / static_cast<double>(data.size());
                            }),
                  axes, 1);
}

TEST_P(Filters, ASpotTakesItsMirrorOnlyFromRealData) {
  const Recipe recipe = Recipe().add(SpotStep{{4, -6.5}, "bin", 2.5});
  const auto outside = [](const Wave& k, double sign) {
    return 1 - insideOf(std::hypot(k[0] - sign * 4, k[1] + sign * 6.5), 2.5);
  };
  const Array real = noise({31, 30}, SampleType::Float32);
  const Array result = output(real, recipe);
  EXPECT_EQ(result.type(), SampleType::Float32);
  EXPECT_TRUE(
      isClose(result, naiveFilter(real, [&](const Wave& k) { return outside(k, 1) * outside(k, -1); })));
  const Array complex = noise({31, 30}, SampleType::Complex128);
  EXPECT_TRUE(
      isClose(output(complex, recipe), naiveFilter(complex, [&](const Wave& k) { return outside(k, 1); })));
}

TEST_P(Filters, ABandIsRoundInPhysicalUnits) {
  Array data = noise({12, 17, 30}, SampleType::Float64);
  data.calibration = {{0.3, "nm"}, {1, "A"}, {0.05, "nm"}};
  for (const double soft : {0.0, 2.0}) {
    const Recipe recipe = Recipe().add(RingStep{2.1, 7.3, "A", {true, soft}});
    EXPECT_TRUE(isClose(output(data, recipe), naiveFilter(data, [&](const Wave& k) {
                          const double inWidestBins = 15 * std::hypot(k[0] / 36, k[1] / 17, k[2] / 15);
                          return insideOf(inWidestBins, 15 / 2.1, soft) *
                                 (1 - insideOf(inWidestBins, 15 / 7.3, soft));
                        })));
  }
  EXPECT_THAT([&] { output(noise({8, 8}, SampleType::Float32), Recipe().add(RingStep{2, {}, "nm"})); },
              failsWith("--spacing"));
}

TEST_P(Filters, AWedgeRemovesADirectionAndKeepsTheMean) {
  const Array data = noise({31, 17}, SampleType::UInt8);
  EXPECT_TRUE(
      isClose(output(data, Recipe().add(WedgeStep{30, 21, {false, 0}})), naiveFilter(data, [](const Wave& k) {
                const double angle = std::atan2(-k[0] / 31, k[1] / 17) * 180 / std::numbers::pi;
                return k == Wave{0, 0} || std::abs(std::remainder(angle - 30, 180)) > 10.5;
              })));
}

TEST_P(Filters, ALatticeKeepsEveryWholeCombination) {
  const Array data = noise({31, 31}, SampleType::Float64);
  EXPECT_TRUE(isClose(output(data, Recipe().add(LatticeStep{{{6, 1}, {-2, 7}}, "bin", 1.2, {true, 0}})),
                      naiveFilter(data, [](const Wave& k) {
                        bool isNear = false;
                        forEachIndex({11, 11}, [&](const Indices& at, Index) {
                          const double m = at[0] - 5.0, n = at[1] - 5.0;
                          isNear = isNear || std::hypot(k[0] - 6 * m + 2 * n, k[1] - m - 7 * n) <= 1.2;
                        });
                        return isNear;
                      })));
  EXPECT_THAT([&] { output(data, Recipe().add(LatticeStep{{{6, 1}, {12, 2}}})); },
              failsWith("along each other"));
}

TEST_P(Filters, ALatticeIsTheSameInAnyBasisAlsoWhereItsSpotsMeet) {
  const Array data = noise({31, 33}, SampleType::Float64);
  for (const double radius : {1.2, 3.9}) {
    for (const bool keep : {true, false}) {
      const Array expected = naiveFilter(data, [&](const Wave& k) {
        double nearest = 1e9;
        forEachIndex({15, 15}, [&](const Indices& at, Index) {
          const double m = at[0] - 7.0, n = at[1] - 7.0;
          if (keep || m != 0 || n != 0)
            nearest = std::min(nearest, std::hypot(k[0] - 6 * m + 2 * n, k[1] - m - 7 * n));
        });
        return k == Wave{0, 0} ? 1 : keep ? insideOf(nearest, radius) : 1 - insideOf(nearest, radius);
      });
      for (const auto& vectors :
           std::vector<std::vector<Wave>>{{{6, 1}, {-2, 7}}, {{16, 10}, {22, 11}}, {{-2, 7}, {-8, 50}}})
        EXPECT_TRUE(isClose(output(data, Recipe().add(LatticeStep{vectors, "bin", radius, {keep, 2}})),
                            expected, 1e-12));
    }
  }
}

TEST_P(Filters, ALatticeOfThreeVectorsIsTheSameInAnyBasis) {
  const Array data = noise({13, 15, 17}, SampleType::Float64);
  const auto filtered = [&](const std::vector<Wave>& vectors) {
    return output(data, Recipe().add(LatticeStep{vectors, "bin", 2.2}));
  };
  EXPECT_TRUE(isClose(filtered({{4, 4, 0}, {8, 12, 4}, {16, 20, 12}}),
                      filtered({{4, 4, 0}, {0, 4, 4}, {4, 0, 4}}), 1e-12));
}

TEST_P(Filters, PaddingIsFilledWithMirrorImagesSoTheBordersKeepTheirLevel) {
  const Array data = noise({7, 5}, SampleType::Float64);
  // Each half of the padding mirrors the border that it touches, as often as it takes.
  const Indices rows{0, 1, 2, 3, 4, 5, 6, 6, 5, 0},
      columns{0, 1, 2, 3, 4, 4, 3, 2, 1, 0, 0, 4, 4, 3, 2, 1, 0};
  const Array padded = tabulated({10, 17}, SampleType::Float64, [&](const Indices& at) {
    return valueAt(data, {rows[at[0]], columns[at[1]]});
  });
  const Recipe lowPass = Recipe().add(RingStep{3});
  EXPECT_TRUE(isClose(output(data, Recipe(lowPass).add(PadStep{{10, 17}})),
                      output(padded, lowPass).cropped({{0, 7}, {0, 5}})));

  const Array level = tabulated({29, 31}, SampleType::Float32, [](const Indices&) { return 1000; });
  for (const TransformStep& transform :
       {TransformStep{}, TransformStep{Basis::Cosine}, TransformStep{.basis = Basis::Cosine, .block = 16}})
    EXPECT_TRUE(isClose(output(level, Recipe(lowPass).add(transform).add(PadStep{{40}})), level));
}

TEST_P(Filters, ResultAndRemovedAddUpAndNeitherCarriesTheWindow) {
  const Array data = noise({3, 20, 31}, SampleType::Float64);
  const Array region = data.cropped({{2, 19}, {0, 13}});
  for (const bool pads : {false, true}) {
    Recipe recipe =
        Recipe().add(TransformStep{.axes = {1, 2}}).add(RegionStep{{{2, 19}, {0, 13}}}).add(RingStep{4});
    if (pads) recipe.add(PadStep{{30}});
    const Array result = output(data, recipe);
    EXPECT_TRUE(isClose(output(data, recipe.add(WindowStep{}).add(DetrendStep{})), result));
    recipe.output.layer = Layer::Removed;
    const Array removed = output(data, recipe);
    EXPECT_TRUE(
        isClose(tabulated(region.shape(), SampleType::Float64,
                          [&](const Indices& at) { return valueAt(result, at) + valueAt(removed, at); }),
                region));
    double squares = 0;
    for (const double value : removed.values<double>()) squares += value * value;
    const auto [low, high] = std::ranges::minmax(region.values<double>());
    EXPECT_NEAR(engine().filterReport(Job(data, recipe)).psnr(),
                10 * std::log10((high - low) * (high - low) * region.size() / squares), 1e-9);
  }
}

TEST_P(Filters, EachFrameOfAStackIsFilteredAsItIsAlone) {
  const Array stack = noise({2, 19, 9, 14}, SampleType::Float32);
  const auto filtered = [&](const Array& data) {
    return output(data,
                  Recipe().add(TransformStep{.axes = {2, 3}}).add(GaussianStep{}).add(SpotStep{{2, 3}}));
  };
  const Array all = filtered(stack);
  forEachIndex({2, 19}, [&](const Indices& at, Index) {
    const std::vector<Range> frame{{at[0], at[0] + 1}, {at[1], at[1] + 1}, {0, 9}, {0, 14}};
    EXPECT_TRUE(isClose(all.cropped(frame), filtered(stack.cropped(frame))));
  });
}

TEST_P(Filters, EnergyKeptLeavesOutZeroFrequency) {
  const Array data = tabulated({30, 30}, SampleType::Float32, [](const Indices& at) {
    return 100 + 3 * std::cos(2 * std::numbers::pi * at[0] / 15) +
           4 * std::cos(2 * std::numbers::pi * at[1] / 3);
  });
  for (const double factor : {1.0, 1e19, 1e-25}) {
    const Job job(scaled(data, factor).converted(SampleType::Float32), Recipe().add(RingStep{5}));
    EXPECT_NEAR(engine().filterReport(job).energyKept(), 9.0 / 25, 1e-5) << factor;
  }
}

TEST_P(Filters, KeepTheLargestOrThoseAboveAThreshold) {
  const Array data = noise({20, 31}, SampleType::Float64);
  for (const Index block : {0, 8}) {
    const Array coefficients = naiveDct(data, {0, 1}, Norm::Ortho, block);
    std::vector<double> sizes;
    for (const Number value : coefficients.values<Number>()) sizes.push_back(std::abs(value));
    std::ranges::sort(sizes, std::greater<>());
    const double level = (sizes[61] + sizes[62]) / 2;
    const Array expected = naiveInverseDct(
        tabulated(data.shape(), SampleType::Float64,
                  [&](const Indices& at) {
                    return std::abs(valueAt(coefficients, at)) > level ? valueAt(coefficients, at) : 0;
                  }),
        {0, 1}, block);
    const Recipe cosine = Recipe().add(TransformStep{.basis = Basis::Cosine, .block = block});
    EXPECT_TRUE(isClose(output(data, Recipe(cosine).add(KeepLargestStep{0.1})), expected));
    EXPECT_TRUE(isClose(output(data, Recipe(cosine).add(ThresholdStep{level})), expected));
  }
}

TEST_P(Filters, AFourierThresholdIsOrthonormal) {
  const Array data = noise({13, 8}, SampleType::Float64);
  const Array spectrum = naiveDft(data, {0, 1});
  EXPECT_TRUE(isClose(output(data, Recipe().add(ThresholdStep{0.6})), naiveFilter(data, [&](const Wave& k) {
                        return std::abs(valueAt(
                                   spectrum, {(std::lround(k[0]) + 13) % 13, (std::lround(k[1]) + 8) % 8})) >
                               0.6 * std::sqrt(104);
                      })));
}

TEST_P(Filters, ACosineLowPassCutsAtThePeriod) {
  const Array data = noise({20, 31}, SampleType::Float64);
  const Array coefficients = naiveDct(data, {0, 1});
  const Array expected = naiveInverseDct(
      tabulated(data.shape(), SampleType::Float64,
                [&](const Indices& at) {
                  return std::hypot(at[0] / 40.0, at[1] / 62.0) <= 1 / 4.3 ? valueAt(coefficients, at) : 0;
                }),
      {0, 1});
  EXPECT_TRUE(isClose(
      output(data, Recipe().add(TransformStep{Basis::Cosine}).add(RingStep{4.3, {}, "px", {true, 0}})),
      expected));
}

TEST_P(Filters, TheMaskPictureShowsTheGain) {
  const Job job(noise({31, 30}, SampleType::Float32), Recipe().add(SpotStep{{4, -6}, "bin", 2}));
  const Picture picture = engine().picture(job, {Layer::Mask, 0, 1, {0, 31}, {0, 30}});
  forEachIndex({31, 30}, [&](const Indices& at, Index flat) {
    const double distance = std::min(std::hypot(at[0] - 19, at[1] - 9), std::hypot(at[0] - 11, at[1] - 21));
    EXPECT_NEAR(picture.cells[flat].value, 1 - insideOf(distance, 2), 1e-5);
  });
}

}  // namespace
}  // namespace fscope::testing
