#include "core/shading/contrast.h"

#include <numbers>
#include <numeric>

namespace fscope {
namespace {

constexpr Interval wholeTurn{-std::numbers::pi, std::numbers::pi};

bool canShow(double value, bool logarithmic) { return std::isfinite(value) && (!logarithmic || value > 0); }

/// NaN for a ray that met nothing.
double shownAt(const Picture& picture, std::size_t cell, Part part) {
  return picture.cells[cell].phase == missedRay ? NAN : partOf(picture.cells[cell], part, picture.scale);
}

/// A step through the cells that takes some 10,000 of them and visits every column.
std::size_t samplingStep(const Picture& picture) {
  std::size_t step = picture.cells.size() / 10000 + 1;
  while (std::gcd(step, static_cast<std::size_t>(std::max(picture.width, 1))) != 1) ++step;
  return step;
}

double percentile(std::vector<double>& values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

std::optional<Interval> spanOf(const Picture& picture, Part part, bool logarithmic, std::size_t step) {
  Interval span{HUGE_VAL, -HUGE_VAL};
  for (std::size_t cell = 0; cell < picture.cells.size(); cell += step) {
    const double value = shownAt(picture, cell, part);
    if (canShow(value, logarithmic)) span = {std::min(span.low, value), std::max(span.high, value)};
  }
  return span.high > span.low ? std::optional(span) : std::nullopt;
}

Interval widenedIfEmpty(Interval range, bool logarithmic) {
  if (range.high > range.low) return range;
  if (logarithmic) return {range.high / 10, range.high * 10};
  const double margin = range.low == 0 ? 1 : std::abs(range.low) / 2;
  return {range.low - margin, range.low + margin};
}

/// Whether a cell holds the position or a neighbour of it, into which a window spreads it.
bool touches(int cell, int cells, Range range, std::optional<Index> position) {
  if (!position) return true;
  const Index first = range.begin + cell * range.length() / cells;
  const Index end = range.begin + (cell + 1) * range.length() / cells;
  const Index reach = range.length() > 16 ? 1 : 0;
  return first <= *position + reach && end > *position - reach;
}

}  // namespace

Interval imageRange(const Picture& picture, Part part, bool logarithmic) {
  if (part == Part::Phase) return wholeTurn;
  std::vector<double> values;
  const std::size_t step = samplingStep(picture);
  for (std::size_t cell = 0; cell < picture.cells.size(); cell += step) {
    const double value = shownAt(picture, cell, part);
    if (canShow(value, logarithmic)) values.push_back(value);
  }
  if (values.empty()) values.push_back(1);
  const Interval range{percentile(values, 0.002), percentile(values, 0.998)};
  if (range.high > range.low) return range;
  return valueSpan(picture, part, logarithmic).value_or(widenedIfEmpty(range, logarithmic));
}

Interval spectrumRange(const Picture& picture, Part part, bool logarithmic, const ZeroFrequency& zero) {
  if (part == Part::Phase) return wholeTurn;
  std::vector<double> values;
  double largest = 0;
  const auto shownBesideZero = [&](std::size_t cell) {
    const auto row = static_cast<int>(cell / picture.width), column = static_cast<int>(cell % picture.width);
    const bool isZero = (zero.row || zero.column) &&
                        touches(row, picture.height, picture.request.rows, zero.row) &&
                        touches(column, picture.width, picture.request.columns, zero.column);
    return isZero ? NAN : std::abs(shownAt(picture, cell, part));
  };
  for (std::size_t cell = 0, step = samplingStep(picture); cell < picture.cells.size(); cell += step) {
    if (const double value = shownBesideZero(cell); canShow(value, logarithmic))
      largest = std::max(largest, values.emplace_back(value));
  }
  float largestSize = 0;
  for (std::size_t first = 0; first < picture.cells.size(); first += picture.width) {
    const auto row = std::span(picture.cells).subspan(first, picture.width);
    int larger = 0;
    for (const PictureCell& cell : row) larger += std::abs(cell.value) > largestSize ? 1 : 0;
    for (std::size_t column = 0; column < row.size() && larger > 0; ++column) {
      if (std::abs(row[column].value) <= largestSize) continue;
      const double value = shownBesideZero(first + column);
      if (!canShow(value, logarithmic)) continue;
      largestSize = std::abs(row[column].value);
      largest = std::max(largest, value);
    }
  }
  if (values.empty()) values.push_back(largest);
  if (largest == 0) return imageRange(picture, part, logarithmic);
  const double bright = percentile(values, 0.999);
  if (!logarithmic) {
    const double high = bright > 0 ? bright : largest;
    return {part == Part::Real || part == Part::Imag ? -high : 0, high};
  }
  // Far below the largest value there is only rounding error.
  const double depth = part == Part::Power || part == Part::Psd ? 1e-12 : 1e-6;
  const double low = std::max(percentile(values, 0.1), largest * depth);
  // A third of the way on to the largest value, so that a lone peak stands out of its background.
  const double top = std::max(bright, low);
  return widenedIfEmpty({low, top * std::cbrt(largest / top)}, true);
}

std::optional<Interval> valueSpan(const Picture& picture, Part part, bool logarithmic) {
  return spanOf(picture, part, logarithmic, 1);
}

std::optional<Interval> sampledSpan(const Picture& picture, Part part, bool logarithmic) {
  return spanOf(picture, part, logarithmic, samplingStep(picture));
}

std::vector<int> histogram(const Picture& picture, Part part, const Scale& scale, int bins) {
  std::vector<int> counts(bins);
  const std::size_t step = samplingStep(picture);
  for (std::size_t cell = 0; cell < picture.cells.size(); cell += step) {
    const double value = shownAt(picture, cell, part);
    if (!std::isnan(value)) ++counts[std::min(bins - 1, static_cast<int>(scale.shareOf(value) * bins))];
  }
  return counts;
}

}  // namespace fscope
