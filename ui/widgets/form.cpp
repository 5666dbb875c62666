#include "ui/widgets/form.h"

#include <QSignalBlocker>
#include <QVBoxLayout>

#include "core/parameters/typed_values.h"
#include "core/shading/shading.h"
#include "ui/model/quantities.h"
#include "ui/model/typed_numbers.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {
namespace {

/// With its unit, and read as users type it, with a decimal comma too.
void adaptToNumber(FormField& field, double& value, const Spec& spec) {
  const double factor = spec.unit == "%" ? 100 : 1;
  field.value =
      say("{}{}{}", number(factor * value), spec.unit.empty() || spec.unit == "°" ? "" : " ", spec.unit);
  field.apply = [&value, factor](const std::string& typed) { value = readNumber(typed) / factor; };
  if (!spec.hasSlider) return;
  const double middle = value > 0 ? value : 1;
  const double top = factor * (spec.range.high < Spec::Bounds().high ? spec.range.high : 100 * middle);
  field.slider = {top / 1e4, top};
}

/// A bare number keeps the unit.
void adaptToQuantity(FormField& field, Quantity& value) {
  field.value = text(quantity(value.value, value.unit));
  field.apply = [&value](std::string typed) {
    std::ranges::replace(typed, ',', '.');
    const bool isBare = readQuantity(typed).second.empty();
    value = parsePeriod(isBare ? typed + handyScale({value.value, value.unit}).unit : typed);
  };
}

FormField declaredField(const Parameter& parameter) {
  FormField field{std::string(parameter.key), text(parameter.label()), text(parameter.spec.help),
                  text(parameter.text()), [parameter](const std::string& typed) { parameter.read(typed); }};
  field.placeholder = text(parameter.spec.unit);
  if (parameter.holds<bool>()) field.choices = {{"yes", "yes"}, {"no", "no"}};
  if (parameter.holds<double>()) adaptToNumber(field, *std::get<double*>(parameter.slot), parameter.spec);
  if (parameter.holds<Quantity>()) adaptToQuantity(field, *std::get<Quantity*>(parameter.slot));
  if (const auto* choice = std::get_if<ChoiceSlot>(&parameter.slot)) {
    if (choice->isOptional) field.choices.emplace_back("automatic", text(parameter.spec.none.value_or("")));
    for (const std::string_view name : choice->names) field.choices.emplace_back(text(name), text(name));
  }
  return field;
}

}  // namespace

FormFields declaredFields(const Parameters& parameters) {
  FormFields fields(parameters.size());
  std::ranges::transform(parameters, fields.begin(), declaredField);
  return fields;
}

void replaceField(FormFields& fields, std::string_view key, const FormFields& others) {
  const auto place = std::ranges::find(fields, key, &FormField::key);
  if (place == fields.end()) throw std::logic_error(fmt::format("there is no field '{}'", key));
  fields.insert(fields.erase(place), others.begin(), others.end());
}

Form::Form(QString prefix, Editor editor, int mostRows)
    : prefix_(std::move(prefix)), editor_(std::move(editor)), mostRows_(mostRows) {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
}

void Form::showFields(FormFields fields) {
  const bool areAlike = std::ranges::equal(fields, fields_, [](const FormField& one, const FormField& other) {
    return one.label == other.label && one.tip == other.tip && one.choices.empty() == other.choices.empty();
  });
  fields_ = std::move(fields);
  if (!areAlike) rebuild();
  for (const auto& refresher : refreshers_) refresher();
}

void Form::rebuild() {
  // The old page may be in the middle of the edit that replaces it.
  if (page_ != nullptr) {
    for (QWidget* control : page_->findChildren<QWidget*>()) named(control, {})->blockSignals(true);
    page_->hide();
    page_->deleteLater();
  }
  refreshers_.clear();
  QHBoxLayout* columns = rowOf({});
  columns->setSpacing(14);
  QFormLayout* rows = nullptr;
  for (std::size_t at = 0; at < fields_.size(); ++at) {
    const FormField& field = fields_[at];
    if (rows == nullptr || (mostRows_ > 0 && rows->rowCount() + (field.slider ? 1 : 0) >= mostRows_))
      columns->addLayout(rows = compactForm(), 1);
    const QString name = say("{}-{}", prefix_, field.label.toLower().replace(' ', '-'));
    if (field.choices.empty()) {
      auto* line =
          new ValueField(name, field.tip, [this, at](const std::string& typed) { enter(at, typed); });
      line->setPlaceholderText(field.placeholder);
      refreshers_.emplace_back([this, at, line] { line->showValue(fields_[at].value); });
      rows->addRow(field.label, line);
    } else {
      QComboBox* box = choiceBox(name, field.tip);
      connect(box, &QComboBox::activated, this,
              [this, at, box] { enter(at, box->currentData().toString().toStdString()); });
      refreshers_.emplace_back(
          [this, at, box] { showChoices(*box, fields_[at].choices, fields_[at].value); });
      rows->addRow(field.label, box);
    }
    if (field.slider) rows->addRow(makeSlider(at));
  }
  page_ = new QWidget;
  columns_ = std::max(1, columns->count());
  page_->setLayout(columns);
  layout()->addWidget(page_);
  page_->show();
}

QSlider* Form::makeSlider(std::size_t field) {
  constexpr int notches = 400;
  auto* slider = named(new QSlider(Qt::Horizontal), prefix_ + "-slider", fields_[field].tip);
  slider->setRange(0, notches);
  const auto scale = std::make_shared<Scale>(Interval{}, false);
  const auto refresh = refreshers_.emplace_back([this, field, slider, scale] {
    if (slider->isSliderDown()) return;
    *scale = Scale({fields_[field].slider->first, fields_[field].slider->second}, true);
    const QSignalBlocker quiet(slider);
    slider->setValue(static_cast<int>(
        std::lround(scale->shareOf(readNumber(fields_[field].value.toStdString())) * notches)));
  });
  connect(slider, &QSlider::valueChanged, this, [this, field, scale](int notch) {
    enter(field, number(scale->valueAt(static_cast<double>(notch) / notches), 3),
          say("slider {}", sliderDrags_));
  });
  connect(slider, &QSlider::sliderReleased, this, [this, refresh] {
    ++sliderDrags_;
    refresh();
  });
  return slider;
}

void Form::enter(std::size_t field, const std::string& typed, const QString& mergeKey) {
  editor_([apply = fields_[field].apply, typed] { apply(typed); }, mergeKey);
}

}  // namespace fscope::ui
