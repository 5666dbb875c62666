#pragma once

#include <QPointF>
#include <QSizeF>
#include <cmath>
#include <functional>
#include <optional>

#include "ui/model/session.h"
#include "ui/plots/plane.h"

// What a press of the mouse on a picture would do to the recipe.
namespace fscope::ui {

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

/// Takes hold of the region's edges, or with the region tool of its inside, or draws a new one.
std::optional<Gesture> regionGesture(const Press& press, Tool tool);

/// Halves the recipe's tiles until they fit the region, so that a region can be drawn at any size.
void fitTiles(Recipe& recipe, const RegionStep& region, const Job& job);

/// Takes hold of a mask that is there.
std::optional<Gesture> grabMask(const Press& press, Tool tool);

/// Draws a mask with the tool. `peak` is the pressed point, or that of a peak close to it.
std::optional<Gesture> drawMask(const Press& press, Tool tool, bool keep, QPointF peak);

}  // namespace fscope::ui
