#include "ui/panels/step_editor.h"

#include <QSignalBlocker>
#include <QSizePolicy>

#include "ui/widgets/value_field.h"

namespace fscope::ui {

StepEditor::StepEditor(Session& session) : session_(session) {
  setWidgetResizable(true);
  setFrameShape(NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setMinimumHeight(56);
  connect(&session, &Session::recipeChanged, this, &StepEditor::refresh);
  rebuild();
}

void StepEditor::refresh() {
  const Document* document = session_.current();
  step_ = document != nullptr ? document->selectedStep() : -1;
  const std::vector<StepField> before = std::exchange(
      fields_, step_ < 0 ? std::vector<StepField>{}
                         : fieldsOf(document->recipe().steps[step_].operation, document->job()));
  if (!std::ranges::equal(before, fields_, {}, &StepField::name, &StepField::name)) rebuild();
  for (const auto& refresher : refreshers_) refresher();
}

void StepEditor::rebuild() {
  // The old page may be in the middle of the edit that replaces it.
  if (QWidget* old = takeWidget()) {
    for (QWidget* control : old->findChildren<QWidget*>()) named(control, {})->blockSignals(true);
    old->setParent(this);
    old->deleteLater();
  }
  refreshers_.clear();
  QFormLayout* form = compactForm();
  for (std::size_t at = 0; at < fields_.size(); ++at) {
    const StepField& field = fields_[at];
    if (field.choices.empty()) {
      auto* line = new ValueField(field.name, field.tip,
                                  [this, at](const std::string& typed) { apply(fields_[at], typed); });
      refreshers_.emplace_back([this, at, line] { line->showValue(fields_[at].value); });
      form->addRow(field.label, line);
    } else {
      QComboBox* box = choiceBox(field.name, field.tip);
      connect(box, &QComboBox::activated, this,
              [this, at, box] { apply(fields_[at], box->currentData().toString().toStdString()); });
      refreshers_.emplace_back(
          [this, at, box] { showChoices(*box, fields_[at].choices, fields_[at].value); });
      form->addRow(field.label, box);
    }
    if (field.slider) form->addRow(makeSlider(at));
  }
  auto* page = new QWidget;
  page->setLayout(form);
  setWidget(page);
}

QSlider* StepEditor::makeSlider(std::size_t field) {
  constexpr int notches = 400;
  auto* slider = named(new QSlider(Qt::Horizontal), "step-slider", fields_[field].tip);
  slider->setRange(0, notches);
  const auto scale = std::make_shared<Scale>(Interval{}, false);
  refreshers_.emplace_back([this, field, slider, scale] {
    if (slider->isSliderDown()) return;
    *scale = Scale({fields_[field].slider->first, fields_[field].slider->second}, true);
    const QSignalBlocker quiet(slider);
    slider->setValue(static_cast<int>(
        std::lround(scale->shareOf(readNumber(fields_[field].value.toStdString())) * notches)));
  });
  connect(slider, &QSlider::valueChanged, this, [this, field, scale](int notch) {
    apply(fields_[field], number(scale->valueAt(static_cast<double>(notch) / notches), 3),
          say("slider {} {}", step_, sliderDrags_));
  });
  connect(slider, &QSlider::sliderReleased, this, [this] {
    ++sliderDrags_;
    refresh();
  });
  return slider;
}

void StepEditor::apply(const StepField& field, const std::string& typed, const QString& mergeKey) {
  if (session_.current() == nullptr || session_.current()->isPreviewing()) return;
  session_.changeRecipe([&](Recipe& recipe) { recipe.steps[step_].operation = field.apply(typed); },
                        mergeKey);
}

}  // namespace fscope::ui
