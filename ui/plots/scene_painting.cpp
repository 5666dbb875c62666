#include "ui/plots/scene_painting.h"

#include <QFont>
#include <QFontMetrics>
#include <QPen>
#include <QSizeF>

#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

constexpr QColor shadow(0, 0, 0, 150);

void paintRaster(QPainter& painter, const Raster& raster, const Framing& framing, bool maySmooth) {
  if (raster.image.isNull()) return;
  const QRectF target = framing.pixelsOf(raster.cover);
  const QTransform toPixels(target.width() / raster.image.width(), 0, 0,
                            target.height() / raster.image.height(), target.left(), target.top());
  // Only the visible cells: a picture from before a deep zoom would span millions of pixels.
  const QRect cells =
      toPixels.inverted().mapRect(target & framing.frame()).toAlignedRect() & raster.image.rect();
  if (cells.isEmpty()) return;
  const double growth = std::max(toPixels.m11(), toPixels.m22());
  painter.setRenderHint(QPainter::SmoothPixmapTransform, maySmooth && growth > 1.02 && growth < 3);
  painter.drawImage(toPixels.mapRect(QRectF(cells)), raster.image, cells);
}

void paintLabel(QPainter& painter, QPointF baseline, const QString& label, const QColor& colour) {
  painter.setPen(shadow);
  painter.drawText(baseline + QPointF(1, 1), label);
  painter.setPen(colour);
  painter.drawText(baseline, label);
}

void paintMark(QPainter& painter, const Mark& mark, const QTransform& toPixels) {
  const QPointF place = toPixels.map(mark.place);
  if (mark.shape == Mark::Shape::Handle) {
    painter.fillRect(QRectF(place - QPointF(3.5, 3.5), QSizeF(7, 7)), shadow);
    painter.fillRect(QRectF(place - QPointF(2.5, 2.5), QSizeF(5, 5)), mark.colour);
    return;
  }
  QPainterPath path = toPixels.map(mark.path);
  if (mark.shape == Mark::Shape::Circle) path.addEllipse(place, 6, 6);
  painter.strokePath(path, QPen(mark.colour, mark.strong ? 1.8 : 1));
  if (!mark.label.isEmpty()) paintLabel(painter, place + QPointF(6, -5), mark.label, mark.colour);
}

void paintScaleBar(QPainter& painter, const PlaneAxis& axis, const Framing& framing) {
  const QRect frame = framing.frame();
  const double pixelsPerUnit = framing.transform().m11() / axis.step;
  const double longest = frame.width() / 3.5 / pixelsPerUnit;
  double length = std::pow(10, std::floor(std::log10(longest)));
  length *= longest >= 5 * length ? 5 : longest >= 2 * length ? 2 : 1;
  const QString label = say("{} {}", number(length), unitName(axis.unit));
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

void paintPicture(QPainter& painter, const Scene& scene, const Framing& framing, const QColor& blank) {
  painter.setClipRect(framing.frame());
  painter.setRenderHint(QPainter::Antialiasing, false);
  if (!scene.plane.isCurve()) {
    const bool isCovered =
        !scene.picture.image.isNull() &&
        framing.pixelsOf(scene.picture.cover).adjusted(-0.5, -0.5, 0.5, 0.5).contains(framing.frame());
    if (!isCovered) painter.fillRect(framing.frame(), blank);
    paintRaster(painter, scene.picture, framing, scene.plane.layer != Layer::Spectrum);
  }
  painter.setOpacity(scene.plane.isCurve() ? 0.3 : 1);
  paintRaster(painter, scene.veil, framing, false);
}

void paintMarks(QPainter& painter, const Scene& scene, const Framing& framing) {
  painter.save();
  painter.setClipRect(framing.frame());
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Mark& mark : scene.marks) paintMark(painter, mark, framing.transform());
  if (scene.scaleBar && !scene.plane.isCurve()) paintScaleBar(painter, scene.plane.column, framing);
  painter.restore();
}

void paintCaptions(QPainter& painter, const Scene& scene, const Framing& framing, const QColor& ink,
                   int width) {
  const QRect frame = framing.frame();
  painter.setPen(ink);
  painter.drawText(frame.adjusted(8, 4, -8, -4), Qt::AlignCenter | Qt::TextWordWrap, scene.message);
  QFont bold = painter.font();
  bold.setBold(true);
  bold.setPixelSize(bold.pixelSize() + 1);
  painter.setFont(bold);
  const QFontMetrics metrics(bold);
  const QString title = metrics.elidedText(scene.title, Qt::ElideRight, width - 8);
  painter.drawText(std::min(frame.left(), width - 4 - metrics.horizontalAdvance(title)),
                   frame.top() - metrics.descent() - 4, title);
}

}  // namespace fscope::ui
