#include "core/shading/colour_map.h"

#include <opencv2/imgproc.hpp>

#include <optional>

namespace fscope {
namespace {

Colours tabulate(std::optional<cv::ColormapTypes> map) {
  cv::Mat ramp(1, 256, CV_8UC3);
  for (int level = 0; level < 256; ++level) ramp.at<cv::Vec3b>(level) = cv::Vec3b::all(level);
  if (map) cv::applyColorMap(ramp.clone(), ramp, *map);
  Colours colours{};
  for (int level = 0; level < 256; ++level) {
    const cv::Vec3b blueGreenRed = ramp.at<cv::Vec3b>(level);
    colours[level] = 0xff000000U | blueGreenRed[2] << 16 | blueGreenRed[1] << 8 | blueGreenRed[0];
  }
  return colours;
}

/// Through a light grey, evenly in lightness.
Colours blueToRed() {
  cv::Mat3f ramp(1, 256);
  for (int level = 0; level < 256; ++level) {
    const float side = static_cast<float>(level) / 127.5F - 1, size = std::abs(side);
    ramp(level) = {95 - 57 * size, size * (side < 0 ? 14 : 58), size * (side < 0 ? -56.0F : 38.0F)};
  }
  cv::cvtColor(ramp, ramp, cv::COLOR_Lab2RGB);
  Colours colours{};
  for (int level = 0; level < 256; ++level) {
    const cv::Vec3b rgb = ramp(level) * 255;
    colours[level] = 0xff000000U | rgb[0] << 16 | rgb[1] << 8 | rgb[2];
  }
  return colours;
}

}  // namespace

std::span<const std::string_view> namesOf(ColourMap) {
  static constexpr std::string_view names[] = {"grey",    "viridis", "inferno",  "magma",
                                               "cividis", "turbo",   "twilight", "blue-red"};
  return names;
}

const Colours& coloursOf(ColourMap map) {
  static const Colours tables[] = {tabulate(std::nullopt),          tabulate(cv::COLORMAP_VIRIDIS),
                                   tabulate(cv::COLORMAP_INFERNO),  tabulate(cv::COLORMAP_MAGMA),
                                   tabulate(cv::COLORMAP_CIVIDIS),  tabulate(cv::COLORMAP_TURBO),
                                   tabulate(cv::COLORMAP_TWILIGHT), blueToRed()};
  return tables[static_cast<int>(map)];
}

}  // namespace fscope
