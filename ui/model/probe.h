#pragma once

#include <QPointF>
#include <QString>
#include <span>
#include <string_view>
#include <vector>

namespace fscope::ui {

/// Something that the user has put on a picture to measure it.
struct Probe {
  enum class Kind { Ruler, Box, Pixel, Spot };
  static constexpr int greatestWidth = 1000;

  Kind kind = Kind::Ruler;
  QString name;
  /// The rows' and columns' of the plane that it lies in; of a spot, those that were transformed.
  std::vector<int> axes;
  bool isOnResult = false;
  /// A ruler's ends, a box's corner samples, or a pixel; in samples of the whole image.
  QPointF from, to;
  int width = 1;               ///< Of a ruler's profile, in samples.
  std::vector<double> cycles;  ///< A spot's, per pixel along each of its axes.

  bool operator==(const Probe&) const = default;
};

inline std::span<const std::string_view> namesOf(Probe::Kind) {
  static constexpr std::string_view names[] = {"ruler", "region", "pixel", "spot"};
  return names;
}

}  // namespace fscope::ui
