#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "core/pipeline/picture.h"
#include "core/shading/colour_map.h"

namespace fscope {

struct Interval {
  double low = 0;
  double high = 1;

  bool operator==(const Interval&) const = default;
};

/// How the cells of a picture become colours.
struct Shading {
  /// Part::Complex shows a cell's value as it is, which of a complex layer is the magnitude.
  Part part = Part::Complex;
  bool logarithmic = false;
  ColourMap map = ColourMap::Grey;
  Interval range;  ///< Of the part. Positive if the scale is logarithmic.
  /// Magnitudes over which the colours rise from black, logarithmically. For phase, most of which is noise.
  std::optional<Interval> weight;

  bool operator==(const Shading&) const = default;
};

/// `scale` is that of the cell's picture.
inline double partOf(PictureCell cell, Part part, double scale) {
  const double value = cell.value * scale;
  switch (part) {
    case Part::Magnitude: return std::abs(value);
    case Part::Power: return value * value;
    case Part::Phase: return cell.phase;
    case Part::Real: return value * std::cos(cell.phase);
    case Part::Imag: return value * std::sin(cell.phase);
    default: return value;
  }
}

/// The true value of a part that its cells alone give as 1.
inline double unitOf(const Picture& picture, Part part) {
  return part == Part::Phase ? 1 : part == Part::Power ? picture.scale * picture.scale : picture.scale;
}

/// Places values along an interval: 0 at its low end and 1 at its high end.
class Scale {
 public:
  Scale(Interval range, bool logarithmic)
      : logarithmic_(logarithmic), start_(warp(range.low)), gain_(1 / (warp(range.high) - start_)) {}

  double placeOf(double value) const { return (warp(value) - start_) * gain_; }

  /// Clamped. What has no place, such as NaN or the logarithm of a negative value, is at 0.
  double shareOf(double value) const {
    const double share = placeOf(value);
    return share > 0 ? std::min(share, 1.0) : 0;
  }

  double valueAt(double share) const {
    const double warped = start_ + share / gain_;
    return logarithmic_ ? std::exp(warped) : warped;
  }

 private:
  double warp(double value) const { return logarithmic_ ? std::log(value) : value; }

  bool logarithmic_;
  double start_;
  double gain_;
};

/// A complex picture in fewer cells, each the one of largest magnitude among those that it covers.
Picture shrunk(const Picture& picture, int width, int height);

/// The colour where a ray meets nothing.
inline constexpr std::uint32_t emptySpace = 0xff101216U;

/// Writes one opaque 0xAARRGGBB pixel for each cell.
void shade(const Picture& picture, const Shading& shading, std::uint32_t* pixels);

/// Writes premultiplied pixels to lay over a spectrum: clear where the mask keeps, tinted where it removes.
void shadeMask(const Picture& mask, std::uint32_t* pixels);

}  // namespace fscope
