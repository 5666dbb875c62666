#include "core/shading/map_shading.h"

#include <algorithm>

#include "core/shading/pixels.h"

namespace fscope {

Shading shadingOf(const Report::Map& map) {
  constexpr Index mostSamples = 10000;
  const std::span<const float> values = map.values.values<float>(), trust = map.trust.values<float>();
  if (map.kind == Report::Map::Kind::Cyclic) {
    const double low = std::ranges::min(values) < -map.turn / 100 ? -map.turn / 2 : 0;
    return {.map = ColourMap::Twilight, .range = {low, low + map.turn}};
  }
  const bool isSigned = map.kind == Report::Map::Kind::Signed;
  std::vector<double> trusted;
  for (Index cell = 0; cell < std::ssize(values); cell += (std::ssize(values) / mostSamples) | 1) {
    if (trust.empty() || trust[cell] > 0.5F)
      trusted.push_back(isSigned ? std::abs(values[cell]) : values[cell]);
  }
  const auto ranked = [&](Index rank) {
    std::ranges::nth_element(trusted, trusted.begin() + rank);
    return trusted[rank];
  };
  const Index count = std::ssize(trusted);
  Interval range =
      count > 0 ? Interval{ranked(count / 200), ranked(count - 1 - count / 200)} : Interval{0, 0};
  if (map.kind == Report::Map::Kind::FromZero) range.low = 0;
  if (isSigned) range.low = -range.high;
  const double least = range.high == 0 ? 1 : 1e-4 * std::abs(range.high);
  if (range.high - range.low < least) range = {range.low - least, range.high + least};
  return {.map = isSigned ? ColourMap::BlueRed : ColourMap::Viridis, .range = range};
}

void shadeMap(const Report::Map& map, const Shading& shading, std::uint32_t* pixels) {
  const Colours& colours = coloursOf(shading.map);
  const float *values = map.values.values<float>().data(), *trust = map.trust.values<float>().data();
  const Index width = map.values.shape()[1];
  const double low = shading.range.low, gain = 255 / (shading.range.high - low);
  forBands(map.values.shape()[0], width, [=, &colours](Index top, Index bottom) {
    for (Index cell = top * width; cell < bottom * width; ++cell) {
      const double level = (values[cell] - low) * gain, floored = level > 0 ? level : 0;
      pixels[cell] = static_cast<int>(floored < 255 ? floored : 255);
    }
    for (Index cell = top * width; cell < bottom * width; ++cell) pixels[cell] = colours[pixels[cell]];
    for (Index cell = top * width; cell < bottom * width && trust != nullptr; ++cell)
      pixels[cell] = faded(pixels[cell], static_cast<int>(256 * trust[cell]));
  });
}

}  // namespace fscope
