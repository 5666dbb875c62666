#pragma once

#include <QColor>
#include <QImage>
#include <QPainterPath>
#include <QPointF>
#include <QRectF>
#include <QSize>
#include <QSizeF>
#include <QString>
#include <optional>
#include <vector>

#include "ui/plots/plane.h"

namespace fscope::ui {

/// Something drawn over a picture, in positions.
struct Mark {
  enum class Shape {
    Outline,  ///< The path.
    Handle,   ///< A small square at `place`.
    Circle,   ///< A small circle around `place`.
  };

  Shape shape = Shape::Outline;
  QColor colour;
  bool strong = false;
  QPainterPath path;
  QPointF place;
  QString label;  ///< Written at `place`.

  bool operator==(const Mark&) const = default;
};

inline QPainterPath ellipseAt(QPointF centre, QSizeF halfAxes) {
  QPainterPath path;
  path.addEllipse(centre, halfAxes.width(), halfAxes.height());
  return path;
}

inline QPainterPath segment(QPointF from, QPointF to) {
  QPainterPath path(from);
  path.lineTo(to);
  return path;
}

struct Raster {
  QImage image;
  QRectF cover;  ///< In shares of the whole plane.

  bool operator==(const Raster& other) const {
    return image.cacheKey() == other.image.cacheKey() && cover == other.cover;
  }
};

/// All that a picture plot draws.
struct Scene {
  QString title;
  QString message;  ///< Stands in for a picture that is not there.
  Plane plane;
  Viewport viewport;
  /// Set where it shows just what a plot of this other size shows, as phase does of the magnitude.
  std::optional<QSize> leaderSize;
  Shading shading;
  Raster picture;
  Raster veil;                ///< The masks, over a spectrum.
  std::vector<double> curve;  ///< The values of one-dimensional data, across picture.cover.
  std::vector<Mark> marks;
  bool scaleBar = false;

  bool operator==(const Scene&) const = default;
};

}  // namespace fscope::ui
