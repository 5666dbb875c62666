#pragma once

#include <QString>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/recipe/job.h"
#include "ui/widgets/controls.h"

// What can be edited in each kind of step, without the widgets that do it.
namespace fscope::ui {

struct StepField {
  QString name;
  QString label;
  QString tip;
  /// With choices, `value` is the chosen one's and `apply` gets that as text. Without, both are typed text.
  Choices choices;
  QString value;
  /// The step with this field changed. Throws if the text makes no sense.
  std::function<Operation(const std::string& typed)> apply;
  /// Where a slider for the value starts and ends, logarithmically.
  std::optional<std::pair<double, double>> slider;
};

std::vector<StepField> fieldsOf(const Operation& operation, const Job& job);

/// The ways to choose axes, with the text that parseAxes reads as their values.
Choices axisChoices(const Calibration& calibration);

}  // namespace fscope::ui
