#include "core/shading/shading.h"

#include <bit>
#include <limits>

#include "core/shading/pixels.h"

namespace fscope {
namespace {

/// The base-2 logarithm of the magnitude to within 1e-4, in a form that vectorises. Of 0 it is -127.
float quickLog2(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value) & 0x7fffffffU;
  const auto mantissa = std::bit_cast<float>((bits & 0x7fffffU) | 0x3f800000U);
  // A least-squares polynomial for log2(1 + x) on [0, 1].
  const float x = mantissa - 1;
  return static_cast<float>(static_cast<int>(bits >> 23) - 127) +
         x * (1.44182F + x * (-0.70868F + x * (0.41541F + x * (-0.19441F + x * 0.04587F))));
}

/// Writes each cell's place from 0 to 255 between `low` and `high`, which are as `measure` gives them.
template <class Measure>
void placeCells(std::span<const PictureCell> cells, double low, double high, std::uint32_t* levels,
                Measure measure) {
  const auto start = static_cast<float>(low);
  const auto gain = static_cast<float>(256 / (high - low));
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const float level = (measure(cells[at]) - start) * gain;
    const float floored = level > 0 ? level : 0;
    levels[at] = static_cast<int>(floored < 255 ? floored : 255);
  }
}

/// As Scale::shareOf(partOf(cell)), but fast enough for every pixel of every frame. The range is in the
/// units of the cells.
void placeCells(std::span<const PictureCell> cells, Part part, Interval range, bool logarithmic,
                std::uint32_t* levels) {
  const bool isSigned = part != Part::Magnitude && part != Part::Power;
  const auto place = [&](auto measure) { placeCells(cells, range.low, range.high, levels, measure); };
  if (part == Part::Phase) return place([](PictureCell cell) { return cell.phase; });
  if (part == Part::Real || part == Part::Imag || (part == Part::Power && !logarithmic)) {
    const Scale scale(range, logarithmic);
    std::ranges::transform(cells, levels, [&](PictureCell cell) {
      return static_cast<int>(scale.shareOf(partOf(cell, part, 1)) * 255.999);
    });
  } else if (logarithmic) {
    const double power = part == Part::Power ? 2 : 1;
    range = {std::log2(range.low) / power, std::log2(range.high) / power};
    const float least = isSigned ? 0 : std::numeric_limits<float>::lowest();
    place([least](PictureCell cell) { return quickLog2(cell.value > least ? cell.value : least); });
  } else {
    place([isSigned](PictureCell cell) { return isSigned ? cell.value : std::abs(cell.value); });
  }
}

}  // namespace

Picture shrunk(const Picture& picture, int width, int height) {
  Picture small{picture.request, std::min(width, picture.width), std::min(height, picture.height),
                picture.complex, picture.scale};
  small.cells.resize(static_cast<std::size_t>(small.width) * small.height);
  // Magnitudes order as their bits do, so an integer maximum, which needs no branch, carries the phase along.
  const auto keyOf = [](PictureCell cell) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(cell.value)} << 32 |
           std::bit_cast<std::uint32_t>(cell.phase);
  };
  std::vector<int> edges(small.width + 1);
  for (int cell = 0; cell <= small.width; ++cell) edges[cell] = cell * picture.width / small.width;
  const auto widest = static_cast<int>(ceilDiv(picture.width, small.width));
  forBands(small.height, small.width, [&](int begin, int end) {
    std::vector<std::uint64_t> line(picture.width);
    for (int row = begin; row < end; ++row) {
      std::ranges::fill(line, 0);
      for (int source = row * picture.height / small.height;
           source < (row + 1) * picture.height / small.height; ++source) {
        std::transform(line.begin(), line.end(),
                       &picture.cells[static_cast<std::size_t>(source) * picture.width], line.begin(),
                       [&](std::uint64_t key, PictureCell cell) { return std::max(key, keyOf(cell)); });
      }
      for (int cell = 0; cell < small.width; ++cell) {
        std::uint64_t key = line[edges[cell + 1] - 1];
        for (int at = 0; at + 1 < widest; ++at) key = std::max(key, line[edges[cell] + at]);
        small.cells[static_cast<std::size_t>(row) * small.width + cell] = {
            std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32)),
            std::bit_cast<float>(static_cast<std::uint32_t>(key))};
      }
    }
  });
  return small;
}

void shade(const Picture& picture, const Shading& shading, std::uint32_t* pixels) {
  const Colours& colours = coloursOf(shading.map);
  const auto inCells = [&](Interval range, Part part) {
    return Interval{range.low / unitOf(picture, part), range.high / unitOf(picture, part)};
  };
  forBands(picture.height, picture.width, [&](std::size_t top, std::size_t bottom) {
    std::array<std::uint32_t, 1024> levels{};
    const std::size_t end = bottom * picture.width;
    for (std::size_t first = top * picture.width; first < end; first += levels.size()) {
      const auto cells = std::span(picture.cells).subspan(first, std::min(levels.size(), end - first));
      placeCells(cells, shading.part, inCells(shading.range, shading.part), shading.logarithmic,
                 levels.data());
      for (std::size_t at = 0; at < cells.size(); ++at) pixels[first + at] = colours[levels[at]];
      for (std::size_t at = 0; at < cells.size() && picture.request.camera; ++at)
        pixels[first + at] = cells[at].phase == missedRay ? emptySpace : pixels[first + at];
      if (!shading.weight) continue;
      placeCells(cells, Part::Magnitude, inCells(*shading.weight, Part::Magnitude), true, levels.data());
      for (std::size_t at = 0; at < cells.size(); ++at)
        pixels[first + at] = faded(pixels[first + at], levels[at] + 1) | 0xff000000U;
    }
  });
}

void shadeMask(const Picture& mask, std::uint32_t* pixels) {
  constexpr std::uint32_t tint = 0x60180408U;
  forBands(mask.height, mask.width, [&](std::size_t top, std::size_t bottom) {
    for (std::size_t at = top * mask.width; at < bottom * mask.width; ++at)
      pixels[at] = faded(tint, static_cast<int>(256 * std::clamp(1 - mask.cells[at].value, 0.0F, 1.0F)));
  });
}

}  // namespace fscope
