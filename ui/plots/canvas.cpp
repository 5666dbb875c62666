#include "ui/plots/canvas.h"

#include <QApplication>
#include <QChar>
#include <QFontInfo>
#include <QLocale>
#include <QPaintEngine>
#include <QPainterPath>
#include <QPen>
#include <QRect>
#include <QSharedPointer>
#include <QString>
#include <QVector>
#include <algorithm>
#include <cmath>

#include "ui/model/quantities.h"
#include "ui/model/wording.h"
#include "ui/widgets/theme.h"

namespace fscope::ui {
namespace {

/// Decades, and where the range holds few of them, their doubles and halves too.
class DecadeTicker : public QCPAxisTickerLog {
 protected:
  QVector<double> createTickVector(double step, const QCPRange& range) override {
    const double decades = std::log10(range.upper / range.lower);
    if (!(range.lower > 0) || decades > 2.3) return QCPAxisTickerLog::createTickVector(step, range);
    if (decades < 0.8)
      return QCPAxisTicker::createTickVector(step, range);  // NOLINT(bugprone-parent-virtual-call)
    QVector<double> ticks;
    for (int decade = 0; decade < 4; ++decade) {
      const double base = std::pow(10, std::floor(std::log10(range.lower)) + decade);
      ticks << (3 * decades > tickCount() + 1 ? QVector{base, 3 * base} : QVector{base, 2 * base, 5 * base});
    }
    return ticks;
  }
};

template <class Ticker>
class ShortLabels : public Ticker {
 protected:
  QString getTickLabel(double tick, const QLocale&, QChar, int) override {
    // Neighbours should be written alike: all the large decades of a logarithmic axis as powers.
    const double large = std::is_same_v<Ticker, DecadeTicker> ? 1e3 : 1e5;
    const bool isLong = std::abs(tick) >= 0.999 * large && std::abs(tick) < 1e6 &&
                        std::abs(std::remainder(tick, large / 10)) < 1e-6;
    const bool isTiny = std::abs(tick) < 0.999e-3 && tick != 0;
    if (!isLong && !isTiny) return text(number(tick, 6));
    const int exponent = static_cast<int>(std::floor(std::log10(std::abs(tick)) + 1e-9));
    return say("{}e{}", number(tick / std::pow(10, exponent), 6), exponent);
  }
};

}  // namespace

Ink Ink::of(const QPalette& palette) {
  const QColor ink = palette.color(QPalette::Active, QPalette::WindowText);
  return {ink, withAlpha(ink, 130), withAlpha(ink, 28)};
}

Ink Ink::onPaper() { return {Qt::black, QColor(70, 70, 70), QColor(228, 228, 228)}; }

Canvas::Canvas(QWidget* parent) : QCustomPlot(parent) {
  setLocale(QLocale::c());
  layer("overlay")->setMode(QCPLayer::lmLogical);
  // Qt's SVG writer ignores clipping, so a mat covers what was drawn past the axes.
  addLayer("mat", layer("main"));
  new Drawing(this, "mat", [this](QPainter& painter) {
    if (painter.paintEngine()->type() != QPaintEngine::SVG) return;
    QPainterPath mat;
    mat.addRect(viewport());
    mat.addRect(axisRect()->rect());
    painter.fillPath(mat, Qt::white);
  });
}

void Canvas::drawOn(QPaintDevice& device, QSize size, bool forPrint) {
  QCPPainter painter(&device);
  if (!painter.isActive()) return;
  painter.setMode(QCPPainter::pmNoCaching, forPrint || device.devicePixelRatio() != 1);
  painter.setMode(QCPPainter::pmVectorized, forPrint);
  painter.setRenderHint(QPainter::LosslessImageRendering);  // Else a PDF holds JPEGs.
  const QRect before = viewport();
  setViewport({{}, size});
  draw(&painter);
  setViewport(before);
}

void Canvas::styleAxis(QCPAxis* axis, const Ink& ink) {
  axis->setBasePen(QPen(ink.line, 1));
  axis->setTickPen(QPen(ink.line, 1));
  axis->setTickLength(0, 3);
  axis->setSubTicks(false);
  axis->setTickLabelColor(ink.text);
  axis->setLabelColor(ink.text);
  axis->setTickLabelFont(labelFont());
  axis->setLabelFont(labelFont());
  axis->setTickLabelPadding(2);
  axis->setLabelPadding(1);
  axis->grid()->setPen(QPen(ink.grid, 1));
  axis->grid()->setZeroLinePen(Qt::NoPen);
}

void Canvas::setLogarithmic(QCPAxis* axis, bool logarithmic, int tickCount) {
  axis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  if (logarithmic) {
    axis->setTicker(QSharedPointer<ShortLabels<DecadeTicker>>::create());
  } else {
    axis->setTicker(QSharedPointer<ShortLabels<QCPAxisTicker>>::create());
  }
  axis->ticker()->setTickCount(std::max(3, tickCount));
}

QFont Canvas::labelFont() {
  QFont small = QApplication::font();
  small.setPixelSize(std::max(10, QFontInfo(small).pixelSize() - 2));
  return small;
}

}  // namespace fscope::ui
