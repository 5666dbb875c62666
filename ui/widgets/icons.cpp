#include "ui/widgets/icons.h"

#include <QApplication>
#include <QColor>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>
#include <QPen>
#include <QPixmap>
#include <QPointF>
#include <QPolygonF>
#include <QRect>
#include <QRectF>
#include <QSize>
#include <algorithm>

namespace fscope::ui {
namespace {

/// In a square from -10 to 10.
void drawGlyph(QPainter& painter, Icon icon) {
  const QColor ink = painter.pen().color();
  const auto through = [&](const QPolygonF& points) { painter.drawPolyline(points); };
  const auto dot = [&](QPointF centre, double radius) {
    QPainterPath disc;
    disc.addEllipse(centre, radius, radius);
    painter.fillPath(disc, ink);
  };
  switch (icon) {
    case Icon::Pan:
      for (int arm = 0; arm < 4; ++arm, painter.rotate(90)) {
        painter.drawLine(0, 0, 0, 8);
        through({{-2.5, 5.5}, {0, 8}, {2.5, 5.5}});
      }
      break;
    case Icon::Region:
      for (int corner = 0; corner < 4; ++corner, painter.rotate(90))
        through({{-7, -2.5}, {-7, -7}, {-2.5, -7}});
      break;
    case Icon::Spot:
      for (const QPointF centre : {QPointF(4.5, -4), QPointF(-4.5, 4)}) {
        painter.drawEllipse(centre, 3.8, 3.8);
        dot(centre, 1.3);
      }
      break;
    case Icon::Ring:
      for (const double radius : {4.0, 8.0}) painter.drawEllipse({}, radius, radius);
      break;
    case Icon::Wedge: through({{8.5, -1.5}, {-8.5, 1.5}, {-4.5, 7.5}, {4.5, -7.5}, {8.5, -1.5}}); break;
    case Icon::Lattice:
      dot({}, 1.9);
      for (int spot = 0; spot < 6; ++spot, painter.rotate(60)) dot({7, 0}, 1.9);
      break;
    case Icon::Line:
      painter.drawLine(-6, 6, 6, -6);
      for (const QPointF end : {QPointF(-6, 6), QPointF(6, -6)}) dot(end, 2.4);
      break;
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
    case Icon::Close:
      painter.drawLine(-5, -5, 5, 5);
      painter.drawLine(-5, 5, 5, -5);
      break;
  }
}

class GlyphEngine : public QIconEngine {
 public:
  GlyphEngine(Icon off, Icon on) : off_(off), on_(on) {}

  QIconEngine* clone() const override { return new GlyphEngine(off_, on_); }

  void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override {
    const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
    const double scale = std::min(area.width(), area.height()) / 20.0;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(QRectF(area).center());
    painter->scale(scale, scale);
    painter->setPen(QPen(QApplication::palette().color(group, QPalette::WindowText), 1.5, Qt::SolidLine,
                         Qt::RoundCap, Qt::RoundJoin));
    drawGlyph(*painter, state == QIcon::On ? on_ : off_);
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
  Icon off_;
  Icon on_;
};

}  // namespace

QIcon drawnIcon(Icon icon, std::optional<Icon> whenChecked) {
  return QIcon(new GlyphEngine(icon, whenChecked.value_or(icon)));
}

}  // namespace fscope::ui
