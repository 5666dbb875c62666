#include "core/data/shape.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/data/error.h"
#include "core/data/text.h"

namespace fscope {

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

Shape positionOf(Index element, const Shape& shape) {
  Shape place = denseStrides(shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) place[axis] = element / place[axis] % shape[axis];
  return place;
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

}  // namespace fscope
