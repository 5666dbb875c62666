#include "ui/plots/plane.h"

#include <QPoint>
#include <QSize>
#include <QSizeF>

namespace fscope::ui {
namespace {

constexpr int curvePoints = 16384;

double greatestZoom(const Plane& plane) {
  const double sample = plane.camera ? std::ranges::min(plane.camera->voxel) : 1;
  return std::max(1.0, std::max(plane.row.length, plane.column.length) / (4 * sample));
}

/// Where the whole plane starts along one screen axis, so that it leaves no gap in the frame.
double startOf(double centre, double size, int frameStart, int frameSize) {
  const double wanted = frameStart + frameSize / 2.0 - centre * size;
  return std::min<double>(frameStart, std::max(wanted, frameStart + frameSize - size));
}

Range visibleRange(double start, double size, int frameStart, int frameSize, Index length) {
  const double samplesPerPixel = static_cast<double>(length) / size;
  const auto begin = static_cast<Index>(std::floor((frameStart - start) * samplesPerPixel + 1e-6));
  const auto end = static_cast<Index>(std::ceil((frameStart + frameSize - start) * samplesPerPixel - 1e-6));
  const Index first = std::clamp<Index>(begin, 0, length - 1);
  return {first, std::clamp(end, first + 1, length)};
}

}  // namespace

Framing::Framing(const Plane& plane, const Viewport& viewport, const QRect& room)
    : plane_(plane), viewport_(viewport), room_(room.topLeft(), room.size().expandedTo({8, 8})) {
  QSize fitted = room_.size();
  if (plane.aspect)
    fitted = QSizeF(*plane.aspect, 1).scaled(fitted, Qt::KeepAspectRatio).toSize().expandedTo({1, 1});
  viewport_.zoom = std::clamp(viewport.zoom, 1.0, greatestZoom(plane));
  const QSizeF size(fitted.width() * viewport_.zoom,
                    fitted.height() * (plane.isCurve() ? 1 : viewport_.zoom));
  const QSize visible(static_cast<int>(std::min<double>(size.width(), room_.width())),
                      static_cast<int>(std::min<double>(size.height(), room_.height())));
  frame_ =
      QRect(room_.topLeft() + QPoint(room_.width() - visible.width(), room_.height() - visible.height()) / 2,
            visible);
  const double rowCentre = plane.isCurve() ? 0.5 : viewport.centre[plane.row.axis];
  whole_ = QRectF({startOf(viewport.centre[plane.column.axis], size.width(), frame_.left(), frame_.width()),
                   startOf(rowCentre, size.height(), frame_.top(), frame_.height())},
                  size);
}

Framing Framing::scaledInto(const QRect& room) const {
  const QSize space = room.size().expandedTo({8, 8});
  const QSize size = frame_.size()
                         .scaled(space, plane_.aspect ? Qt::KeepAspectRatio : Qt::IgnoreAspectRatio)
                         .expandedTo({1, 1});
  Framing scaled = *this;
  scaled.frame_ =
      QRect(room.topLeft() + QPoint(space.width() - size.width(), space.height() - size.height()) / 2, size);
  const QTransform mapping = QTransform::fromTranslate(-frame_.left(), -frame_.top()) *
                             QTransform::fromScale(static_cast<double>(size.width()) / frame_.width(),
                                                   static_cast<double>(size.height()) / frame_.height()) *
                             QTransform::fromTranslate(scaled.frame_.left(), scaled.frame_.top());
  scaled.room_ = mapping.mapRect(room_);
  scaled.whole_ = mapping.mapRect(whole_);
  return scaled;
}

QTransform Framing::transform() const {
  const double across = whole_.width() / static_cast<double>(plane_.column.length);
  const double down = whole_.height() / static_cast<double>(plane_.row.length);
  return {across, 0, 0, down, whole_.left() + across / 2, whole_.top() + down / 2};
}

QRectF Framing::pixelsOf(const QRectF& shares) const {
  return QTransform(whole_.width(), 0, 0, whole_.height(), whole_.left(), whole_.top()).mapRect(shares);
}

PictureRequest Framing::request(double pixelRatio) const {
  PictureRequest request{
      .layer = plane_.layer,
      .rowAxis = plane_.row.axis,
      .columnAxis = plane_.column.axis,
      .rows = visibleRange(whole_.top(), whole_.height(), frame_.top(), frame_.height(), plane_.row.length),
      .columns =
          visibleRange(whole_.left(), whole_.width(), frame_.left(), frame_.width(), plane_.column.length),
      .position = plane_.position,
      .projectAxis = plane_.projectAxis,
      .camera = plane_.camera,
      .casting = plane_.casting,
      .ofPower = plane_.ofPower};
  const auto cells = [&](Range range, double pixels) {
    return static_cast<int>(std::clamp<double>(pixels, 1, range.length()));
  };
  request.width = cells(request.columns, plane_.isCurve() ? curvePoints : frame_.width() * pixelRatio);
  request.height = cells(request.rows, frame_.height() * pixelRatio);
  return request;
}

Viewport Framing::zoomed(double factor, QPointF aboutPixel) const {
  const double zoom = std::clamp(viewport_.zoom * factor, 1.0, greatestZoom(plane_));
  const double growth = zoom / viewport_.zoom;
  return placed({aboutPixel + (whole_.topLeft() - aboutPixel) * growth, whole_.size() * growth}, zoom);
}

Viewport Framing::panned(QPointF pixels) const { return placed(whole_.translated(pixels), viewport_.zoom); }

Viewport Framing::placed(const QRectF& whole, double zoom) const {
  const auto share = [](double offset, double size, double room) {
    const double margin = std::min(0.5, room / size / 2);
    return std::clamp(offset / size, margin, 1 - margin);
  };
  const QPointF offset = QRectF(frame_).center() - whole.topLeft();
  Viewport viewport = viewport_;
  viewport.zoom = zoom;
  viewport.centre[plane_.column.axis] = share(offset.x(), whole.width(), room_.width());
  if (!plane_.isCurve()) viewport.centre[plane_.row.axis] = share(offset.y(), whole.height(), room_.height());
  return viewport;
}

}  // namespace fscope::ui
