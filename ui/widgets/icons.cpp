#include "ui/widgets/icons.h"

#include <QApplication>
#include <QColor>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPen>
#include <QPixmap>
#include <QPointF>
#include <QPolygonF>
#include <QRect>
#include <QRectF>
#include <QSize>
#include <algorithm>
#include <functional>

namespace fscope::ui {
namespace {

/// In a square from -10 to 10.
void drawGlyph(QPainter& painter, Icon icon) {
  const QColor ink = painter.pen().color();
  const auto through = [&](const QPolygonF& points) { painter.drawPolyline(points); };
  switch (icon) {
    case Icon::Open:
      through({{6, -1}, {6, -4}, {-1, -4}, {-3, -6}, {-8, -6}, {-8, 6}, {6, 6}, {9, -1}, {-5, -1}, {-8, 6}});
      break;
    case Icon::Export:
      through({{-7, 2}, {-7, 7}, {7, 7}, {7, 2}});
      through({{-4, -3.5}, {0, -7.5}, {4, -3.5}});
      painter.drawLine(0, -7, 0, 3);
      break;
    case Icon::Play:
      painter.setBrush(ink);
      painter.drawPolygon(QPolygonF{{-4, -6}, {6, 0}, {-4, 6}});
      break;
    case Icon::Pause:
      for (const double left : {-5.5, 1.5}) painter.fillRect(QRectF(left, -6.5, 4, 13), ink);
      break;
    case Icon::Folded: through({{-3, -7}, {4, 0}, {-3, 7}}); break;
    case Icon::Unfolded: through({{-7, -3}, {0, 4}, {7, -3}}); break;
    case Icon::Close:
      painter.drawLine(-5, -5, 5, 5);
      painter.drawLine(-5, 5, 5, -5);
      break;
  }
}

class GlyphEngine : public QIconEngine {
 public:
  using Drawing = std::function<void(QPainter&, QIcon::State)>;

  explicit GlyphEngine(Drawing draw) : draw_(std::move(draw)) {}

  QIconEngine* clone() const override { return new GlyphEngine(draw_); }

  void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override {
    const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
    const double scale = std::min(area.width(), area.height()) / 20.0;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(QRectF(area).center());
    painter->scale(scale, scale);
    painter->setPen(QPen(QApplication::palette().color(group, QPalette::WindowText), 1.5, Qt::SolidLine,
                         Qt::RoundCap, Qt::RoundJoin));
    draw_(*painter, state);
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap drawn(size);
    drawn.fill(Qt::transparent);
    QPainter painter(&drawn);
    paint(&painter, drawn.rect(), mode, state);
    return drawn;
  }

 private:
  Drawing draw_;
};

}  // namespace

QIcon drawnIcon(Icon icon, std::optional<Icon> whenChecked) {
  return QIcon(new GlyphEngine([=](QPainter& painter, QIcon::State state) {
    drawGlyph(painter, state == QIcon::On ? whenChecked.value_or(icon) : icon);
  }));
}

QIcon drawnIcon(const Tool& tool) {
  return QIcon(new GlyphEngine([&tool](QPainter& painter, QIcon::State) { tool.drawIcon(painter); }));
}

}  // namespace fscope::ui
