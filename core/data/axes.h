#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fscope {

/// Axes are named t, z, y, x from the end.
std::string axisName(int axis, int rank);

/// "y,x"
std::string formatAxes(const std::vector<int>& axes, int rank);

/// Reads "y,x", "0,1" or "-1". A name becomes a negative index, so that it suits any rank. Throws UsageError.
std::vector<int> parseAxes(std::string_view text);

/// Turns indices of either sign into sorted ones from 0. Throws if one is missing or named twice.
std::vector<int> resolveAxes(const std::vector<int>& axes, int rank);

}  // namespace fscope
