#pragma once

#include <qcustomplot.h>

#include <QColor>
#include <QFont>
#include <QPaintDevice>
#include <QPainter>
#include <QPalette>
#include <QSize>
#include <QString>
#include <QWidget>
#include <functional>

// Include this only under ui/plots: qcustomplot.h is slow to compile.
namespace fscope::ui {

struct Ink {
  QColor text;
  QColor line;
  QColor grid;

  static Ink of(const QPalette& palette);
  static Ink onPaper();
};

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

/// A QCustomPlot in the window's style that can also draw on any painter.
class Canvas : public QCustomPlot {
 public:
  explicit Canvas(QWidget* parent);

  /// Draws without the plot's own buffers and without a background.
  void drawOn(QPaintDevice& device, QSize size, bool forPrint);

  static void styleAxis(QCPAxis* axis, const Ink& ink);
  static void setLogarithmic(QCPAxis* axis, bool logarithmic, int tickCount);

  /// The application's font, a little smaller, in pixels so that a figure looks like the screen.
  static QFont labelFont();
};

}  // namespace fscope::ui
