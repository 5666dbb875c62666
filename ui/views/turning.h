#pragma once

#include <optional>
#include <vector>

#include "core/recipe/job.h"
#include "ui/plots/plane.h"

// The camera of the 3-D view.

namespace fscope::ui {

/// Makes a plane into what a camera sees of the volume that `depth` adds to it, or of its oblique slice. The
/// volume has its true proportions where its axes have a unit in common; else the plane has no unit.
void turn(Plane& plane, const PlaneAxis& depth, const Job& job, const VolumeView& volume, bool isSlice);

/// The sample that a plane's camera sees at a column, row and depth. Nothing outside a layer of that shape.
std::optional<std::vector<Index>> sampleSeen(const Plane& plane, const Shape& shape, const Vector3& seen);

/// The same view with few enough rays and cells to follow the hand.
PictureRequest quickVersion(PictureRequest request, bool onGpu);

/// The same view with no more rays than its voxels are worth.
PictureRequest fullVersion(PictureRequest request);

/// A small maximum projection of the whole volume, which gives the span of a surface's levels.
PictureRequest surveyFor(PictureRequest request);

/// The value at a share of that span: for a spectrum, of its logarithm.
double surfaceLevel(const Picture& survey, double share);

}  // namespace fscope::ui
