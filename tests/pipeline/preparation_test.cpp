#include <numbers>

#include "tests/support/on_every_device.h"
#include "tests/support/supplied.h"

namespace fscope::testing {
namespace {

TEST_ON_EVERY_DEVICE(Preparation);

double taper(WindowKind window, Index index, Index length) {
  if (length == 1) return 1;
  const double angle = 2 * std::numbers::pi * index / length;
  const double fromEdge = std::min(index, length - index) / (length / 4.0);
  switch (window) {
    case WindowKind::Hann: return std::pow(std::sin(angle / 2), 2);
    case WindowKind::Hamming: return 0.08 + 0.92 * std::pow(std::sin(angle / 2), 2);
    case WindowKind::Blackman: return 0.34 - 0.5 * std::cos(angle) + 0.16 * std::pow(std::cos(angle), 2);
    case WindowKind::Tukey: return std::pow(std::sin(std::min(fromEdge, 1.0) * std::numbers::pi / 2), 2);
    default: return 1;
  }
}

/// w (u - m) and the sum of w squared, over two axes.
std::pair<Array, double> tapered(const Array& data, WindowKind window) {
  const auto weightAt = [&](const Indices& at) {
    return taper(window, at[0], data.shape()[0]) * taper(window, at[1], data.shape()[1]);
  };
  Number mean;
  double weights = 0, squares = 0;
  forEachIndex(data.shape(), [&](const Indices& at, Index flat) {
    mean += weightAt(at) * data.at(flat);
    weights += weightAt(at);
    squares += weightAt(at) * weightAt(at);
  });
  return {tabulated(data.shape(), SampleType::Complex128,
                    [&](const Indices& at) { return weightAt(at) * (valueAt(data, at) - mean / weights); }),
          squares};
}

double sumOf(const Array& array, double (*term)(Number)) {
  double sum = 0;
  for (Index flat = 0; flat < array.size(); ++flat) sum += term(array.at(flat));
  return sum;
}

TEST_P(Preparation, WindowsAndParsevalForOddAndEvenSizes) {
  for (const Shape& shape : {Shape{12, 17}, Shape{13, 8}, Shape{1, 30}}) {
    for (const auto window :
         {WindowKind::None, WindowKind::Hann, WindowKind::Hamming, WindowKind::Blackman, WindowKind::Tukey}) {
      SCOPED_TRACE(formatShape(shape) + nameOf(window));
      Array data = noise(shape, shape[0] == 13 ? SampleType::Complex128 : SampleType::Float64);
      data.calibration = {{0.1, "mm"}, {50, "um"}};
      const Recipe recipe = Recipe().add(WindowStep{window}).add(DetrendStep{Trend::Mean});
      const auto [signal, squares] = tapered(data, window);
      EXPECT_TRUE(isClose(output(data, recipe), naiveDft(signal, {0, 1})));
      const double density =
          sumOf(output(data, withPart(recipe, Part::Psd)), [](Number z) { return z.real(); });
      EXPECT_NEAR(density / (data.size() * 100.0 * 50),
                  sumOf(signal, [](Number z) { return std::norm(z); }) / squares, 1e-13);
    }
  }
}

TEST_P(Preparation, APolynomialIsRemovedFromEachFrameAndNothingElse) {
  const Shape shape{2, 7, 12, 13};
  const Array rest = noise(shape, SampleType::Complex128);
  for (const Trend trend : {Trend::Plane, Trend::Quadratic}) {
    const Recipe recipe = Recipe().add(TransformStep{.axes = {1, 2, 3}}).add(DetrendStep{trend});
    const auto polynomial = [&](const Indices& at) {
      const double z = at[1], y = at[2], x = at[3];
      return Number(1, at[0]) *
             (3 + 2 * x - y + z / 2 +
              (trend == Trend::Plane ? 0 : x * x - x * y + y * z + x * z / 3 - z * z + y * y));
    };
    const Array both = tabulated(shape, SampleType::Complex128,
                                 [&](const Indices& at) { return valueAt(rest, at) + polynomial(at); });
    const Array detrended = output(both, recipe);
    EXPECT_TRUE(isClose(detrended, output(rest, recipe), 1e-11));
    EXPECT_TRUE(isClose(detrended, naiveDft(rest, {1, 2, 3}), 0.2));
  }
}

TEST_P(Preparation, ALargeMeanCostsSinglePrecisionNothing) {
  const Array small = noise({67, 256}, SampleType::Float64);
  const Array data = tabulated(small.shape(), SampleType::UInt16,
                               [&](const Indices& at) { return 60000.0 + 3.0 * valueAt(small, at); });
  for (const Trend trend : {Trend::Mean, Trend::Plane}) {
    const Recipe recipe = Recipe().add(WindowStep{}).add(DetrendStep{trend});
    EXPECT_TRUE(isClose(output(data, recipe), output(data.converted(SampleType::Float64), recipe)));
  }
}

TEST_P(Preparation, PeriodicPartOfARamp) {
  const Array ramp = tabulated({4}, SampleType::Float64, [](const Indices& at) { return at[0]; });
  const Array periodic =
      tabulated({4}, SampleType::Float64, [](const Indices& at) { return 1.125 + 0.25 * at[0]; });
  EXPECT_TRUE(isClose(output(ramp, Recipe().add(WindowStep{WindowKind::Periodic})), naiveDft(periodic, {0})));
}

TEST_P(Preparation, PeriodicPlusSmoothInTwoDimensions) {
  const Array data = noise({13, 8}, SampleType::Float64);
  const Array jumps =
      naiveDft(tabulated(data.shape(), SampleType::Float64,
                         [&](const Indices& at) {
                           const auto side = [](Index index, Index last) {
                             return index == 0 ? 1.0 : index == last ? -1.0 : 0.0;
                           };
                           return side(at[0], 12) * (valueAt(data, {12, at[1]}) - valueAt(data, {0, at[1]})) +
                                  side(at[1], 7) * (valueAt(data, {at[0], 7}) - valueAt(data, {at[0], 0}));
                         }),
               {0, 1});
  const Array plain = naiveDft(data, {0, 1});
  EXPECT_TRUE(isClose(output(data, Recipe().add(WindowStep{WindowKind::Periodic})),
                      tabulated(data.shape(), SampleType::Complex128, [&](const Indices& at) {
                        const double laplacian = 2 * std::cos(2 * std::numbers::pi * at[0] / 13) +
                                                 2 * std::cos(2 * std::numbers::pi * at[1] / 8) - 4;
                        return valueAt(plain, at) -
                               (at == Indices{0, 0} ? 0 : valueAt(jumps, at) / laplacian);
                      })));
}

TEST_P(Preparation, RegionThenWindowThenPadding) {
  const Array data = noise({20, 31}, SampleType::UInt16);
  const Array signal = tapered(data.cropped({{3, 14}, {5, 18}}), WindowKind::Hann).first;
  const Array padded = tabulated({12, 14}, SampleType::Float64, [&](const Indices& at) {
    return at[0] < 11 && at[1] < 13 ? valueAt(signal, at) : 0;
  });
  Recipe recipe =
      Recipe().add(RegionStep{{{3, 14}, {5, 18}}}).add(WindowStep{}).add(DetrendStep{}).add(PadStep{});
  EXPECT_TRUE(isClose(output(data, recipe), naiveDft(padded, {0, 1})));
  EXPECT_TRUE(isClose(output(data, recipe.add(TransformStep{Basis::Cosine})), naiveDct(padded, {0, 1})));
}

TEST_P(Preparation, TilesOverlapByHalfAndFramesAreAveraged) {
  const Array data = noise({3, 17, 21}, SampleType::Float64);
  Array mean = tabulated({8, 8}, SampleType::Float64, [](const Indices&) { return 0; });
  forEachIndex({3, 3, 4}, [&](const Indices& tile, Index) {
    const Array cut = data.cropped(
        {{tile[0], tile[0] + 1}, {4 * tile[1], 4 * tile[1] + 8}, {4 * tile[2], 4 * tile[2] + 8}});
    const auto [signal, squares] = tapered(cut.reshaped({8, 8}), WindowKind::Hann);
    const Array spectrum = naiveDft(signal, {0, 1});
    for (Index flat = 0; flat < 64; ++flat)
      mean.values<double>()[flat] += std::norm(spectrum.at(flat)) / squares / 36;
  });
  const Recipe recipe = Recipe()
                            .add(TransformStep{.axes = {1, 2}})
                            .add(WindowStep{})
                            .add(DetrendStep{})
                            .add(AverageStep{8, true});
  EXPECT_TRUE(isClose(output(data, withPart(recipe, Part::Psd)), mean));
  EXPECT_THAT([&] { output(data, recipe); }, failsWith("real part"));
  EXPECT_THAT([&] { output(data, Recipe(recipe).add(AverageStep{18})); }, failsWith("larger than the data"));
}

TEST_P(Preparation, ManyTilesInSinglePrecisionGiveWhatTheyDoInDouble) {
  const std::vector<std::pair<Shape, std::vector<int>>> cases{
      {{333}, {0}},          {{29, 83}, {0, 1}},       {{3, 17, 45}, {1, 2}},
      {{17, 45, 3}, {0, 1}}, {{13, 9, 67}, {0, 1, 2}}, {{2, 70}, {1}}};
  for (const auto& [shape, axes] : cases) {
    for (const auto& [type, trend] :
         {std::pair(SampleType::UInt16, Trend::Mean), std::pair(SampleType::Float32, Trend::None)}) {
      const Array data = noise(shape, type);
      const auto meanIn = [&, &axes = axes, trend = trend](Precision precision) {
        const Recipe recipe = Recipe()
                                  .add(TransformStep{.axes = axes, .precision = precision})
                                  .add(WindowStep{})
                                  .add(DetrendStep{trend})
                                  .add(AverageStep{8});
        return output(data, withPart(recipe, Part::Power));
      };
      EXPECT_TRUE(isClose(meanIn(Precision::Single), meanIn(Precision::Double))) << formatShape(shape);
    }
  }
}

TEST_P(Preparation, PairedTilesInManyBatchesGiveWhatSingleOnesDo) {
  const BoundHost bound(1 << 20);
  for (const auto& [shape, side] : {std::pair(Shape{51, 1507}, 24), {{2, 70, 90}, 40}, {{3, 9, 22}, 8}}) {
    const Array data = noise(shape, SampleType::UInt16);
    for (const bool averagesFrames : {false, true}) {
      const auto meanIn = [&, side = side](Precision precision) {
        const Recipe recipe = Recipe()
                                  .add(TransformStep{.axes = {-2, -1}, .precision = precision})
                                  .add(WindowStep{})
                                  .add(DetrendStep{})
                                  .add(AverageStep{side, averagesFrames});
        return output(data, withPart(recipe, Part::Power));
      };
      EXPECT_TRUE(isClose(meanIn(Precision::Single), meanIn(Precision::Double))) << formatShape(shape);
    }
  }
}

TEST_P(Preparation, TilesLoseThePolynomialOfTheirWholeFrame) {
  const Array data = noise({2, 17, 21}, SampleType::Float64);
  for (const Trend trend : {Trend::Plane, Trend::Quadratic}) {
    Recipe recipe = Recipe().add(TransformStep{.axes = {1, 2}}).add(DetrendStep{trend});
    const Array level = output(output(data, recipe));
    Array mean = tabulated({8, 8}, SampleType::Float64, [](const Indices&) { return 0; });
    forEachIndex({2, 3, 4}, [&](const Indices& tile, Index) {
      const Array cut = level.cropped(
          {{tile[0], tile[0] + 1}, {4 * tile[1], 4 * tile[1] + 8}, {4 * tile[2], 4 * tile[2] + 8}});
      const Array spectrum = naiveDft(cut.reshaped({8, 8}), {0, 1});
      for (Index flat = 0; flat < 64; ++flat)
        mean.values<double>()[flat] += std::norm(spectrum.at(flat)) / 24;
    });
    EXPECT_TRUE(isClose(output(data, withPart(recipe.add(AverageStep{8, true}), Part::Power)), mean));
  }
}

TEST_P(Preparation, AnyRealPartIsAveragedAsItself) {
  const Array data = noise({8, 3, 7}, SampleType::Float64);
  const Recipe each = Recipe().add(TransformStep{.axes = {0, 2}});
  for (const Part part : {Part::Magnitude, Part::LogMagnitude, Part::Real, Part::Imag}) {
    const Array frames = output(data, withPart(each, part));
    const Array mean = tabulated({8, 7}, SampleType::Float64, [&](const Indices& at) {
      return (valueAt(frames, {at[0], 0, at[1]}) + valueAt(frames, {at[0], 1, at[1]}) +
              valueAt(frames, {at[0], 2, at[1]})) /
             3.0;
    });
    EXPECT_TRUE(isClose(output(data, withPart(Recipe(each).add(AverageStep{0, true}), part)), mean))
        << nameOf(part);
  }
}

TEST_P(Preparation, TheMeanLogarithmOfCosineCoefficientsIsTakenUnderTheirNorm) {
  const Array data = noise({3, 9, 14}, SampleType::Float64);
  for (const Norm norm : {Norm::Backward, Norm::Ortho, Norm::Forward}) {
    for (const Index block : {0, 4}) {
      const Array each = naiveDct(data, {1, 2}, norm, block);
      const Array expected = tabulated({9, 14}, SampleType::Float64, [&](const Indices& at) {
        double sum = 0;
        for (const Index frame : {0, 1, 2}) sum += std::log1p(std::abs(valueAt(each, {frame, at[0], at[1]})));
        return sum / 3;
      });
      const Recipe recipe =
          Recipe().add(TransformStep{Basis::Cosine, {1, 2}, norm, {}, block}).add(AverageStep{0, true});
      EXPECT_TRUE(isClose(output(data, withPart(recipe, Part::LogMagnitude)), expected));
      EXPECT_THAT([&] { output(data, withPart(recipe, Part::Phase)); }, failsWith("no mean phase"));
    }
  }
}

TEST_P(Preparation, NoisePowerOfWhiteNoiseOnATrend) {
  std::mt19937 generator(5);
  std::normal_distribution<double> normal(0, 10);
  Array data = tabulated({640, 768}, SampleType::Float32, [&](const Indices& at) {
    return normal(generator) + 1000 + 0.002 * at[0] * at[0] - 0.001 * at[0] * at[1] + 0.3 * at[1];
  });
  data.calibration = {{0.1, "mm"}, {0.1, "mm"}};
  const Array density =
      output(data, withPart(Recipe().add(DetrendStep{Trend::Quadratic}).add(AverageStep{256}), Part::Psd));
  EXPECT_NEAR(sumOf(density, [](Number z) { return z.real(); }) / (256 * 256), 1.0, 0.01);
}

}  // namespace
}  // namespace fscope::testing
