#include "core/data/axes.h"

#include <algorithm>

#include "core/data/error.h"
#include "core/data/index.h"
#include "core/data/text.h"

namespace fscope {

namespace {
constexpr std::string_view axisLetters = "tzyx";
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

}  // namespace fscope
