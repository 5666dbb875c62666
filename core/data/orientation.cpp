#include "core/data/orientation.h"

#include <algorithm>
#include <cmath>

#include "core/data/axes.h"

namespace fscope {
namespace {

/// For each axis of `reference`, the axis of `other` that runs along it. Empty if one has none.
std::vector<int> partnerAxes(const Placement& other, const Placement& reference, int rank) {
  constexpr double widestAngle = 25;
  std::vector<int> partners;
  for (int axis = 0; axis < rank; ++axis) {
    const PlacedAxis& wanted = reference.axis(axis);
    int best = -1;
    double bestAngle = widestAngle;
    for (int candidate = 0; candidate < rank; ++candidate) {
      const PlacedAxis& found = other.axis(candidate);
      if (std::ranges::count(partners, candidate) > 0 || found.hasDirection() != wanted.hasDirection())
        continue;
      const double angle =
          wanted.hasDirection() ? 90 - std::abs(angleBetween(found.step, wanted.step) - 90) : 0;
      if (angle < bestAngle) std::tie(best, bestAngle) = std::pair(candidate, angle);
    }
    if (best < 0) return {};
    partners.push_back(best);
  }
  return partners;
}

}  // namespace

Array inAxisOrderOf(const Array& other, const Array& reference, const Progress& progress) {
  const int rank = reference.rank();
  if (other.spectrum || reference.spectrum || other.rank() != rank || !other.placement.fits(rank) ||
      !reference.placement.fits(rank) || other.placement.world != reference.placement.world) {
    return other;
  }
  const std::vector<int> order = partnerAxes(other.placement, reference.placement, rank);
  if (order.empty()) return other;
  std::vector<int> reversed;
  for (int axis = 0; axis < rank; ++axis) {
    if (dot(other.placement.axis(order[axis]).step, reference.placement.axis(axis).step) < 0)
      reversed.push_back(axis);
  }
  return other.permuted(order, reversed, progress);
}

std::optional<std::string> obliqueCellNotice(const Array& array, const std::vector<int>& axes) {
  const Placement& placement = array.spectrum ? array.spectrum->originalPlacement : array.placement;
  if (!placement.fits(array.rank())) return std::nullopt;
  double worst = 90;
  std::vector<int> pair;
  for (const int one : axes) {
    for (const int other : axes) {
      if (one >= other || !placement.axis(one).hasDirection() || !placement.axis(other).hasDirection())
        continue;
      const double angle = angleBetween(placement.axis(one).step, placement.axis(other).step);
      if (std::abs(angle - 90) <= std::max(std::abs(worst - 90), 0.1)) continue;
      worst = angle;
      pair = {one, other};
    }
  }
  if (pair.empty()) return std::nullopt;
  // A true frequency is between 1/√(1 + |cos|) and 1/√(1 − |cos|) times the one that is shown.
  const Vector3& one = placement.axis(pair[0]).step;
  const Vector3& other = placement.axis(pair[1]).step;
  const double error = 1 / std::sqrt(1 - std::abs(dot(one, other)) / norm(one) / norm(other)) - 1;
  return fmt::format(
      "The axes {} and {} meet at an angle of {:.4g}°, but radii, periods and directions are taken as for a "
      "right angle, so they can be off by about {:.2g}%. Resample the data on a right-angled grid first.",
      axisName(pair[0], array.rank()), axisName(pair[1], array.rank()), worst, std::min(100 * error, 99.0));
}

}  // namespace fscope
