#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/index.h"

namespace fscope {

/// Axis lengths in C order: the fastest axis comes last.
using Shape = std::vector<Index>;

/// One entry for each of four axes, from entries for the last ones.
template <class T, class From>
std::array<T, maxAxes> overFourAxes(const std::vector<From>& values, T fill) {
  std::array<T, maxAxes> result;
  result.fill(fill);
  for (std::size_t axis = 0; axis < values.size(); ++axis)
    result[maxAxes - values.size() + axis] = static_cast<T>(values[axis]);
  return result;
}

/// The entries of those axes.
template <class T>
std::vector<T> alongAxes(const std::vector<T>& values, const std::vector<int>& axes) {
  std::vector<T> chosen(axes.size());
  for (std::size_t index = 0; index < axes.size(); ++index) chosen[index] = values[axes[index]];
  return chosen;
}

/// A half-open range of positions along one axis.
struct Range {
  Index begin = 0;
  Index end = 0;

  Index length() const { return end - begin; }
  bool operator==(const Range&) const = default;
};

Shape lengthsOfBox(const std::vector<Range>& box);

/// Throws unless the shape has 1 to maxAxes axes, none empty, within maxAxisLength and maxElements.
void checkShape(const Shape& shape);

Index elementCount(const Shape& shape);

/// Distance in elements between neighbours along each axis of a dense array.
std::vector<Index> denseStrides(const Shape& shape);

/// The position along each axis of that element of a dense array.
Shape positionOf(Index element, const Shape& shape);

/// "480x480x480"
std::string formatShape(const Shape& shape, std::string_view separator = "x");

/// Reads "480x480x480"; × and commas separate too. Throws UsageError.
Shape parseShape(std::string_view text);

}  // namespace fscope
