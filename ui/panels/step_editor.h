#pragma once

#include <QScrollArea>
#include <QSlider>
#include <QString>
#include <functional>
#include <string>
#include <vector>

#include "ui/model/session.h"
#include "ui/panels/step_fields.h"

namespace fscope::ui {

/// The numbers of the selected step. Each acts as soon as it is entered.
class StepEditor : public QScrollArea {
 public:
  explicit StepEditor(Session& session);

 private:
  void refresh();
  void rebuild();
  QSlider* makeSlider(std::size_t field);
  void apply(const StepField& field, const std::string& typed, const QString& mergeKey = {});

  Session& session_;
  int step_ = -1;
  std::vector<StepField> fields_;
  /// For each control, what shows the current value in it.
  std::vector<std::function<void()>> refreshers_;
  int sliderDrags_ = 0;
};

}  // namespace fscope::ui
