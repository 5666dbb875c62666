#pragma once

#include <QPointF>
#include <functional>
#include <optional>

#include "ui/masks/gesture.h"
#include "ui/views/pane.h"

// What a press on a pane goes on to do. The pane's document must be current, and stay so while a motion is in
// use.

namespace fscope::ui {

struct Motion {
  std::function<void(QPointF pixel)> move;
  /// One of these is called on release: the first if the pointer has not moved. Either may be empty.
  std::function<void()> click, finish;
  Qt::CursorShape cursor = Qt::CrossCursor;
};

Press pressOn(const Pane& pane, QPointF pixel);

/// Draws a ruler or a named region with its tool, or takes hold of one, or of a picked spot.
std::optional<Motion> probeMotion(Session& session, const Pane& pane, QPointF pixel);

/// Measures the spot or the pixel that is there. It throws with a reason for the user.
void pickProbe(Session& session, const Pane& pane, QPointF pixel);

/// Draws the line of a spectrum's profile, or moves an end of it.
Motion lineMotion(const Pane& pane, QPointF pixel);

/// Turns the volume, or its oblique slice, by a way on the screen.
void turnBy(const Pane& pane, QPointF pixels, bool turnsCut);

}  // namespace fscope::ui
