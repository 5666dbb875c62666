#pragma once

#include <QPointF>
#include <QSizeF>
#include <cmath>
#include <functional>

#include "ui/model/document.h"
#include "ui/plots/plane.h"

// What a press of the mouse on a picture would do to the recipe.
namespace fscope::ui {

/// How near, in pixels, the pointer must be to take hold of an edge.
inline constexpr double gripReach = 5;

struct Press {
  const Document& document;
  const Plane& plane;
  QPointF point;
  QSizeF pixel;  ///< The size of a pixel of the screen, in positions.

  /// On the screen.
  double pixelsBetween(QPointF first, QPointF second) const {
    return std::hypot((first.x() - second.x()) / pixel.width(), (first.y() - second.y()) / pixel.height());
  }
};

struct Gesture {
  /// The step that it changes, or -1 if it adds one.
  int step = -1;
  /// That step with the pointer at a point.
  std::function<Operation(QPointF)> shape;
  Qt::CursorShape cursor = Qt::CrossCursor;
  /// It acts on the press already. Other gestures wait until the pointer has moved.
  bool actsAtOnce = false;
};

}  // namespace fscope::ui
