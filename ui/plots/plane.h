#pragma once

#include <QPointF>
#include <QRect>
#include <QRectF>
#include <QString>
#include <QTransform>
#include <optional>
#include <string>
#include <vector>

#include "ui/model/view_state.h"

// Positions count samples, with the middle of sample i at i. In a point, x is the column and y the row.
namespace fscope::ui {

struct PlaneAxis {
  int axis = -1;
  Index length = 1;
  double origin = 0;  ///< The position that is labelled 0.
  double step = 1;    ///< From one sample to the next, in `unit`.
  std::string unit;
  QString name;

  bool operator==(const PlaneAxis&) const = default;
  double coordinateOf(double position) const { return (position - origin) * step; }
};

/// A two-dimensional cut through a layer, or all of a one-dimensional one.
struct Plane {
  Layer layer = Layer::Image;
  PlaneAxis row;
  PlaneAxis column;
  std::vector<Index> position;  ///< For every axis; 0 along the plane's own.
  std::optional<int> projectAxis;
  /// With one, rows and columns are those that it sees, and their `axis` only names the volume's.
  std::optional<Camera> camera;
  Casting casting = Casting::Maximum;
  bool ofPower = false;
  /// Width over height of the whole plane. Nothing where the axes have no common measure.
  std::optional<double> aspect;

  bool operator==(const Plane&) const = default;
  bool isCurve() const { return row.axis < 0; }
  /// It looks through a volume, and not at one plane of it.
  bool isTurnedVolume() const { return camera && casting != Casting::Slice; }
  /// Those of the camera's volume, in the order of a Vector3.
  std::array<int, 3> volumeAxes() const { return {column.axis, row.axis, camera.value().depthAxis}; }
};

/// Where a plane lies on the screen.
class Framing {
 public:
  /// `room` is the area that the picture may fill.
  Framing(const Plane& plane, const Viewport& viewport, const QRect& room);

  /// The same view of the plane, scaled to fill another room.
  Framing scaledInto(const QRect& room) const;

  const Plane& plane() const { return plane_; }
  /// The visible part of the plane.
  const QRect& frame() const { return frame_; }

  /// From positions to pixels.
  QTransform transform() const;
  QPointF positionAt(QPointF pixel) const { return transform().inverted().map(pixel); }

  /// The pixels of a rectangle that is given in shares of the whole plane.
  QRectF pixelsOf(const QRectF& shares) const;

  /// The visible samples, in no more cells than they have pixels.
  PictureRequest request(double pixelRatio) const;

  Viewport zoomed(double factor, QPointF aboutPixel) const;
  Viewport panned(QPointF pixels) const;

 private:
  Viewport placed(const QRectF& whole, double zoom) const;

  Plane plane_;
  Viewport viewport_;
  QRect room_;
  QRect frame_;
  QRectF whole_;
};

}  // namespace fscope::ui
