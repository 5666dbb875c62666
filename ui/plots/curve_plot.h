#pragma once

#include <QEvent>
#include <QPointF>
#include <QResizeEvent>
#include <QString>
#include <QWidget>
#include <optional>
#include <vector>

#include "ui/plots/figure.h"

namespace fscope::ui {

class Canvas;

struct Curve {
  QString name;  ///< For the legend; a curve without one is not listed.
  std::vector<double> x;
  std::vector<double> y;
  int colour = 0;  ///< An index into a palette that repeats.
  Qt::PenStyle style = Qt::SolidLine;
  std::optional<std::size_t> dottedFrom;  ///< The point after which it is less sure.
};

struct Chart {
  QString xLabel;
  QString yLabel;
  bool logarithmicX = false;
  bool logarithmicY = false;
  std::vector<Curve> curves;
};

/// Curves in axes. The wheel zooms, a drag pans and a double click shows all.
class CurvePlot : public QWidget {
  Q_OBJECT

 public:
  explicit CurvePlot(QWidget* parent = nullptr);

  const Chart& chart() const { return chart_; }
  void setChart(Chart chart);
  Figure figure();

 signals:
  /// The point of the first curve that is nearest to the pointer along x, or -1 when the pointer leaves.
  void pointed(int index);
  void clicked(int index);

 protected:
  void changeEvent(QEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void applyStyle(bool forPrint);
  void fitTicks(int width);
  void showAll();
  int nearestTo(QPointF pixel) const;
  void pointAt(QPointF pixel);

  Chart chart_;
  Canvas* canvas_;
  QPointF pressedAt_;
};

}  // namespace fscope::ui
