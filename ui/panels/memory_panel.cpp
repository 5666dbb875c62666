#include "ui/panels/memory_panel.h"

#include <QAbstractItemView>
#include <QHeaderView>
#include <QPalette>
#include <QSizePolicy>
#include <QTreeWidgetItem>

#include "core/data/text.h"

namespace fscope::ui {

MemoryPanel::MemoryPanel(Session& session, PictureFeed& feed)
    : session_(session),
      limit_(new ValueField("memoryLimit",
                            "The most memory to use on the device, such as 4 GB. Larger jobs run in slabs.",
                            [this](const std::string& typed) {
                              session_.attempt([&] {
                                session_.setDevice(session_.device(), typed.empty() ? 0 : parseBytes(typed));
                              });
                            })) {
  limit_->setPlaceholderText("no limit");
  limit_->setFixedWidth(limit_->sizeHint().width());
  device_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  whyNoGpu_->setForegroundRole(QPalette::PlaceholderText);
  forecast_->hide();
  plans_->setHeaderLabels({"Cached plan", "Hits"});
  plans_->setRootIsDecorated(false);
  plans_->setSelectionMode(QAbstractItemView::NoSelection);
  plans_->setFocusPolicy(Qt::NoFocus);
  plans_->setMinimumHeight(58);
  plans_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  plans_->header()->setStretchLastSection(false);
  plans_->header()->setMinimumSectionSize(20);
  plans_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  plans_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  QVBoxLayout* layout = panelLayout(this);
  layout->addLayout(rowOf({device_, limit_}));
  for (QWidget* part : {heading_, whyNoGpu_, forecast_}) layout->addWidget(part);
  layout->addWidget(gauge_, 1);
  layout->addWidget(plans_, 1);
  connect(device_, &QComboBox::activated, this, [this] {
    session_.setDevice(device_->currentData().toString().toStdString(), session_.memoryLimit());
  });
  connect(&session, &Session::memorySampled, this, &MemoryPanel::showReport);
  connect(&session, &Session::refreshNeeded, this, &MemoryPanel::showDevices);
  connect(&feed, &PictureFeed::forecast, this, [this](const QString& needs) { showNote(*forecast_, needs); });
  showDevices();
}

void MemoryPanel::showDevices() {
  Choices choices{{"Automatic", "auto"}, {"CPU", "cpu"}};
  for (const DeviceInfo& device : devices_) {
    if (device.isGpu())
      choices.emplace_back(say("{}, {}", device.name, formatBytes(device.memory.totalBytes)),
                           text(device.id));
  }
  const QVariant chosen = text(session_.device());
  if (std::ranges::count(choices, chosen, &Choices::value_type::second) == 0)
    choices.emplace_back("GPU", chosen);
  showChoices(*device_, choices, chosen);
  limit_->showValue(session_.memoryLimit() > 0 ? text(formatBytes(session_.memoryLimit())) : QString());
}

void MemoryPanel::showReport(const MemoryReport& report) {
  // Listing GPUs starts their driver, which must not hold up a first picture.
  if (session_.isIdle() && !std::exchange(hasAskedForDevices_, true)) {
    session_.tasks().insist([this, &tasks = session_.tasks()](Engine& engine, const Progress&) {
      tasks.post([this, devices = engine.devices().devices] {
        devices_ = devices;
        showDevices();
      });
    });
  }
  heading_->setText(say("{}, {}", report.device.isGpu() ? report.device.name : "Host memory",
                        formatBytes(report.device.memory.totalBytes)));
  showNote(*whyNoGpu_, sentence(report.whyNoGpu));
  gauge_->addSample(report);
  showPlans(report.plans);
}

void MemoryPanel::showPlans(const std::vector<PlanReport>& plans) {
  while (plans_->topLevelItemCount() > std::ssize(plans)) delete plans_->takeTopLevelItem(0);
  for (int row = 0; row < std::ssize(plans); ++row) {
    QTreeWidgetItem* item =
        row < plans_->topLevelItemCount() ? plans_->topLevelItem(row) : new QTreeWidgetItem(plans_);
    item->setText(0, text(plans[row].description));
    item->setToolTip(0, say("{}; work area {}", plans[row].description, formatBytes(plans[row].workBytes)));
    item->setText(1, QString::number(plans[row].hits));
    item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
  }
}

}  // namespace fscope::ui
