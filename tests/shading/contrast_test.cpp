#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "core/shading/contrast.h"

namespace fscope {
namespace {

Picture noisePicture(int side) {
  Picture picture{.request = {.rows = {0, side}, .columns = {0, side}}, .width = side, .height = side};
  std::mt19937 random(5);
  std::normal_distribution<float> normal;
  for (int cell = 0; cell < side * side; ++cell)
    picture.cells.push_back({std::exp(2 * normal(random)), normal(random)});
  return picture;
}

TEST(Shading, AgreesWithTheColourBarToOneLevel) {
  Picture picture = noisePicture(47);
  picture.cells[0].value = 0;
  picture.cells[1].value = -3;
  for (const Part part : {Part::Complex, Part::Magnitude, Part::Power, Part::Phase, Part::Real, Part::Imag}) {
    for (const bool logarithmic : {false, true}) {
      if (logarithmic && part >= Part::Phase) continue;
      const Shading shading{part, logarithmic, ColourMap::Grey, {0.2, 7}};
      std::vector<std::uint32_t> pixels(picture.cells.size());
      shade(picture, shading, pixels.data());
      for (std::size_t at = 0; at < pixels.size(); ++at) {
        const double share =
            Scale(shading.range, logarithmic).shareOf(partOf(picture.cells[at], part, picture.scale));
        ASSERT_NEAR(pixels[at] & 255, std::min(255.0, 256 * share), 1.01)
            << nameOf(part) << logarithmic << at;
      }
    }
  }
}

TEST(Shading, AScaleChangesTheRangeButNotThePixels) {
  const auto drawn = [](double scale, Part part, bool logarithmic) {
    Picture picture = noisePicture(47);
    picture.scale = scale;
    const Interval range = spectrumRange(picture, part, logarithmic, {});
    std::vector<std::uint32_t> pixels(400);
    shade(shrunk(picture, 20, 20), {part, logarithmic, ColourMap::Grey, range}, pixels.data());
    return std::pair(range.high, pixels);
  };
  for (const auto& [part, power] : {std::pair(Part::Magnitude, 1), {Part::Power, 2}, {Part::Real, 1}}) {
    for (const bool logarithmic : {false, part != Part::Real}) {
      const auto [high, pixels] = drawn(1, part, logarithmic);
      for (const double scale : {1e40, 1e-50}) {
        const auto [scaledHigh, scaledPixels] = drawn(scale, part, logarithmic);
        EXPECT_NEAR(scaledHigh / high / std::pow(scale, power), 1, 1e-9);
        for (std::size_t at = 0; at < pixels.size(); ++at)
          ASSERT_NEAR(scaledPixels[at] & 255, pixels[at] & 255, 1);
      }
    }
  }
}

TEST(Shading, AShrunkPictureKeepsEachPeakWithItsPhase) {
  for (const int place : {0, 500, 47 * 47 - 1}) {
    Picture picture = noisePicture(47);
    picture.cells[place] = {1e9F, 0.25F};
    const Picture small = shrunk(picture, 20, 13);
    ASSERT_EQ(small.cells.size(), 20 * 13);
    const auto peak = std::ranges::max_element(small.cells, {}, &PictureCell::value);
    EXPECT_EQ(peak->phase, 0.25F);
    EXPECT_NEAR((peak - small.cells.begin()) % 20, place % 47 * 20 / 47.0, 1);
  }
}

TEST(Contrast, LeavesOutZeroFrequency) {
  Picture picture = noisePicture(64);
  const Interval without = spectrumRange(picture, Part::Magnitude, true, {32, 32});
  picture.cells[32 * 64 + 32].value = 1e12F;
  EXPECT_EQ(spectrumRange(picture, Part::Magnitude, true, {32, 32}), without);
}

TEST(Contrast, OfAConstantPictureIsNotEmpty) {
  for (const float value : {0.0F, -4.0F, 7.0F}) {
    Picture picture = noisePicture(8);
    std::ranges::fill(picture.cells, PictureCell{value, 0});
    for (const bool logarithmic : {false, true}) {
      for (const Interval range : {imageRange(picture, Part::Complex, logarithmic),
                                   spectrumRange(picture, Part::Magnitude, logarithmic, {4, 4})}) {
        EXPECT_LT(range.low, range.high);
        EXPECT_TRUE(!logarithmic || range.low > 0);
      }
    }
  }
}

}  // namespace
}  // namespace fscope
