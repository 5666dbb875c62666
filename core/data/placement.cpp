#include "core/data/placement.h"

#include <algorithm>

namespace fscope {

std::span<const std::string_view> namesOf(World) {
  static constexpr std::string_view names[] = {"plain", "patient", "sky"};
  return names;
}

bool Placement::fits(int rank) const {
  return !axes.empty() && std::ranges::count(axes, false, &PlacedAxis::squeezed) == rank;
}

const PlacedAxis& Placement::axis(int index) const {
  return *std::ranges::find_if(axes, [&](const PlacedAxis& axis) { return !axis.squeezed && index-- == 0; });
}

Placement Placement::withAxes(const std::vector<int>& from) const {
  if (axes.empty()) return *this;
  Placement result = *this;
  result.axes.clear();
  // The listed axes take each other's places, so that the squeezed ones keep theirs.
  auto next = from.begin();
  const auto addNewAxes = [&] {
    for (; next != from.end() && *next < 0; ++next) result.axes.emplace_back();
  };
  int index = 0;
  addNewAxes();
  for (PlacedAxis old : axes) {
    if (!old.squeezed && std::ranges::count(from, index++) > 0) {
      result.axes.push_back(axis(*next++));
      addNewAxes();
    } else {
      old.squeezed = true;
      result.axes.push_back(old);
    }
  }
  return result;
}

bool Placement::operator==(const Placement& other) const {
  return axes == other.axes && world == other.world && unit == other.unit && origin == other.origin &&
         valueUnit == other.valueUnit &&
         (header == other.header || (header && other.header && *header == *other.header));
}

Vector3 currentStep(const Placement& placement, const PlacedAxis& axis, const AxisScale& now,
                    std::string_view unit) {
  const bool isTemporal = now.unit == "s";
  if (!axis.hasDirection() || isTemporal) return {};
  if (hasSameSpacing(now, axis.scale)) return scaled(axis.step, unitFactor(placement.unit, unit).value_or(1));
  return scaled(axis.step,
                now.spacing.value_or(1) * unitFactor(now.unit, unit).value_or(1) / norm(axis.step));
}

}  // namespace fscope
