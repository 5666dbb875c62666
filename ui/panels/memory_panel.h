#pragma once

#include <QComboBox>
#include <QLabel>
#include <QTreeWidget>
#include <QWidget>
#include <vector>

#include "ui/views/picture_feed.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/memory_gauge.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {

/// The device, what fills its memory, and its cached plans.
class MemoryPanel : public QWidget {
 public:
  MemoryPanel(Session& session, PictureFeed& feed);

 private:
  void showReport(const MemoryReport& report);
  void showPlans(const std::vector<PlanReport>& plans);
  void showDevices();

  Session& session_;
  std::vector<DeviceInfo> devices_;
  bool hasAskedForDevices_ = false;
  QComboBox* device_ = choiceBox("device", "Where the work is done");
  ValueField* limit_;
  QLabel* heading_ = noteLabel("memoryHeading");
  QLabel* whyNoGpu_ = noteLabel("whyNoGpu");
  QLabel* forecast_ = noteLabel("forecast");
  MemoryGauge* gauge_ = new MemoryGauge;
  QTreeWidget* plans_ = named(new QTreeWidget, "plans");
};

}  // namespace fscope::ui
