#pragma once

#include <QColor>
#include <QImage>
#include <QPainterPath>
#include <QPointF>
#include <QRectF>
#include <QSize>
#include <QSizeF>
#include <QString>
#include <memory>
#include <optional>
#include <vector>

#include "ui/model/overlay.h"
#include "ui/plots/plane.h"

namespace fscope::ui {

/// Something drawn over a picture, in positions.
struct Mark {
  enum class Shape {
    Outline,  ///< The path.
    Handle,   ///< A small square at `place`.
    Circle,   ///< A small circle around `place`.
  };

  enum class Use {
    Finding,
    Aid,    ///< For the hand, so never in a figure.
    Spot,   ///< It gives way where a figure labels the spots.
    Frame,  ///< Without it a turned volume could not be read, so a figure counts it with the axes.
  };

  Shape shape = Shape::Outline;
  QColor colour;
  bool strong = false;
  QPainterPath path;
  QPointF place;
  QString label;  ///< Written at `place`, unless others leave it no room.
  Use use = Use::Finding;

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

/// What stands around a picture.
struct Dress {
  bool axes = true;
  bool colourBar = true;
  bool title = true;
  /// Names stand beside the axes, as on paper. The screen saves that room, and has the scene's caption.
  bool namesAxes = false;

  bool operator==(const Dress&) const = default;
};

/// All that a picture plot draws.
struct Scene {
  QString title;
  QString caption;  ///< Across from the title, where there is room.
  bool isHighlighted = false;
  Dress dress;
  QString message;  ///< Stands in for a picture that is not there.
  Plane plane;
  Viewport viewport;
  /// Set where it shows just what a picture in this other room shows, as phase does of the magnitude.
  std::optional<QSize> leaderRoom;
  Shading shading;
  Raster picture;
  Raster veil;  ///< The masks, over a spectrum.
  /// A map over an image. The colour bar is then for that.
  std::shared_ptr<const Overlay> overlay;
  double overlayOpacity = 1;
  /// Those of the picture's cells, where they are drawn as a curve, or are few enough to be written.
  std::vector<double> values;
  std::vector<Mark> marks;
  bool scaleBar = false;
  QString note;                        ///< In the picture's top left corner.
  std::shared_ptr<const Scene> inset;  ///< In its top right corner.

  bool operator==(const Scene&) const = default;
};

}  // namespace fscope::ui
