#pragma once

#include <QAction>
#include <QLabel>
#include <QProgressBar>
#include <QString>
#include <QTimer>
#include <QToolButton>
#include <QWidget>
#include <optional>

#include "ui/views/view_grid.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/memory_gauge.h"

namespace fscope::ui {

/// The readout, the progress of long work with its Cancel button, the device with its last time, and its
/// memory.
class StatusLine : public QWidget {
 public:
  StatusLine(Session& session, ViewGrid& grid, QAction& memoryDetails);

 private:
  void showActivity();
  void showDevice();
  void showReadout(const QString& readout);

  Session& session_;
  ElidedLabel* readout_ = new ElidedLabel("readout");
  ElidedLabel* hint_ = new ElidedLabel("hint");  ///< In its place while there is none.
  MemoryButton* memory_ = new MemoryButton;
  QLabel* stage_ = named(plainLabel(), "stage");
  QProgressBar* progress_ = named(new QProgressBar, "progress");
  QToolButton* cancel_ = named(new QToolButton, "cancel", "Stop the work that is going on (Esc)");
  QLabel* device_ = named(plainLabel(), "deviceStatus");
  QString gpuName_;
  bool ranOnGpu_ = false;
  std::optional<double> seconds_;
  QTimer activityClock_;
};

}  // namespace fscope::ui
