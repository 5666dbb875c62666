#pragma once

#include <QImage>
#include <QRectF>

#include "core/shading/map_shading.h"

namespace fscope::ui {

/// A method's map, coloured to lie over the image.
struct Overlay {
  /// Without a range it takes one that suits the values.
  Overlay(Report::Map map, const std::optional<Interval>& range);

  /// What it covers, in samples of the whole image.
  QRectF box() const { return {QPointF(map.box[1], map.box[0]), QPointF(map.box[3], map.box[2])}; }

  /// "Strain xx (%)"
  QString title() const;

  /// The value at a point of the image, with its name and unit. Nothing beside the map.
  QString readoutAt(QPointF point) const;

  /// The mean and deviation of the trusted values in a part of the image. Nothing if there are none.
  QString statisticsIn(const QRectF& part) const;

  Report::Map map;
  Shading shading;
  QImage image;
};

}  // namespace fscope::ui
