#pragma once

#include <QRectF>
#include <optional>
#include <vector>

#include "ui/model/document.h"

namespace fscope::ui {

/// All that a layer's values depend on. Pictures of equal content and request are equal.
struct Content {
  int dataId = 0;
  Layer layer = Layer::Image;
  std::optional<Transform> transform;
  std::vector<Step> masks;
  Calibration calibration;

  bool operator==(const Content&) const = default;
};

Content contentOf(const Document& document, Layer layer);

struct Order {
  Content content;
  PictureRequest request;

  bool operator==(const Order&) const = default;
};

/// A picture that the engine made, and what was asked of it.
struct Delivery {
  Order order;
  Shape shape;  ///< Of the whole layer.
  Picture picture;

  /// In shares of the whole plane.
  QRectF cover() const;
};

}  // namespace fscope::ui
