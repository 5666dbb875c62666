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

}  // namespace

std::span<const std::string_view> namesOf(ColourMap) {
  static constexpr std::string_view names[] = {"grey",    "viridis", "inferno", "magma",
                                               "cividis", "turbo",   "twilight"};
  return names;
}

const Colours& coloursOf(ColourMap map) {
  static const Colours tables[] = {tabulate(std::nullopt),         tabulate(cv::COLORMAP_VIRIDIS),
                                   tabulate(cv::COLORMAP_INFERNO), tabulate(cv::COLORMAP_MAGMA),
                                   tabulate(cv::COLORMAP_CIVIDIS), tabulate(cv::COLORMAP_TURBO),
                                   tabulate(cv::COLORMAP_TWILIGHT)};
  return tables[static_cast<int>(map)];
}

}  // namespace fscope
