#include "core/methods/base/correlation/summit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace fscope {
namespace {

/// To the top of the parabola, whose curvature is first deepened by `damping`. Nothing if it has no top.
std::optional<Slopes::Vector> stepToTop(Slopes slopes, double damping) {
  auto& [height, step, matrix] = slopes;
  for (int axis = 0; axis < maxAxes; ++axis) matrix[axis][axis] -= damping;
  for (int pivot = 0; pivot < maxAxes; ++pivot) {
    if (!(matrix[pivot][pivot] < 0)) return std::nullopt;
    for (int row = 0; row < maxAxes; ++row) {
      const double share = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
      step[row] -= share * step[pivot];
      for (int column = 0; column < maxAxes; ++column) matrix[row][column] -= share * matrix[pivot][column];
    }
  }
  for (int axis = 0; axis < maxAxes; ++axis) step[axis] /= -matrix[axis][axis];
  return step;
}

/// Along a ridge there is no curvature to go by, and the least damping keeps rounding from leading anywhere.
Slopes::Vector stepUp(const Slopes& slopes) {
  double sharpest = 0;
  for (int axis = 0; axis < maxAxes; ++axis)
    sharpest = std::max(sharpest, std::abs(slopes.curvature[axis][axis]));
  for (int tries = 0; tries < 12; ++tries) {
    if (const auto step = stepToTop(slopes, 1e-4 * sharpest * std::pow(4, tries))) return *step;
  }
  return {};
}

}  // namespace

double climb(Slopes::Vector& place, const std::function<Slopes(const Slopes::Vector&)>& slopesAt) {
  constexpr int mostRounds = 12;
  constexpr double lastStep = 0.04;
  Slopes here = slopesAt(place);
  double reach = 0.5;
  for (int round = 0; round < mostRounds; ++round) {
    const Slopes::Vector step = stepUp(here);
    const double length = std::abs(std::ranges::max(step, {}, [](double part) { return std::abs(part); }));
    Slopes::Vector next = place;
    for (int axis = 0; axis < maxAxes; ++axis)
      next[axis] += step[axis] * (length > reach ? reach / length : 1);
    if (length <= std::min(lastStep, reach)) {
      place = next;
      return here.height + std::inner_product(step.begin(), step.end(), here.gradient.begin(), 0.0) / 2;
    }
    if (const Slopes there = slopesAt(next); there.height > here.height)
      std::tie(place, here) = std::pair(next, there);
    else
      reach = std::min(reach, length) / 2;
  }
  return here.height;
}

}  // namespace fscope
