#include "core/view/shading.h"

#include <bit>
#include <numbers>

namespace fscope {
namespace {

/// Multiplies all four channels by a level from 0 to 256.
std::uint32_t faded(std::uint32_t colour, std::uint32_t level) {
  return ((colour & 0xff00ffU) * level >> 8 & 0xff00ffU) | ((colour >> 8 & 0xff00ffU) * level & 0xff00ff00U);
}

/// The base-2 logarithm of the magnitude to about 1e-5, in a form that vectorises. Of 0 it is -127.
float quickLog2(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value) & 0x7fffffffU;
  const auto mantissa = std::bit_cast<float>((bits & 0x7fffffU) | 0x3f800000U);
  // The series of atanh, about the middle of the mantissa's range.
  const float ratio = (mantissa - std::numbers::sqrt2_v<float>) / (mantissa + std::numbers::sqrt2_v<float>);
  const float square = ratio * ratio;
  return static_cast<float>(static_cast<int>(bits >> 23) - 127) + 0.5F +
         2 * std::numbers::log2e_v<float> * ratio * (1 + square * (1.0F / 3 + square / 5));
}

/// Writes each cell's place from 0 to 255 between `low` and `high`, which are as `measure` gives them.
template <class Measure>
void placeCells(std::span<const PictureCell> cells, double low, double high, std::uint32_t* levels,
                Measure measure) {
  const auto start = static_cast<float>(low);
  const auto gain = static_cast<float>(256 / (high - low));
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const float level = (measure(cells[at]) - start) * gain;
    levels[at] = static_cast<int>(level > 0 ? (level < 255 ? level : 255) : 0);
  }
}

/// As Scale::shareOf(partOf(cell)), but fast enough for every pixel of every frame.
void placeCells(std::span<const PictureCell> cells, Part part, Interval range, bool logarithmic,
                std::uint32_t* levels) {
  const bool isSigned = part != Part::Magnitude && part != Part::Power;
  const auto place = [&](auto measure) { placeCells(cells, range.low, range.high, levels, measure); };
  if (part == Part::Phase) return place([](PictureCell cell) { return cell.phase; });
  if (part == Part::Real || part == Part::Imag || (part == Part::Power && !logarithmic)) {
    const Scale scale(range, logarithmic);
    std::ranges::transform(cells, levels, [&](PictureCell cell) {
      return static_cast<int>(scale.shareOf(partOf(cell, part)) * 255.999);
    });
  } else if (logarithmic) {
    const double power = part == Part::Power ? 2 : 1;
    range = {std::log2(range.low) / power, std::log2(range.high) / power};
    place([isSigned](PictureCell cell) { return quickLog2(isSigned && cell.value < 0 ? 0 : cell.value); });
  } else {
    place([isSigned](PictureCell cell) { return isSigned ? cell.value : std::abs(cell.value); });
  }
}

}  // namespace

void shade(const Picture& picture, const Shading& shading, std::uint32_t* pixels) {
  const Colours& colours = coloursOf(shading.map);
  std::array<std::uint32_t, 1024> levels{};
  for (std::size_t first = 0; first < picture.cells.size(); first += levels.size()) {
    const auto cells =
        std::span(picture.cells).subspan(first, std::min(levels.size(), picture.cells.size() - first));
    placeCells(cells, shading.part, shading.range, shading.logarithmic, levels.data());
    for (std::size_t at = 0; at < cells.size(); ++at) pixels[first + at] = colours[levels[at]];
    if (!shading.weight) continue;
    placeCells(cells, Part::Magnitude, *shading.weight, true, levels.data());
    for (std::size_t at = 0; at < cells.size(); ++at)
      pixels[first + at] = faded(pixels[first + at], levels[at] + 1) | 0xff000000U;
  }
}

void shadeMask(const Picture& mask, std::uint32_t* pixels) {
  constexpr std::uint32_t tint = 0x98280810U;
  std::ranges::transform(mask.cells, pixels, [](PictureCell cell) {
    return faded(tint, static_cast<int>(256 * std::clamp(1 - cell.value, 0.0F, 1.0F)));
  });
}

}  // namespace fscope
