#pragma once

#include <QColor>
#include <QPainter>

#include "ui/plots/scene.h"

// The parts of a scene that are not axes. The painter's font is that of the axes' labels.
namespace fscope::ui {

/// `blank` fills the frame where there is no picture yet.
void paintPicture(QPainter& painter, const Scene& scene, const Framing& framing, const QColor& blank);

/// The marks and the scale bar.
void paintMarks(QPainter& painter, const Scene& scene, const Framing& framing);

/// The title and the message, within a plot that is `width` wide.
void paintCaptions(QPainter& painter, const Scene& scene, const Framing& framing, const QColor& ink,
                   int width);

}  // namespace fscope::ui
