#pragma once

#include <optional>
#include <vector>

#include "core/shading/shading.h"

// Rays that met nothing count in none of these.

namespace fscope {

/// Where zero frequency lies in a spectrum's plane. An axis that is not transformed has no such place.
struct ZeroFrequency {
  std::optional<Index> row;
  std::optional<Index> column;
};

/// A range from percentiles, which a few hot pixels do not move. Never empty, and positive if logarithmic.
Interval imageRange(const Picture& picture, Part part, bool logarithmic);

/// As imageRange, but it leaves out zero frequency and keeps room above the background for sparse peaks.
Interval spectrumRange(const Picture& picture, Part part, bool logarithmic, const ZeroFrequency& zero);

/// From the least to the largest value that the scale can show. Nothing if they are all alike.
std::optional<Interval> valueSpan(const Picture& picture, Part part, bool logarithmic);

/// The same of an even sample of the cells, which is far quicker.
std::optional<Interval> sampledSpan(const Picture& picture, Part part, bool logarithmic);

/// Counts of an even sample of the cells, in equal steps along the scale.
std::vector<int> histogram(const Picture& picture, Part part, const Scale& scale, int bins);

}  // namespace fscope
