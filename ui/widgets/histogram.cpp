#include "ui/widgets/histogram.h"

#include <QColor>
#include <QPainter>
#include <QPalette>

#include "core/shading/contrast.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace fscope::ui {

Histogram::Histogram(std::function<void(Interval)> rangeDragged) : rangeDragged_(std::move(rangeDragged)) {
  named(this, "histogram", "Drag the ends of the range to set the contrast");
  setFixedHeight(52);
  setCursor(Qt::SizeHorCursor);
}

void Histogram::showPicture(const Picture* picture, const Shading& shading) {
  shading_ = shading;
  update();
  if (held_ != nullptr && picture != nullptr) return;  // The axis holds still under a drag.
  held_ = nullptr;
  counts_.clear();
  if (picture == nullptr) return;
  const Scale around(shading.range, shading.logarithmic);
  const Interval values = sampledSpan(*picture, shading.part, shading.logarithmic).value_or(shading.range);
  span_ = {std::clamp(values.low, around.valueAt(-0.5), around.valueAt(-0.05)),
           std::clamp(values.high, around.valueAt(1.05), around.valueAt(3))};
  counts_ = histogram(*picture, shading.part, scale(), 96);
}

double Histogram::pixelOf(double value) const {
  return plotArea().left() + scale().shareOf(value) * plotArea().width();
}

void Histogram::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  if (counts_.empty()) return;
  const QRectF area = plotArea();
  const double step = area.width() / static_cast<double>(counts_.size());
  const double tallest = std::sqrt(std::max(1, std::ranges::max(counts_)));
  const Scale colouring(shading_.range, shading_.logarithmic);
  for (int bin = 0; bin < std::ssize(counts_); ++bin) {
    const double left = area.left() + bin * step;
    const double bar = std::sqrt(counts_[bin]) / tallest * area.height();
    const double share = colouring.shareOf(scale().valueAt((bin + 0.5) * step / area.width()));
    painter.fillRect(QRectF(left, area.bottom() - bar, step, bar),
                     withAlpha(palette().color(QPalette::Text), share > 0 && share < 1 ? 130 : 55));
    painter.fillRect(QRectF(left, area.bottom() + 2, step, 7),
                     QColor(coloursOf(shading_.map)[static_cast<int>(share * 255)]));
  }
  for (const double end : {shading_.range.low, shading_.range.high}) {
    painter.fillRect(QRectF(pixelOf(end) - 1, 0, 2, height()), palette().highlight());
    painter.fillRect(QRectF(pixelOf(end) - 4, 0, 8, 9), palette().highlight());
  }
}

void Histogram::mousePressEvent(QMouseEvent* event) {
  if (counts_.empty()) return;
  const double middle = (pixelOf(shading_.range.low) + pixelOf(shading_.range.high)) / 2;
  held_ = event->position().x() < middle ? &Interval::low : &Interval::high;
  mouseMoveEvent(event);
}

void Histogram::mouseMoveEvent(QMouseEvent* event) {
  if (held_ == nullptr) return;
  Interval range = shading_.range;
  range.*held_ = scale().valueAt(
      std::clamp((event->position().x() - plotArea().left()) / plotArea().width(), -1.0, 2.0));
  if (range.low < range.high) rangeDragged_(range);
}

}  // namespace fscope::ui
