#include "ui/widgets/memory_gauge.h"

#include <QPalette>
#include <QPointF>
#include <QPolygonF>
#include <QRectF>
#include <QSizePolicy>
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/data/text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace fscope::ui {
namespace {
constexpr int gaugeBarHeight = 12;
constexpr int ownShares = 4;
constexpr std::chrono::duration<double> historySpan(60);
std::vector<MemoryGauge::Share> sharesOf(const MemoryReport& report) {
  const MemoryUse& ours = report.ours;
  return {{"Data", QColor(0x3484e4), ours.of(Purpose::Data)},
          {"Spectra", QColor(0x2ea36b), ours.of(Purpose::Spectra)},
          {"Work area", QColor(0xe8a02b), ours.of(Purpose::Work) + ours.of(Purpose::Tables)},
          {"Driver", QColor(0x9a7bdc), report.driverBytes},
          {"Other programs", QColor(0x8a8f98), report.otherBytes},
          {"Free", QColor(128, 128, 128, 50), report.device.memory.freeBytes}};
}

void paintShares(QPainter& painter, const QRectF& bar, const std::vector<MemoryGauge::Share>& shares) {
  double total = 1;
  for (const auto& share : shares) total += static_cast<double>(share.bytes);
  double left = bar.left();
  for (const auto& share : shares) {
    // Whatever is in use gets a sliver at least.
    const double length =
        share.bytes > 0 ? std::max(2.0, static_cast<double>(share.bytes) / total * bar.width()) : 0;
    painter.fillRect(QRectF(left, bar.top(), length, bar.height()) & bar, share.colour);
    left += length;
  }
}

}  // namespace

MemoryGauge::MemoryGauge() {
  named(this, "memoryGauge",
        "Work area is the plans' shared scratch space and small tables. The driver holds the GPU context and "
        "the plans.");
  setMinimumHeight(gaugeBarHeight + 9 * (fontMetrics().height() + 1));
  setMaximumHeight(minimumHeight() + 30);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void MemoryGauge::addSample(const MemoryReport& report) {
  shares_ = sharesOf(report);
  if (std::exchange(device_, report.device.id) != report.device.id) history_.clear();
  Sample& sample = history_.emplace_back(Sample{std::chrono::steady_clock::now()});
  for (int share = 0; share < ownShares; ++share) sample.ours.push_back(shares_[share].bytes);
  while (sample.time - history_.front().time > historySpan) history_.pop_front();
  update();
}

void MemoryGauge::paintEvent(QPaintEvent*) {
  if (shares_.empty()) return;
  QPainter painter(this);
  const int line = fontMetrics().height() + 1;
  paintShares(painter, QRectF(0, 0, width(), gaugeBarHeight), shares_);
  int top = gaugeBarHeight + 4;
  for (const Share& share : shares_) {
    painter.fillRect(0, top + line / 2 - 4, 8, 8, share.colour);
    painter.drawText(QRect(14, top, width() - 14, line), Qt::AlignVCenter, share.name);
    painter.drawText(QRect(0, top, width(), line), Qt::AlignVCenter | Qt::AlignRight,
                     text(formatBytes(share.bytes)));
    top += line;
  }
  paintHistory(painter, rect().adjusted(0, top + 3, 0, 0));
}

void MemoryGauge::paintHistory(QPainter& painter, const QRect& area) const {
  painter.fillRect(area, palette().base());
  const auto sum = [](const Sample& sample, int count) {
    return std::accumulate(sample.ours.begin(), sample.ours.begin() + count, Index{0});
  };
  Index peak = 0;
  for (const Sample& sample : history_) peak = std::max(peak, sum(sample, ownShares));
  const double perByte =
      (area.height() - fontMetrics().height() - 2) / std::max(1.0, static_cast<double>(peak));
  const QPointF corner = QRectF(area).bottomRight();
  painter.setPen(Qt::NoPen);
  for (int count = ownShares; count > 0; --count) {
    QPolygonF outline;
    for (const Sample& sample : history_) {
      outline << corner - QPointF(2 + (history_.back().time - sample.time) / historySpan * (area.width() - 2),
                                  static_cast<double>(sum(sample, count)) * perByte);
    }
    outline << QPointF(corner.x(), outline.back().y()) << corner << QPointF(outline.front().x(), corner.y());
    painter.setBrush(shares_[count - 1].colour);
    painter.drawPolygon(outline);
  }
  painter.setPen(palette().color(QPalette::PlaceholderText));
  painter.drawText(area.adjusted(4, 1, 0, 0), say("Last minute, peak {}", formatBytes(peak)));
}

MemoryButton::MemoryButton() {
  named(this, "memory",
        "The memory that FourierScope holds. Click for the device, the details and the plans.");
  setCursor(Qt::PointingHandCursor);
  setFocusPolicy(Qt::TabFocus);
  setFixedSize(fontMetrics().horizontalAdvance("RAM 000.0 MB of 000.0 GB") + 84, fontMetrics().height() + 4);
}

void MemoryButton::addSample(const MemoryReport& report) {
  shares_ = sharesOf(report);
  Index held = 0;
  for (int share = 0; share < ownShares; ++share) held += shares_[share].bytes;
  setText(say("{} {} of {}", report.device.isGpu() ? "GPU" : "RAM", formatBytes(held),
              formatBytes(report.device.memory.totalBytes)));
  update();
}

void MemoryButton::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  if (underMouse() || hasFocus())
    painter.fillRect(rect(), withAlpha(palette().color(QPalette::WindowText), 22));
  paintShares(painter, QRectF(width() - 74, height() / 2.0 - 4, 70, 8), shares_);
  painter.drawText(rect().adjusted(0, 0, -80, 0), Qt::AlignRight | Qt::AlignVCenter, text());
}

}  // namespace fscope::ui
