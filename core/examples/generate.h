#pragma once

// What the examples are made with.

#include <opencv2/imgproc.hpp>

#include <cmath>
#include <numbers>

#include "core/data/array.h"

namespace fscope::generated {

inline constexpr double turn = 2 * std::numbers::pi;

/// An array whose samples are `value(frame, y, x)`, plus white noise.
template <class Value>
Array generate(const Shape& shape, std::string_view spacing, double noise, int seed, const Value& value) {
  Array array(shape, SampleType::Float32);
  if (!spacing.empty()) array.calibration = parseSpacing(spacing);
  const auto width = static_cast<int>(shape.back());
  const auto height = static_cast<int>(shape[shape.size() - 2]);
  cv::RNG random(seed);
  int at = 0;
  for (float& sample : array.values<float>()) {
    sample = static_cast<float>(value(at / width / height, at / width % height, at % width) +
                                random.gaussian(noise));
    ++at;
  }
  return array;
}

/// Calls `change(value, {y, x})` for each cell. OpenCV's own loop would start a second pool of threads, whose
/// locks ThreadSanitizer cannot see.
template <class Cell, class Change>
void changeEach(cv::Mat_<Cell>& cells, const Change& change) {
  for (int y = 0; y < cells.rows; ++y) {
    for (int x = 0; x < cells.cols; ++x) change(cells(y, x), cv::Vec2i(y, x));
  }
}

/// Noise of unit variance whose grains are about `grain` samples wide.
inline cv::Mat1f texture(int height, int width, double grain, int seed) {
  cv::Mat1f field(height, width);
  cv::RNG(seed).fill(field, cv::RNG::NORMAL, 0, 1);
  cv::GaussianBlur(field, field, {}, grain);
  return field / (cv::norm(field) / std::sqrt(height * width));
}

inline double softStep(double distance) { return 0.5 + 0.5 * std::tanh(distance); }

}  // namespace fscope::generated
