#include "ui/plots/curve_plot.h"

#include <QColor>
#include <QMouseEvent>
#include <QPalette>
#include <QPen>
#include <QRgb>
#include <QSizePolicy>
#include <QVBoxLayout>
#include <QVector>
#include <algorithm>
#include <cmath>

#include "ui/model/wording.h"
#include "ui/plots/canvas.h"

namespace fscope::ui {
namespace {

constexpr QRgb curveColours[] = {0x3484e4, 0xe8792b, 0x2ea36b, 0xd1499b,
                                 0x9a7bdc, 0xb89b12, 0x24a8b8, 0x8a8f98};

bool canPlot(const Chart& chart, double x, double y) {
  return std::isfinite(x) && std::isfinite(y) && (!chart.logarithmicX || x > 0) &&
         (!chart.logarithmicY || y > 0);
}

/// For the legend.
Qt::Alignment emptiestCorner(const Canvas& canvas) {
  const QRectF area = canvas.axisRect()->rect();
  std::array<int, 4> points{};  // Top right, top left, bottom right, bottom left.
  for (int graph = 0; graph < canvas.graphCount(); ++graph) {
    const auto data = canvas.graph(graph)->data();
    for (int at = 0; at < data->size(); at += data->size() / 500 + 1) {
      const double x = (canvas.xAxis->coordToPixel(data->at(at)->key) - area.center().x()) / area.width();
      const double y = (canvas.yAxis->coordToPixel(data->at(at)->value) - area.center().y()) / area.height();
      if (std::abs(x) > 0.2 && std::abs(y) > 0.1) ++points[(x < 0 ? 1 : 0) + (y > 0 ? 2 : 0)];
    }
  }
  const auto corner = std::ranges::min_element(points) - points.begin();
  return (corner % 2 == 0 ? Qt::AlignRight : Qt::AlignLeft) | (corner < 2 ? Qt::AlignTop : Qt::AlignBottom);
}

}  // namespace

CurvePlot::CurvePlot(QWidget* parent) : QWidget(parent), canvas_(new Canvas(this)) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(canvas_);
  setMinimumSize(200, 100);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  canvas_->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
  canvas_->setAutoAddPlottableToLegend(false);
  canvas_->axisRect()->setMinimumMargins({8, 8, 14, 8});
  canvas_->legend->setBorderPen(Qt::NoPen);
  canvas_->legend->setRowSpacing(0);
  canvas_->legend->setIconSize(18, 12);
  canvas_->axisRect()->insetLayout()->setMargins({4, 0, 4, 0});
  connect(canvas_, &QCustomPlot::mouseMove, this, [this](QMouseEvent* event) { pointAt(event->position()); });
  connect(canvas_, &QCustomPlot::mousePress, this,
          [this](QMouseEvent* event) { pressedAt_ = event->position(); });
  connect(canvas_, &QCustomPlot::mouseRelease, this, [this](QMouseEvent* event) {
    const int nearest = nearestTo(event->position());
    if (nearest >= 0 && (event->position() - pressedAt_).manhattanLength() < 4) emit clicked(nearest);
  });
  connect(canvas_, &QCustomPlot::mouseDoubleClick, this, &CurvePlot::showAll);
  setChart({});
}

void CurvePlot::setChart(Chart chart) {
  chart_ = std::move(chart);
  canvas_->clearItems();
  canvas_->clearGraphs();
  const auto addGraph = [this](const Curve& curve, std::size_t first, std::size_t end, Qt::PenStyle style) {
    QVector<QCPGraphData> points;
    for (std::size_t at = first; at < std::min(end, curve.x.size()); ++at) {
      if (canPlot(chart_, curve.x[at], curve.y[at])) points.append({curve.x[at], curve.y[at]});
    }
    QCPGraph* graph = canvas_->addGraph();
    graph->data()->set(points);
    graph->setName(curve.name);
    // A wider pen is many times slower on a long, jagged curve.
    const double width = style == Qt::SolidLine && points.size() < 600 ? 1.4 : 1;
    graph->setPen(QPen(QColor(curveColours[curve.colour % std::ssize(curveColours)]), width, style));
    return graph;
  };
  for (const Curve& curve : chart_.curves) {
    QCPGraph* graph = addGraph(curve, 0, curve.dottedFrom.value_or(curve.x.size()) + 1, curve.style);
    if (!curve.name.isEmpty()) graph->addToLegend();
    if (curve.dottedFrom) addGraph(curve, *curve.dottedFrom, curve.x.size(), Qt::DotLine);
  }
  canvas_->legend->setVisible(canvas_->legend->itemCount() > 0);
  fitTicks(width());
  Canvas::setLogarithmic(canvas_->yAxis, chart_.logarithmicY, 4);
  canvas_->xAxis->setLabel(chart_.xLabel);
  canvas_->yAxis->setLabel(chart_.yLabel);
  for (QCPAxis* axis : {canvas_->xAxis, canvas_->yAxis}) axis->setVisible(!chart_.curves.empty());
  applyStyle(false);
  showAll();
}

Figure CurvePlot::figure() {
  const QSize page(640, 380);
  return {page, [this, page](QPaintDevice& device) {
            applyStyle(true);
            fitTicks(page.width());
            canvas_->drawOn(device, page, true);
            applyStyle(false);
            fitTicks(width());
            canvas_->replot(QCustomPlot::rpQueuedRefresh);
          }};
}

void CurvePlot::applyStyle(bool forPrint) {
  const Ink ink = forPrint ? Ink::onPaper() : Ink::of(palette());
  QColor paper = forPrint ? QColor(Qt::white) : palette().color(QPalette::Base);
  canvas_->setBackground(paper);
  for (QCPAxis* axis : {canvas_->xAxis, canvas_->yAxis}) Canvas::styleAxis(axis, ink);
  paper.setAlpha(200);
  canvas_->legend->setBrush(paper);
  canvas_->legend->setFont(Canvas::labelFont());
  canvas_->legend->setTextColor(ink.text);
}

void CurvePlot::fitTicks(int width) {
  Canvas::setLogarithmic(canvas_->xAxis, chart_.logarithmicX, std::min(7, width / 90));
}

void CurvePlot::resizeEvent(QResizeEvent*) {
  fitTicks(width());
  canvas_->replot(QCustomPlot::rpQueuedReplot);
}

void CurvePlot::showAll() {
  canvas_->rescaleAxes();
  canvas_->yAxis->scaleRange(1.1);
  canvas_->axisRect()->insetLayout()->setInsetAlignment(0, emptiestCorner(*canvas_));
  canvas_->replot(QCustomPlot::rpQueuedRefresh);
}

int CurvePlot::nearestTo(QPointF pixel) const {
  if (chart_.curves.empty()) return -1;
  const Curve& curve = chart_.curves.front();
  int nearest = -1;
  double least = HUGE_VAL;
  for (int at = 0; at < std::ssize(curve.x); ++at) {
    if (!canPlot(chart_, curve.x[at], curve.y[at])) continue;
    const double distance = std::abs(canvas_->xAxis->coordToPixel(curve.x[at]) - pixel.x());
    if (distance < least) nearest = at;
    least = std::min(least, distance);
  }
  return nearest;
}

void CurvePlot::pointAt(QPointF pixel) {
  const int nearest = nearestTo(pixel);
  if (nearest < 0) return;
  const Curve& curve = chart_.curves.front();
  canvas_->clearItems();
  auto* dot = new QCPItemTracer(canvas_);
  dot->position->setCoords(curve.x[nearest], curve.y[nearest]);
  dot->setStyle(QCPItemTracer::tsCircle);
  dot->setPen(QPen(palette().color(QPalette::WindowText), 1));
  canvas_->replot(QCustomPlot::rpQueuedReplot);
  emit pointed(nearest);
}

void CurvePlot::changeEvent(QEvent* event) {
  if (event->type() != QEvent::PaletteChange) return;
  applyStyle(false);
  canvas_->replot(QCustomPlot::rpQueuedRefresh);
}

void CurvePlot::leaveEvent(QEvent*) {
  canvas_->clearItems();
  canvas_->replot(QCustomPlot::rpQueuedReplot);
  emit pointed(-1);
}

}  // namespace fscope::ui
