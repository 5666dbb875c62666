#pragma once

#include <QColor>
#include <QLineF>
#include <optional>
#include <vector>

#include "ui/model/document.h"
#include "ui/plots/scene.h"

namespace fscope::ui {

inline constexpr QColor probeColour(110, 255, 170);

/// From the plane's own samples to those of the whole image, which probes are given in.
QPointF imageOffset(const Job& job, const Plane& plane);

/// A ruler's ends, or the corners of a box or a pixel, in a plane. Nothing if the probe belongs on another.
std::optional<QLineF> probeIn(const Probe& probe, const Job& job, Role role, const Plane& plane);

/// The rulers, named regions and pixel of a plane of the image or the result.
void addProbeMarks(const Document& document, Role role, const Plane& plane, std::vector<Mark>& marks);

/// The method's map that lies over that picture, or null.
std::shared_ptr<const Overlay> overlayOn(const Document& document, Role role, const Plane& plane);

}  // namespace fscope::ui
