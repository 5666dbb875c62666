#pragma once

#include <optional>

#include "ui/masks/gesture.h"
#include "ui/model/tool.h"

namespace fscope::ui {

/// Takes hold of the region's edges, or with the region tool of its inside, or draws a new one.
std::optional<Gesture> regionGesture(const Press& press, const Tool& tool);

/// Halves the recipe's tiles until they fit the region, so that a region can be drawn at any size.
void fitTiles(Recipe& recipe, const RegionStep& region, const Job& job);

}  // namespace fscope::ui
