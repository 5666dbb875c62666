#pragma once

#include <vector>

#include "ui/model/document.h"
#include "ui/plots/scene.h"

namespace fscope::ui {

/// A turned volume's edges with the names and lengths of its axes, its region, and where the oblique slice
/// lies.
void addVolumeMarks(const Document& document, Role role, const Plane& plane, std::vector<Mark>& marks);

}  // namespace fscope::ui
