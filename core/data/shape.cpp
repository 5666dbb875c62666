#include "core/data/shape.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/data/error.h"
#include "core/data/text.h"

namespace fscope {
namespace {
constexpr std::string_view axisLetters = "tzyx";
}

Shape lengthsOfBox(const std::vector<Range>& box) {
  Shape lengths(box.size());
  std::ranges::transform(box, lengths.begin(), &Range::length);
  return lengths;
}

void checkShape(const Shape& shape) {
  if (shape.empty() || shape.size() > maxAxes) {
    fail("the array has {} axes, but 1 to {} are supported", shape.size(), maxAxes);
  }
  Index count = 1;
  for (const Index length : shape) {
    if (length < 1) fail("the shape {} has an empty axis", formatShape(shape));
    if (length > maxAxisLength || length > maxElements / count) {
      fail("the shape {} is beyond the limits of 2^30 samples along an axis and 2^40 in all",
           formatShape(shape));
    }
    count *= length;
  }
}

Index elementCount(const Shape& shape) {
  Index count = 1;
  for (const Index length : shape) count *= length;
  return count;
}

std::vector<Index> denseStrides(const Shape& shape) {
  std::vector<Index> strides(shape.size(), 1);
  for (int axis = static_cast<int>(shape.size()) - 2; axis >= 0; --axis) {
    strides[axis] = strides[axis + 1] * shape[axis + 1];
  }
  return strides;
}

std::string formatShape(const Shape& shape, std::string_view separator) {
  return fmt::format("{}", fmt::join(shape, separator));
}

Shape parseShape(std::string_view text) {
  std::string plain = lowerCase(text);
  for (const std::string_view separator : {"×", ","}) {
    for (auto at = plain.find(separator); at != std::string::npos; at = plain.find(separator)) {
      plain.replace(at, separator.size(), "x");
    }
  }
  Shape shape;
  for (const std::string_view word : split(plain, 'x')) {
    const auto length = parseInteger(word);
    if (!length) fail<UsageError>("'{}' is not a shape; write it like 480x480x480", text);
    shape.push_back(*length);
  }
  try {
    checkShape(shape);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  return shape;
}

std::string axisName(int axis, int rank) { return std::string(axisLetters.substr(maxAxes - rank + axis, 1)); }

std::string formatAxes(const std::vector<int>& axes, int rank) {
  std::string text;
  for (const int axis : axes)
    text += (text.empty() ? "" : ",") + axisName(axis < 0 ? axis + rank : axis, rank);
  return text;
}

std::vector<int> parseAxes(std::string_view text) {
  std::vector<int> axes;
  for (const std::string_view piece : split(text, ',')) {
    const std::string word = lowerCase(trim(piece));
    const auto number = parseInteger(word);
    if (word.size() == 1 && axisLetters.find(word) != std::string_view::npos) {
      axes.push_back(static_cast<int>(axisLetters.find(word)) - maxAxes);
    } else if (number && *number >= -maxAxes && *number < maxAxes) {
      axes.push_back(static_cast<int>(*number));
    } else {
      fail<UsageError>("'{}' is not an axis; use t, z, y, x or an index from -4 to 3", piece);
    }
  }
  return axes;
}

std::vector<int> resolveAxes(const std::vector<int>& axes, int rank) {
  std::vector<int> resolved;
  for (const int axis : axes) {
    if (axis < -rank || axis >= rank) {
      const bool hasName = axis < 0 && axis >= -maxAxes;
      fail("the data have {} {}, so there is no axis {}", rank, rank == 1 ? "axis" : "axes",
           hasName ? axisName(axis + maxAxes, maxAxes) : std::to_string(axis));
    }
    resolved.push_back(axis < 0 ? axis + rank : axis);
  }
  std::ranges::sort(resolved);
  if (const auto twice = std::ranges::adjacent_find(resolved); twice != resolved.end()) {
    fail<UsageError>("axis {} is named twice", axisName(*twice, rank));
  }
  return resolved;
}

Index largestPrimeFactor(Index length) {
  Index largest = 1;
  for (Index factor = 2; factor * factor <= length; ++factor) {
    for (; length % factor == 0; length /= factor) largest = factor;
  }
  return std::max(largest, length);
}

Index nextEvenFastLength(Index length) { return length > 1 ? 2 * nextFastLength(ceilDiv(length, 2)) : 1; }

Index nextFastLength(Index length) {
  for (length = std::max<Index>(length, 1);; ++length) {
    Index rest = length;
    for (const Index factor : {2, 3, 5, 7}) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return length;
  }
}

}  // namespace fscope
