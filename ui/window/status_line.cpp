#include "ui/window/status_line.h"

#include <QPalette>

#include "ui/model/quantities.h"

namespace fscope::ui {

StatusLine::StatusLine(Session& session, ViewGrid& grid, QAction& memoryDetails) : session_(session) {
  cancel_->setText("Cancel");
  progress_->setFixedSize(120, 8);
  progress_->setTextVisible(false);
  stage_->setMaximumWidth(300);
  device_->setForegroundRole(QPalette::PlaceholderText);
  device_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  QHBoxLayout* row = rowOf({readout_, hint_, stage_, progress_, cancel_, device_, memory_});
  for (const int stretched : {0, 1}) row->setStretch(stretched, 1);
  hint_->setForegroundRole(QPalette::PlaceholderText);
  row->setContentsMargins(6, 0, 6, 0);
  setLayout(row);
  setFixedHeight(fontMetrics().height() + 6);
  connect(cancel_, &QToolButton::clicked, &session, &Session::cancel);
  connect(memory_, &QAbstractButton::clicked, &memoryDetails, &QAction::trigger);
  connect(&grid, &ViewGrid::readoutChanged, this, &StatusLine::showReadout);
  connect(&session, &Session::remarked, this, &StatusLine::showReadout);
  connect(&session, &Session::toolChanged, this, [this] { showReadout({}); });
  connect(&session, &Session::viewChanged, this, [this, shownId = 0]() mutable {
    const int id = session_.current() != nullptr ? session_.current()->id() : 0;
    showReadout(std::exchange(shownId, id) == id ? readout_->text() : QString());
  });
  showReadout({});
  connect(&grid.feed(), &PictureFeed::timed, this, [this](double seconds, bool onGpu) {
    seconds_ = seconds;
    ranOnGpu_ = onGpu;
  });
  connect(&session, &Session::memorySampled, this, [this](const MemoryReport& report) {
    gpuName_ = report.device.isGpu() ? text(report.device.name) : QString();
    device_->setToolTip(plainTip(
        say("{}. The time is what the last pictures took.\n{}", report.device.name, sentence(report.whyNoGpu))
            .trimmed()));
    memory_->addSample(report);
    showDevice();
    showActivity();
  });
  connect(&activityClock_, &QTimer::timeout, this, &StatusLine::showActivity);
  activityClock_.start(80);
  showActivity();
}

void StatusLine::showReadout(const QString& readout) {
  const Document* document = session_.current();
  const Tool& tool = session_.tool();
  hint_->setText(document == nullptr ? QString()
                 : document->view().volume.isShown && tool == panTool
                     ? "Drag turns; Ctrl+drag turns the oblique slice. Wheel zooms, Shift+drag pans"
                     : say("{}{}", tool.hint, tool == panTool ? "" : ". Shift+drag pans"));
  readout_->setText(readout);
  readout_->setVisible(!readout.isEmpty());
  hint_->setVisible(readout.isEmpty());
}

void StatusLine::showDevice() {
  QString line = gpuName_.isEmpty() ? "CPU" : gpuName_;
  if (seconds_ && session_.current() != nullptr) {
    line += say(" · {} ms{}", number(*seconds_ * 1e3, *seconds_ < 0.01 ? 2 : 3),
                gpuName_.isEmpty() || ranOnGpu_ ? "" : " on the CPU");
  }
  device_->setText(line);
}

void StatusLine::showActivity() {
  const auto activity = session_.activity();
  // Work that is over in a blink would only make the bar flicker.
  const bool isLong =
      (activity && std::chrono::steady_clock::now() - activity->since > std::chrono::milliseconds(150)) ||
      (cancel_->isVisible() && session_.deriver().isResuming());
  for (QWidget* part : std::initializer_list<QWidget*>{stage_, progress_, cancel_}) part->setVisible(isLong);
  device_->setVisible(!isLong);  // Its text changes, which would move Cancel from under the pointer.
  if (!isLong || !activity) return;
  stage_->setText(text(activity->stage));
  progress_->setRange(0, activity->fraction < 0 ? 0 : 1000);
  progress_->setValue(static_cast<int>(activity->fraction * 1000));
}

}  // namespace fscope::ui
