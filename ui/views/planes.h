#pragma once

#include <QPointF>
#include <QString>
#include <vector>

#include "core/recipe/job.h"
#include "ui/plots/plane.h"

// From a job and a view state to what each picture shows.
namespace fscope::ui {

/// The only part that an averaged or a saved spectrum has; Complex if it has whole coefficients.
Part fixedPart(const Job& job);

/// Whether the job has anything for a picture of this role.
bool hasRole(const Job& job, Role role);

/// The coordinate, in samples, of a layer's first sample.
Index coordinateOffset(const Job& job, const ViewState& view, Layer layer, int axis);

bool allowsLogarithm(Part part);

/// The axis that orthogonal slices and the projection add to the plane. Needs three axes or more.
int depthAxis(const ViewState& view, int rank);

/// Cut 0 is the view's plane. Cuts 1 and 2 stand at right angles to it.
Plane planeOf(const Job& job, const ViewState& view, Role role, int cut = 0);

/// The view's place in a layer, along every axis.
std::vector<Index> placeIn(const Job& job, const ViewState& view, Layer layer);

/// The sample of the plane that is nearest to a point, along every axis.
std::vector<Index> sampleAt(const Plane& plane, QPointF point);

/// Moves the view's place to a sample of the plane.
void moveTo(ViewState& view, const Job& job, const Plane& plane, QPointF point);

/// Pictures that pan together share one of these.
Viewport ViewState::* viewportOf(const Job& job, Role role);

/// The parts that a role can show of this job. The first is the default.
std::vector<Part> partsFor(const Job& job, Role role);

/// The role's look as far as it suits the job, with the range still to be set.
Shading shadingOf(const Job& job, const ViewState& view, Role role);

/// The name of what a role shows, with its unit.
QString titleOf(const Job& job, const ViewState& view, Role role);

}  // namespace fscope::ui
