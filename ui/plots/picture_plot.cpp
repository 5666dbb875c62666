#include "ui/plots/picture_plot.h"

#include <QFontMetrics>
#include <QMargins>
#include <QPainter>
#include <QPen>
#include <QVector>

#include "ui/model/wording.h"
#include "ui/plots/canvas.h"
#include "ui/plots/scene_painting.h"

namespace fscope::ui {
namespace {

/// Lets a function draw on one of a plot's layers.
class Drawing : public QCPLayerable {
 public:
  Drawing(QCustomPlot* plot, const QString& layer, std::function<void(QPainter&)> paint)
      : QCPLayerable(plot, layer), paint_(std::move(paint)) {}

 protected:
  void applyDefaultAntialiasingHint(QCPPainter*) const override {}
  void draw(QCPPainter* painter) override { paint_(*painter); }

 private:
  std::function<void(QPainter&)> paint_;
};

void paintColourBar(QPainter& painter, const QRect& area, ColourMap map) {
  QImage bar(1, 256, QImage::Format_RGB32);
  std::ranges::reverse_copy(coloursOf(map), reinterpret_cast<std::uint32_t*>(bar.bits()));
  painter.drawImage(area, bar);
}

QString labelOf(const PlaneAxis& axis) {
  return axis.unit.empty() ? axis.name : say("{} ({})", axis.name, unitName(axis.unit));
}

}  // namespace

class PicturePlot::Parts {
 public:
  explicit Parts(QWidget* owner)
      : canvas_(new Canvas(owner)), colourAxis_(canvas_->yAxis2), curve_(canvas_->addGraph()) {
    canvas_->hide();
    QCPAxisRect* axes = canvas_->axisRect();
    axes->setAutoMargins(QCP::msNone);
    axes->setMinimumMargins({});
    colourAxis_->setOffset(barGap + barWidth - 1);
    new Drawing(canvas_, "background", [this](QPainter& painter) {
      if (scene_ != nullptr) paintPicture(painter, *scene_, *framing_, ink_.grid);
    });
    new Drawing(canvas_, "overlay", [this](QPainter& painter) {
      if (scene_ == nullptr) return;
      painter.setFont(canvas_->labelFont());
      const QRect frame = framing_->frame();
      if (colourAxis_->visible())
        paintColourBar(painter, {frame.right() + 1 + barGap, frame.top(), barWidth, frame.height()},
                       scene_->shading.map);
      paintMarks(painter, *scene_, *framing_);
      paintCaptions(painter, *scene_, *framing_, ink_.text, canvas_->viewport().width());
    });
  }

  QMargins margins(const Plane& plane) const {
    const int line = QFontMetrics(canvas_->labelFont()).height();
    if (plane.isCurve()) return {4 * line + 6, line + 12, line, 2 * line + 10};
    return {2 * line + 10, line + 12, barGap + barWidth + 3 * line + 6, 2 * line + 10};
  }

  void draw(QPaintDevice& device, QSize size, const Scene& scene, const Framing& framing, const Ink& ink,
            bool forPrint) {
    const QRect frame = framing.frame();
    canvas_->axisRect()->setMargins(
        {frame.left(), frame.top(), size.width() - frame.right() - 1, size.height() - frame.bottom() - 1});
    for (QCPAxis* axis : {canvas_->xAxis, canvas_->yAxis, colourAxis_}) canvas_->styleAxis(axis, ink);
    setUpAxes(scene, framing);
    setUpColourBar(scene, frame);
    setUpCurve(scene, framing);
    scene_ = &scene;
    framing_ = &framing;
    ink_ = ink;
    canvas_->drawOn(device, size, forPrint);
    scene_ = nullptr;
  }

 private:
  static constexpr int barGap = 6;
  static constexpr int barWidth = 9;

  void setUpAxes(const Scene& scene, const Framing& framing) {
    const Plane& plane = scene.plane;
    const QRectF frame = framing.frame();
    const QPointF first = framing.positionAt(frame.topLeft());
    const QPointF last = framing.positionAt(frame.bottomRight());
    QCPAxis* across = canvas_->xAxis;
    QCPAxis* down = canvas_->yAxis;
    Canvas::setLogarithmic(across, false, static_cast<int>(frame.width() / 70));
    across->setRange(plane.column.coordinateOf(first.x()), plane.column.coordinateOf(last.x()));
    across->setLabel(labelOf(plane.column));
    Canvas::setLogarithmic(down, plane.isCurve() && scene.shading.logarithmic,
                           static_cast<int>(frame.height() / (plane.isCurve() ? 40 : 70)));
    down->setRangeReversed(!plane.isCurve());
    // Upright labels keep the margin narrow however many digits a deep zoom needs.
    down->setTickLabelRotation(plane.isCurve() ? 0 : -90);
    down->setLabel(plane.isCurve() ? QString() : labelOf(plane.row));
    if (plane.isCurve()) {
      const Scale scale(scene.shading.range, scene.shading.logarithmic);
      down->setRange(scale.valueAt(-0.04), scale.valueAt(1.04));
    } else {
      down->setRange(plane.row.coordinateOf(first.y()), plane.row.coordinateOf(last.y()));
    }
    for (QCPAxis* axis : {across, down}) axis->grid()->setVisible(plane.isCurve());
  }

  void setUpColourBar(const Scene& scene, const QRect& frame) {
    colourAxis_->setVisible(!scene.plane.isCurve() && !scene.picture.image.isNull());
    colourAxis_->setBasePen(Qt::NoPen);
    Canvas::setLogarithmic(colourAxis_, scene.shading.logarithmic, frame.height() / 55);
    colourAxis_->setRange(scene.shading.range.low, scene.shading.range.high);
  }

  void setUpCurve(const Scene& scene, const Framing& framing) {
    const QRectF cover = framing.pixelsOf(scene.picture.cover);
    const auto count = static_cast<double>(scene.curve.size());
    QVector<QCPGraphData> points;
    for (const double value : scene.curve) {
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

  Canvas* canvas_;
  QCPAxis* colourAxis_;
  QCPGraph* curve_;

  // Set while the canvas draws.
  const Scene* scene_ = nullptr;
  const Framing* framing_ = nullptr;
  Ink ink_;
};

PicturePlot::PicturePlot(QWidget* parent) : QWidget(parent), parts_(std::make_unique<Parts>(this)) {
  repaintClock_.setSingleShot(true);
  connect(&repaintClock_, &QTimer::timeout, this, &PicturePlot::repaintScene);
}

PicturePlot::~PicturePlot() = default;

void PicturePlot::setScene(Scene scene) {
  if (scene == scene_) return;
  scene_ = std::move(scene);
  isPainted_ = false;
}

void PicturePlot::repaintScene() {
  repaintClock_.stop();
  if (!isPainted_) update();
}

void PicturePlot::repaintSoon() {
  if (!repaintClock_.isActive()) repaintClock_.start(16);
}

Framing PicturePlot::framingOf(const Scene& scene, QSize size) const {
  const QMargins margins = parts_->margins(scene.plane);
  const Framing framing(scene.plane, scene.viewport, QRect({}, scene.leaderSize.value_or(size)) - margins);
  return scene.leaderSize.value_or(size) != size ? framing.scaledInto(QRect({}, size) - margins) : framing;
}

Figure PicturePlot::figureOf(Scene scene) {
  scene.scaleBar = true;
  std::erase_if(scene.marks, [](const Mark& mark) { return mark.shape == Mark::Shape::Handle; });
  // Pictures that are small on the screen are enlarged, so that their labels do not outweigh them.
  scene.leaderSize = scene.leaderSize.value_or(size());
  const QSize frame = framingOf(scene, size()).frame().size();
  const QSize page =
      (std::max(frame.width(), frame.height()) < 420 ? frame.scaled(420, 420, Qt::KeepAspectRatio) : frame)
          .grownBy(parts_->margins(scene.plane));
  return {page, [this, scene, page](QPaintDevice& device) {
            parts_->draw(device, page, scene, framingOf(scene, page), Ink::onPaper(), true);
          }};
}

void PicturePlot::paintEvent(QPaintEvent*) {
  parts_->draw(*this, size(), scene_, framing(), Ink::of(palette()), false);
  isPainted_ = true;
  const qint64 picture = scene_.picture.image.cacheKey();
  if (std::exchange(paintedPicture_, picture) != picture && picture != 0) ++framesPainted_;
}

}  // namespace fscope::ui
