#pragma once

#include <QFormLayout>
#include <QSlider>
#include <QString>
#include <QWidget>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/parameters/parameters.h"
#include "ui/widgets/controls.h"

namespace fscope::ui {

/// One thing that can be edited, without the widgets that do it.
struct FormField {
  std::string key;  ///< Of the parameter that it is for.
  QString label;
  QString tip;
  /// With choices, the chosen one's, and `apply` gets that as text. Without, both are typed text.
  QString value;
  /// Changes the step or method that the field was made of. Throws if the text makes no sense.
  std::function<void(const std::string& typed)> apply;
  Choices choices;
  /// Where a slider for the value starts and ends, logarithmically.
  std::optional<std::pair<double, double>> slider;
  QString placeholder;  ///< Shown while nothing is typed.
};

using FormFields = std::vector<FormField>;

/// A field for each parameter, as its declaration describes it.
FormFields declaredFields(const Parameters& parameters);

/// Puts others where the field of that key is.
void replaceField(FormFields& fields, std::string_view key, const FormFields& others);

/// Rows of fields. Each acts as soon as it is entered.
class Form : public QWidget {
 public:
  /// Gets the change to make. Changes in a row with the same non-empty `mergeKey` are one drag.
  using Editor = std::function<void(const std::function<void()>& change, const QString& mergeKey)>;

  /// Its controls are named by `prefix` and their labels.
  /// With `mostRows`, further fields go into further columns.
  Form(QString prefix, Editor editor, int mostRows = 0);

  int columns() const { return columns_; }

  /// Keeps its controls, and so the focus, if the fields have the same labels as before.
  void showFields(FormFields fields);

 private:
  void rebuild();
  QSlider* makeSlider(std::size_t field);
  void enter(std::size_t field, const std::string& typed, const QString& mergeKey = {});

  QString prefix_;
  Editor editor_;
  FormFields fields_;
  QWidget* page_ = nullptr;
  /// For each control, what shows the current value in it.
  std::vector<std::function<void()>> refreshers_;
  int sliderDrags_ = 0;
  int mostRows_;
  int columns_ = 1;
};

}  // namespace fscope::ui
