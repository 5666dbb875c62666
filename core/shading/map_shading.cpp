#include "core/shading/map_shading.h"

#include <algorithm>

namespace fscope {

Shading shadingOf(const Report::Map& map) {
  constexpr Index mostSamples = 20000;
  const std::span<const float> values = map.values.values<float>();
  if (map.kind == Report::Map::Kind::Cyclic) {
    const double low = std::ranges::min(values) < -map.turn / 100 ? -map.turn / 2 : 0;
    return {.map = ColourMap::Twilight, .range = {low, low + map.turn}};
  }
  const bool isSigned = map.kind == Report::Map::Kind::Signed;
  std::vector<double> trusted;
  for (Index cell = 0; cell < std::ssize(values); cell += (std::ssize(values) / mostSamples) | 1) {
    if (map.trust.empty() || map.trust.values<float>()[cell] > 0.5F)
      trusted.push_back(isSigned ? std::abs(values[cell]) : values[cell]);
  }
  std::ranges::sort(trusted);
  Interval range{0, 0};
  if (!trusted.empty())
    range = {trusted[trusted.size() / 200], trusted[trusted.size() - 1 - trusted.size() / 200]};
  if (map.kind == Report::Map::Kind::FromZero) range.low = 0;
  if (isSigned) range.low = -range.high;
  const double least = range.high == 0 ? 1 : 1e-4 * std::abs(range.high);
  if (range.high - range.low < least) range = {range.low - least, range.high + least};
  return {.map = isSigned ? ColourMap::BlueRed : ColourMap::Viridis, .range = range};
}

void shadeMap(const Report::Map& map, const Shading& shading, std::uint32_t* pixels) {
  const Scale scale(shading.range, false);
  const Colours& colours = coloursOf(shading.map);
  const std::span<const float> values = map.values.values<float>(), trust = map.trust.values<float>();
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    const auto opacity = trust.empty() ? 255U : static_cast<std::uint32_t>(255 * trust[cell]);
    pixels[cell] = (colours[static_cast<int>(255 * scale.shareOf(values[cell]))] & 0xffffffU) | opacity << 24;
  }
}

}  // namespace fscope
