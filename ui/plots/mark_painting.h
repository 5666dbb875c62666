#pragma once

#include <QPainter>

#include "ui/plots/scene.h"

namespace fscope::ui {

/// What lies on a scene's picture: its numbers, marks, scale bar and note. Each has a dark edge or plate, so
/// that it shows on any colour. Of circles and labels that would pile up, the strong and the first are drawn.
void paintMarks(QPainter& painter, const Scene& scene, const Framing& framing);

}  // namespace fscope::ui
