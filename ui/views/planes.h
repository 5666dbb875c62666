#pragma once

#include <QPointF>
#include <QString>
#include <vector>

#include "core/recipe/job.h"
#include "ui/model/view_place.h"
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

/// The ways in which a picture cuts through its layer.
enum class Cut {
  Own,     ///< The view's plane.
  Second,  ///< These two stand at right angles to it.
  Third,
  Volume,  ///< The whole volume, as it is turned.
  Oblique,
};

/// Whether the view leaves room for a picture of this role and cut, and the job has something for it.
bool hasPicture(const Job& job, const ViewState& view, Role role, Cut cut);

Plane planeOf(const Job& job, const ViewState& view, Role role, Cut cut = Cut::Own);

/// One of its axes, with its coordinates.
PlaneAxis planeAxis(const Job& job, const ViewState& view, Layer layer, int axis);

/// The sample of a plane without a camera that is nearest to a point, along every axis.
std::vector<Index> sampleAt(const Plane& plane, QPointF point);

/// Pictures that pan together share one of these.
Viewport ViewState::* viewportOf(const Job& job, const ViewState& view, Role role);

/// The parts that a role can show of this job. The first is the default.
std::vector<Part> partsFor(const Job& job, const ViewState& view, Role role);

/// The role's look as far as it suits the job, with the range still to be set.
Shading shadingOf(const Job& job, const ViewState& view, Role role);

/// The name of what a role shows, with its unit.
QString titleOf(const Job& job, const ViewState& view, Role role, const Plane& plane);

/// The names and units of a plane's axes, or the direction of an oblique one.
QString captionOf(const Job& job, const Plane& plane);

}  // namespace fscope::ui
