#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QString>
#include <QTimer>
#include <QToolButton>
#include <QWidget>
#include <optional>

#include "ui/views/view_grid.h"
#include "ui/widgets/controls.h"

namespace fscope::ui {

/// The readout, the progress of long work with its Cancel button, and the device with its last time.
class StatusLine : public QWidget {
 public:
  StatusLine(Session& session, ViewGrid& grid);

 private:
  void showActivity();
  void showDevice();

  Session& session_;
  ElidedLabel* readout_ = new ElidedLabel("readout");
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
