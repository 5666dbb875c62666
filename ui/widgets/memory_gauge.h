#pragma once

#include <QAbstractButton>
#include <QColor>
#include <QPaintEvent>
#include <QPainter>
#include <QRect>
#include <QString>
#include <QWidget>
#include <chrono>
#include <deque>
#include <string>
#include <vector>

#include "core/device/memory_report.h"

namespace fscope::ui {

/// A device's memory as a stacked bar with its legend, over a plot of the last minute.
class MemoryGauge : public QWidget {
 public:
  struct Share {
    QString name;
    QColor colour;
    Index bytes = 0;
  };

  MemoryGauge();

  void addSample(const MemoryReport& report);

  /// From data to free memory.
  const std::vector<Share>& shares() const { return shares_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  struct Sample {
    std::chrono::steady_clock::time_point time;
    std::vector<Index> ours;  ///< The first of the shares.
  };

  void paintHistory(QPainter& painter, const QRect& area) const;

  std::string device_;
  std::vector<Share> shares_;
  std::deque<Sample> history_;
};

/// The bar alone, with what FourierScope holds, in one line.
class MemoryButton : public QAbstractButton {
 public:
  MemoryButton();

  void addSample(const MemoryReport& report);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::vector<MemoryGauge::Share> shares_;
};

}  // namespace fscope::ui
