#pragma once

#include <QColor>
#include <QPainter>

#include "ui/plots/scene.h"

// The parts of a scene that are not axes. The painter's font is that of the axes' labels.
namespace fscope::ui {

/// `blank` fills the frame where there is no picture yet.
void paintPicture(QPainter& painter, const Scene& scene, const Framing& framing, const QColor& blank);

/// Where a scene's plane lies in a room.
Framing framingIn(const Scene& scene, const QRect& room);

QRect insetRoom(const QRect& frame);
void paintInset(QPainter& painter, const Scene& inset, const QRect& frame);

/// The title and the caption, above the frame and not past `right`.
void paintHeading(QPainter& painter, const Scene& scene, const QRect& frame, int right,
                  const QColor& titleInk, const QColor& captionInk);

}  // namespace fscope::ui
