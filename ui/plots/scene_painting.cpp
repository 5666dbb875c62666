#include "ui/plots/scene_painting.h"

#include <QFont>
#include <QFontMetrics>
#include <QPaintEngine>
#include <QPen>

#include "ui/plots/mark_painting.h"

namespace fscope::ui {
namespace {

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
  painter.setRenderHint(QPainter::SmoothPixmapTransform,
                        (framing.plane().isTurnedVolume() && growth > 1.4) ||
                            (maySmooth && !framing.plane().isTurnedVolume() && growth > 1.02 && growth < 3));
  painter.drawImage(toPixels.mapRect(QRectF(cells)), raster.image, cells);
}

}  // namespace

void paintPicture(QPainter& painter, const Scene& scene, const Framing& framing, const QColor& blank) {
  if (painter.paintEngine()->type() == QPaintEngine::SVG) {
    // Qt's writer cannot crop an image, and viewers would blur its cells.
    const int ratio = scene.picture.image.size() == framing.frame().size() ? 1 : 3;
    QImage drawn(framing.frame().size() * ratio, QImage::Format_RGB32);
    if (drawn.isNull()) throw std::bad_alloc();
    drawn.fill(Qt::white);
    QPainter onImage(&drawn);
    onImage.scale(ratio, ratio);
    onImage.translate(-framing.frame().topLeft());
    paintPicture(onImage, scene, framing, blank);
    return painter.drawImage(framing.frame(), drawn);
  }
  painter.setClipRect(framing.frame());
  painter.setRenderHint(QPainter::Antialiasing, false);
  if (!scene.plane.isCurve()) {
    const bool isCovered =
        !scene.picture.image.isNull() &&
        framing.pixelsOf(scene.picture.cover).adjusted(-0.5, -0.5, 0.5, 0.5).contains(framing.frame());
    if (!isCovered) painter.fillRect(framing.frame(), blank);
    paintRaster(painter, scene.picture, framing, scene.plane.layer != Layer::Spectrum);
  }
  if (scene.overlay) {
    const QTransform toShares = QTransform::fromScale(1 / static_cast<double>(scene.plane.column.length),
                                                      1 / static_cast<double>(scene.plane.row.length));
    painter.setOpacity(scene.overlayOpacity);
    paintRaster(painter, {scene.overlay->image, toShares.mapRect(scene.overlay->box().translated(0.5, 0.5))},
                framing, true);
  }
  painter.setOpacity(scene.plane.isCurve() ? 0.3 : 1);
  paintRaster(painter, scene.veil, framing, false);
}

QRect insetRoom(const QRect& frame) {
  const int side = std::max(8, std::min(frame.width() * 2 / 5, frame.height() - 12));
  return {frame.right() - 5 - side, frame.top() + 6, side, side};
}

void paintInset(QPainter& painter, const Scene& inset, const QRect& frame) {
  const QRect room = insetRoom(frame);
  const QSize size = framingIn(inset, room).frame().size();
  const Framing framing = framingIn(inset, {room.topRight() - QPoint(size.width() - 1, 0), size});
  painter.save();
  paintPicture(painter, inset, framing, Qt::black);
  painter.restore();
  paintMarks(painter, inset, framing);
  painter.setPen(QPen(Qt::white, 1.5, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(QRectF(framing.frame()));
}

Framing framingIn(const Scene& scene, const QRect& room) {
  const Framing framing(scene.plane, scene.viewport,
                        {room.topLeft(), scene.leaderRoom.value_or(room.size())});
  return scene.leaderRoom.value_or(room.size()) != room.size() ? framing.scaledInto(room) : framing;
}

void paintHeading(QPainter& painter, const Scene& scene, const QRect& frame, int right,
                  const QColor& titleInk, const QColor& captionInk) {
  const int baseline = frame.top() - painter.fontMetrics().descent() - 3;
  if (!scene.dress.title) return;
  const QFont plain = painter.font();
  QFont bold = plain;
  bold.setBold(true);
  bold.setPixelSize(bold.pixelSize() + 1);
  const QFontMetrics metrics(bold);
  const QString title = metrics.elidedText(scene.title, Qt::ElideMiddle, right - 2);
  const int start = std::min(frame.left(), right - metrics.horizontalAdvance(title));
  painter.setFont(bold);
  painter.setPen(titleInk);
  painter.drawText(start, baseline, title);

  painter.setFont(plain);
  painter.setPen(captionInk);
  const int least = start + metrics.horizontalAdvance(title) + 10;
  const int width = painter.fontMetrics().horizontalAdvance(scene.caption);
  if (least + width <= right)
    painter.drawText(std::max(least, std::min(right, frame.right() + 1) - width), baseline, scene.caption);
}

}  // namespace fscope::ui
