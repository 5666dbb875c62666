#pragma once

#include <QPointF>
#include <QRectF>
#include <array>
#include <vector>

#include "ui/model/document.h"
#include "ui/plots/scene.h"

namespace fscope::ui {

/// The region, masks, findings and guides that belong on a picture of this role and plane.
std::vector<Mark> marksOf(const Document& document, Role role, const Plane& plane);

/// A frequency, in cycles per pixel, and its mirror image. They take their colour from `look`, and the first
/// its period.
void addSpot(const Job& job, const Plane& plane, const std::vector<double>& cycles, const Mark& look,
             std::vector<Mark>& marks);

/// Whether a plane lies along y and x, as a report's maps and outlines do.
bool showsLastAxes(const Job& job, const Plane& plane);

/// Whether a plane of the image passes through the job's region.
bool cutsRegion(const Job& job, const Plane& plane);

/// The edges of the job's region in a plane of the image.
QRectF regionIn(const Job& job, const Plane& plane);

/// Where an end of the line profile lies in a plane of the spectrum.
QPointF lineEndIn(const std::array<double, maxAxes>& shares, const Plane& plane);

}  // namespace fscope::ui
