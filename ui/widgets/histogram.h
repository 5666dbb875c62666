#pragma once

#include <QMouseEvent>
#include <QPaintEvent>
#include <QRectF>
#include <QWidget>
#include <functional>
#include <vector>

#include "core/shading/shading.h"

namespace fscope::ui {

/// The values of a picture, with a handle for each end of the range that its colours span.
class Histogram : public QWidget {
 public:
  explicit Histogram(std::function<void(Interval)> rangeDragged);

  /// A null picture leaves it blank.
  void showPicture(const Picture* picture, const Shading& shading);

  /// Where a value lies along the widget.
  double pixelOf(double value) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent*) override { held_ = nullptr; }

 private:
  Scale scale() const { return {span_, shading_.logarithmic}; }
  QRectF plotArea() const { return QRectF(rect()).adjusted(5, 2, -5, -11); }

  std::function<void(Interval)> rangeDragged_;
  Shading shading_;
  Interval span_;
  std::vector<int> counts_;
  double Interval::* held_ = nullptr;
};

}  // namespace fscope::ui
