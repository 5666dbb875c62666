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

/// "480x480x480"
std::string formatShape(const Shape& shape, std::string_view separator = "x");

/// Reads "480x480x480"; × and commas separate too. Throws UsageError.
Shape parseShape(std::string_view text);

/// Axes are named t, z, y, x from the end.
std::string axisName(int axis, int rank);

/// "y,x"
std::string formatAxes(const std::vector<int>& axes, int rank);

/// Reads "y,x", "0,1" or "-1". A name becomes a negative index, so that it suits any rank. Throws UsageError.
std::vector<int> parseAxes(std::string_view text);

/// Turns indices of either sign into sorted ones from 0. Throws if one is missing or named twice.
std::vector<int> resolveAxes(const std::vector<int>& axes, int rank);

/// The least length from `length` on whose prime factors are at most 7.
Index nextFastLength(Index length);

/// The least even one, or 1. cuFFT takes half as long again over 525³ as over 540³.
Index nextEvenFastLength(Index length);

Index largestPrimeFactor(Index length);

}  // namespace fscope
