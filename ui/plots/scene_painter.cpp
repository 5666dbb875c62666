#include "ui/plots/scene_painter.h"

#include <QFontMetrics>
#include <QPainter>
#include <QPen>
#include <QVector>

#include "ui/model/quantities.h"
#include "ui/model/wording.h"
#include "ui/plots/canvas.h"
#include "ui/plots/colour_bar.h"
#include "ui/plots/mark_painting.h"
#include "ui/plots/scene_painting.h"

namespace fscope::ui {
namespace {

QString labelOf(const PlaneAxis& axis) {
  return axis.unit.empty() ? axis.name : say("{} ({})", axis.name, unitName(axis.unit));
}

bool showsAxes(const Scene& scene) {
  return scene.dress.axes && !scene.plane.isTurnedVolume() && !scene.plane.column.unit.empty();
}

bool showsColourBar(const Scene& scene) {
  return scene.dress.colourBar && !scene.plane.isCurve() && scene.plane.casting != Casting::Surface;
}

}  // namespace

QMargins marginsOf(const Scene& scene) {
  const QFontMetrics metrics(Canvas::labelFont());
  const int line = metrics.height();
  if (scene.plane.isCurve()) return {4 * line + 6, line + 12, line, 2 * line + 10};
  // On the screen they are always the same, so that no picture moves.
  if (!scene.dress.namesAxes) return {line + 6, line + 7, colourBarRoom(metrics), line + 6};
  const bool hasAxes = showsAxes(scene), hasBar = showsColourBar(scene);
  const int axes = hasAxes ? 2 * line + 10 : 0;
  return {axes,
          scene.dress.title || hasBar ? line + 8
          : hasAxes                   ? line
                                      : 0,
          hasBar    ? colourBarRoom(metrics)
          : hasAxes ? line
                    : 0,
          std::max(axes, hasBar ? 3 : 0)};
}

Framing framingOf(const Scene& scene, QSize size) {
  return framingIn(scene, QRect({}, size) - marginsOf(scene));
}

class ScenePainter::Parts {
 public:
  Parts() : curve_(canvas_.addGraph()) {
    canvas_.axisRect()->setAutoMargins(QCP::msNone);
    canvas_.axisRect()->setMinimumMargins({});
    new Drawing(&canvas_, "background", [this](QPainter& painter) {
      if (scene_ != nullptr) paintPicture(painter, *scene_, *framing_, ink_.grid);
    });
    new Drawing(&canvas_, "main", [this](QPainter& painter) {
      if (scene_ == nullptr) return;
      painter.setFont(Canvas::labelFont());
      paintMarks(painter, *scene_, *framing_);
      if (scene_->inset) paintInset(painter, *scene_->inset, framing_->frame());
    });
    new Drawing(&canvas_, "overlay", [this](QPainter& painter) {
      if (scene_ != nullptr) paintOverlay(painter, *scene_, *framing_);
    });
  }

  void draw(QPaintDevice& device, QSize size, const Scene& scene, const QPalette* palette) {
    const Framing framing = framingOf(scene, size);
    const QRect frame = framing.frame();
    ink_ = palette != nullptr ? Ink::of(*palette) : Ink::onPaper();
    titleInk_ = palette != nullptr && scene.isHighlighted
                    ? palette->color(QPalette::Highlight).lighter(ink_.text.lightness() > 128 ? 150 : 100)
                    : ink_.text;
    canvas_.axisRect()->setMargins(
        {frame.left(), frame.top(), size.width() - frame.right() - 1, size.height() - frame.bottom() - 1});
    setUpAxes(scene, framing);
    setUpCurve(scene, framing);
    scene_ = &scene;
    framing_ = &framing;
    canvas_.drawOn(device, size, palette == nullptr);
    scene_ = nullptr;
  }

 private:
  void paintOverlay(QPainter& painter, const Scene& scene, const Framing& framing) const {
    const QRect frame = framing.frame();
    int right = canvas_.viewport().width() - 2;
    painter.setFont(Canvas::labelFont());
    painter.setPen(ink_.text);
    painter.drawText(frame.adjusted(8, 4, -8, -4), Qt::AlignCenter | Qt::TextWordWrap, scene.message);
    if (showsColourBar(scene) && !scene.picture.image.isNull()) {
      const Shading& shading = scene.overlay ? scene.overlay->shading : scene.shading;
      const ColourTicks ticks =
          colourTicksOf(shading.range, shading.logarithmic, std::min(10, frame.height() / 36));
      paintColourBar(painter, frame, shading, ticks, ink_.text);
      if (!ticks.common.isEmpty()) {
        right = std::min(frame.right() + 5, right - painter.fontMetrics().horizontalAdvance(ticks.common));
        painter.drawText(right, frame.top() - painter.fontMetrics().descent() - 3, ticks.common);
        right -= 8;
      }
    }
    paintHeading(painter, scene, frame, right, titleInk_, ink_.text);
  }

  void setUpAxes(const Scene& scene, const Framing& framing) {
    const Plane& plane = scene.plane;
    const QRectF frame = framing.frame();
    const QPointF first = framing.positionAt(frame.topLeft());
    const QPointF last = framing.positionAt(frame.bottomRight());
    QCPAxis* across = canvas_.xAxis;
    QCPAxis* down = canvas_.yAxis;
    Canvas::setLogarithmic(across, false, static_cast<int>(frame.width() / 70));
    across->setRange(plane.column.coordinateOf(first.x()), plane.column.coordinateOf(last.x()));
    across->setLabel(plane.isCurve() || scene.dress.namesAxes ? labelOf(plane.column) : QString());

    Canvas::setLogarithmic(down, plane.isCurve() && scene.shading.logarithmic,
                           static_cast<int>(frame.height() / (plane.isCurve() ? 40 : 70)));
    down->setRangeReversed(!plane.isCurve());
    // Upright labels keep the margin narrow however many digits a deep zoom needs.
    down->setTickLabelRotation(plane.isCurve() ? 0 : -90);
    down->setLabel(!plane.isCurve() && scene.dress.namesAxes ? labelOf(plane.row) : QString());
    if (plane.isCurve()) {
      const Scale scale(scene.shading.range, scene.shading.logarithmic);
      down->setRange(scale.valueAt(-0.04), scale.valueAt(1.04));
    } else {
      down->setRange(plane.row.coordinateOf(first.y()), plane.row.coordinateOf(last.y()));
    }
    for (QCPAxis* axis : {across, down}) {
      Canvas::styleAxis(axis, ink_);
      axis->setVisible(showsAxes(scene));
      axis->grid()->setVisible(plane.isCurve());
    }
  }

  void setUpCurve(const Scene& scene, const Framing& framing) {
    const QRectF cover = framing.pixelsOf(scene.picture.cover);
    const auto count = static_cast<double>(scene.values.size());
    QVector<QCPGraphData> points;
    for (const double value : scene.plane.isCurve() ? std::span(scene.values) : std::span<const double>()) {
      const double pixel = cover.left() + (static_cast<double>(points.size()) + 0.5) * cover.width() / count;
      const double floor = scene.shading.logarithmic ? scene.shading.range.low / 1e3 : value;
      points.append(
          {scene.plane.column.coordinateOf(framing.positionAt({pixel, 0}).x()), std::max(value, floor)});
    }
    curve_->data()->set(points, true);
    curve_->setPen(QPen(QColor(52, 132, 228), 1));
    curve_->setScatterStyle(
        {cover.width() > 8 * count ? QCPScatterStyle::ssDisc : QCPScatterStyle::ssNone, 4});
  }

  Canvas canvas_{nullptr};
  QCPGraph* curve_;
  // Set while the canvas draws.
  const Scene* scene_ = nullptr;
  const Framing* framing_ = nullptr;
  Ink ink_;
  QColor titleInk_;
};

ScenePainter::ScenePainter() : parts_(std::make_unique<Parts>()) {}

ScenePainter::~ScenePainter() = default;

void ScenePainter::draw(QPaintDevice& device, QSize size, const Scene& scene, const QPalette* palette) {
  parts_->draw(device, size, scene, palette);
}

}  // namespace fscope::ui
