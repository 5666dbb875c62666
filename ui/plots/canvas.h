#pragma once

#include <qcustomplot.h>

#include <QColor>
#include <QFont>
#include <QPaintDevice>
#include <QPalette>
#include <QSize>
#include <QWidget>

// Include this only under ui/plots: qcustomplot.h is slow to compile.
namespace fscope::ui {

struct Ink {
  QColor text;
  QColor line;
  QColor grid;

  static Ink of(const QPalette& palette);
  static Ink onPaper();
};

/// A QCustomPlot in the window's style that can also draw on any painter.
class Canvas : public QCustomPlot {
 public:
  explicit Canvas(QWidget* parent);

  /// Draws without the plot's own buffers and without a background.
  void drawOn(QPaintDevice& device, QSize size, bool forPrint);

  void styleAxis(QCPAxis* axis, const Ink& ink) const;
  static void setLogarithmic(QCPAxis* axis, bool logarithmic, int tickCount);

  /// The widget's font, a little smaller, in pixels so that a figure looks like the screen.
  QFont labelFont() const;
};

}  // namespace fscope::ui
