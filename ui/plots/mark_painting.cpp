#include "ui/plots/mark_painting.h"

#include <QFont>
#include <QFontMetrics>
#include <QLineF>
#include <QPen>
#include <QSizeF>

#include "ui/model/quantities.h"
#include "ui/model/wording.h"
#include "ui/plots/scene_painting.h"

namespace fscope::ui {
namespace {

constexpr QColor shadow(0, 0, 0, 160);
constexpr double circleRadius = 6;

void paintOnPlate(QPainter& painter, const QRectF& plate, const QString& words, QColor colour) {
  painter.fillRect(plate, shadow);
  colour.setAlpha(255);
  painter.setPen(colour);
  painter.drawText(plate, Qt::AlignCenter, words);
}

void paintValues(QPainter& painter, const Scene& scene, const Framing& framing) {
  const QImage& cells = scene.picture.image;
  if (scene.values.empty() || scene.plane.isCurve()) return;
  const QRectF cover = framing.pixelsOf(scene.picture.cover);
  const QSizeF cell(cover.width() / cells.width(), cover.height() / cells.height());
  const QFontMetrics metrics = painter.fontMetrics();
  const auto fits = [&](int digits) {
    return std::ranges::all_of(scene.values, [&](double value) {
      return metrics.horizontalAdvance(text(number(value, digits))) + 4 < cell.width();
    });
  };
  int digits = 6;
  while (digits >= 3 && !fits(digits)) --digits;
  if (digits < 3 || cell.height() < metrics.height()) return;
  for (int at = 0; at < std::ssize(scene.values); ++at) {
    const QPoint place(at % cells.width(), at / cells.width());
    painter.setPen(qGray(cells.pixel(place)) < 128 ? Qt::white : Qt::black);
    painter.drawText(
        QRectF(cover.topLeft() + QPointF(place.x() * cell.width(), place.y() * cell.height()), cell),
        Qt::AlignCenter, text(number(scene.values[at], digits)));
  }
}

void paintShape(QPainter& painter, const Mark& mark, const QTransform& toPixels) {
  const QPointF place = toPixels.map(mark.place);
  if (mark.shape == Mark::Shape::Handle) {
    painter.fillRect(QRectF(place - QPointF(3.5, 3.5), QSizeF(7, 7)), shadow);
    painter.fillRect(QRectF(place - QPointF(2.5, 2.5), QSizeF(5, 5)), mark.colour);
    return;
  }
  QPainterPath path = toPixels.map(mark.path);
  if (mark.shape == Mark::Shape::Circle) path.addEllipse(place, circleRadius, circleRadius);
  const double width = mark.strong ? 1.8 : mark.shape == Mark::Shape::Circle ? 1.3 : 1;
  if (mark.colour.alpha() > 160) painter.strokePath(path, QPen(shadow, width + 1.6));
  painter.strokePath(path, QPen(mark.colour, width));
}

/// In the first corner around its place that is free, or else further out at the end of a line.
void paintLabel(QPainter& painter, const Mark& mark, const Framing& framing, std::vector<QRectF>& taken) {
  const QPointF place = framing.transform().map(mark.place);
  const QRectF frame = framing.frame();
  if (mark.label.isEmpty() || !frame.adjusted(-2, -2, 2, 2).contains(place)) return;
  const QSizeF size = painter.fontMetrics().size(0, mark.label) + QSize(5, 0);
  const double gap = mark.shape == Mark::Shape::Circle ? circleRadius : 3;
  const auto within = [](double start, double length, double first, double last) {
    return std::max(first, std::min(start, last - length));
  };
  for (int attempt = 0; attempt < 8; ++attempt) {
    const bool mayShift = attempt > 0;
    const double away = gap + std::max(0, attempt - 1) * size.height() / 2;
    for (int corner = 0; corner < 4; ++corner) {
      const QRectF wanted(place + QPointF(corner % 2 == 0 ? gap : -gap - size.width(),
                                          corner < 2 ? -away - size.height() : away),
                          size);
      const QRectF plate({within(wanted.left(), size.width(), frame.left(), frame.right()),
                          within(wanted.top(), size.height(), frame.top(), frame.bottom())},
                         size);
      if ((plate != wanted && !mayShift) ||
          std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(plate); }))
        continue;
      taken.push_back(plate);
      painter.setPen(QPen(mark.colour, 0.8));
      if (attempt > 1)
        painter.drawLine(place + QPointF(0, corner < 2 ? -gap : gap),
                         QPointF(std::clamp(place.x(), plate.left(), plate.right()),
                                 corner < 2 ? plate.bottom() : plate.top()));
      return paintOnPlate(painter, plate, mark.label, mark.colour);
    }
  }
}

void paintScaleBar(QPainter& painter, const PlaneAxis& axis, const Framing& framing) {
  const QRect frame = framing.frame();
  const double pixelsPerUnit = framing.transform().m11() / axis.step;
  const double longest = frame.width() / 3.5 / pixelsPerUnit;
  double length = placeOfDigit(longest, 1);
  length *= longest >= 5 * length ? 5 : longest >= 2 * length ? 2 : 1;
  const QString label = text(quantity(length, axis.unit));
  const QFontMetrics metrics = painter.fontMetrics();
  const double width = std::max<double>(length * pixelsPerUnit, metrics.horizontalAdvance(label)) + 12;
  const QRectF plate(frame.left() + 6, frame.bottom() - metrics.height() - 19, width, metrics.height() + 14);
  painter.fillRect(plate, shadow);
  painter.fillRect(
      QRectF(plate.center().x() - length * pixelsPerUnit / 2, plate.bottom() - 8, length * pixelsPerUnit, 3),
      Qt::white);
  painter.setPen(Qt::white);
  painter.drawText(plate.adjusted(0, 3, 0, 0), Qt::AlignHCenter | Qt::AlignTop, label);
}

}  // namespace

void paintMarks(QPainter& painter, const Scene& scene, const Framing& framing) {
  painter.save();
  painter.setClipRect(framing.frame());
  painter.setRenderHint(QPainter::Antialiasing);
  paintValues(painter, scene, framing);

  std::vector<const Mark*> drawn;
  std::vector<QRectF> taken;
  for (const bool strong : {true, false}) {
    for (const Mark& mark : scene.marks) {
      if (mark.strong != strong) continue;
      if (mark.shape == Mark::Shape::Circle) {
        const QRectF circle(framing.transform().map(mark.place) - QPointF(circleRadius, circleRadius),
                            QSizeF(2, 2) * circleRadius);
        if (!strong && std::ranges::any_of(taken, [&](const QRectF& other) {
              return QLineF(other.center(), circle.center()).length() < 1.5 * circleRadius;
            }))
          continue;
        taken.push_back(circle);
      }
      paintShape(painter, mark, framing.transform());
      drawn.push_back(&mark);
    }
  }
  if (scene.inset) taken.emplace_back(insetRoom(framing.frame()));
  for (const Mark* mark : drawn) paintLabel(painter, *mark, framing, taken);
  if (scene.scaleBar && !scene.plane.isCurve() && !scene.plane.column.unit.empty())
    paintScaleBar(painter, scene.plane.column, framing);
  if (!scene.note.isEmpty()) {
    QFont large = painter.font();
    large.setPixelSize(large.pixelSize() + 3);
    large.setBold(true);
    painter.setFont(large);
    paintOnPlate(
        painter,
        {framing.frame().topLeft() + QPoint(6, 6), painter.fontMetrics().size(0, scene.note) + QSize(10, 4)},
        scene.note, Qt::white);
  }
  painter.restore();
}

}  // namespace fscope::ui
