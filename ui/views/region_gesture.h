#pragma once

#include <optional>

#include "ui/masks/gesture.h"
#include "ui/model/tool.h"

namespace fscope::ui {

/// Takes hold of the region's edges, or with the region tool of its inside, or draws a new one.
std::optional<Gesture> regionGesture(const Press& press, const Tool& tool);

}  // namespace fscope::ui
