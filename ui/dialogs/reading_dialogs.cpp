#include "ui/dialogs/reading_dialogs.h"

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

#include "ui/dialogs/prompt.h"
#include "ui/model/tasks.h"
#include "ui/model/typed_numbers.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/table_view.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {
namespace {

Index sizeOfFile(const Path& path) {
  std::error_code failure;
  const auto bytes = std::filesystem::file_size(path, failure);
  return failure ? 0 : static_cast<Index>(bytes);
}

class RawPrompt : public Prompt {
 public:
  RawPrompt(QWidget* parent, const Origin& origin)
      : Prompt(parent, "Open raw samples", "Open"), fileBytes_(sizeOfFile(origin.path)) {
    QLabel* reason = noteLabel("reason");
    reason->setText(say("{} has no header that FourierScope knows. If it holds raw samples, describe them.",
                        origin.name));
    showChoices(*type_, choicesOf<SampleType>(), static_cast<int>(SampleType::UInt16));
    shape_->setPlaceholderText("such as 64x512x512, the fastest axis last");
    QFormLayout* form = compactForm();
    form->addRow("&Shape", shape_);
    form->addRow("&Type", type_);
    form->addRow("Bytes to s&kip", offset_);
    form->addRow("&Byte order", byteOrder_);
    form->addRow("&Axis order", axisOrder_);
    content().addWidget(reason);
    content().addLayout(form);
    content().addWidget(verdict_);
    for (QLineEdit* field : {shape_, offset_})
      connect(field, &QLineEdit::textChanged, this, &RawPrompt::check);
    connect(type_, &QComboBox::currentIndexChanged, this, &RawPrompt::check);
    shape_->setFocus();
    check();
  }

  /// Only one that gives the file's size exactly is offered.
  void suggest(const RawLayout& raw) {
    if (raw.offset + elementCount(raw.shape) * sampleBytes(raw.type) != fileBytes_) return;
    type_->setCurrentIndex(static_cast<int>(raw.type));
    offset_->setText(QString::number(raw.offset));
    byteOrder_->setCurrentIndex(raw.bigEndian ? 1 : 0);
    axisOrder_->setCurrentIndex(raw.fortranOrder ? 1 : 0);
    shape_->setText(text(formatShape(raw.shape)));
    shape_->selectAll();
  }

  RawLayout rawLayout() const {
    return {parseShape(shape_->text().toStdString()), static_cast<SampleType>(type_->currentIndex()),
            readCount(offset_->text().toStdString()), byteOrder_->currentIndex() == 1,
            axisOrder_->currentIndex() == 1};
  }

 private:
  void check() {
    const Outcome outcome = outcomeOf([&] {
      if (shape_->text().isEmpty()) fail("The file has {} bytes.", fileBytes_);
      const RawLayout raw = rawLayout();
      checkShape(raw.shape);
      const Index needed = elementCount(raw.shape) * sampleBytes(raw.type);
      const Index spare = fileBytes_ - needed - std::min(raw.offset, fileBytes_);
      if (spare < 0) fail("That needs {} bytes more than the file's {}.", -spare, fileBytes_);
      verdict_->setText(spare == 0 ? "That is the file's size exactly."
                                   : say("That leaves {} of the file's {} bytes unread.", spare, fileBytes_));
    });
    if (!outcome.error.empty()) verdict_->setText(text(outcome.error));
    acceptButton().setEnabled(outcome.error.empty());
  }

  Index fileBytes_;
  QLineEdit* shape_ = named(new QLineEdit, "rawShape");
  QComboBox* type_ = choiceBox("rawType", {});
  QLineEdit* offset_ = named(new QLineEdit("0"), "rawOffset");
  QComboBox* byteOrder_ = choiceBox("rawByteOrder", {}, {"Little-endian", "Big-endian"});
  QComboBox* axisOrder_ =
      choiceBox("rawAxisOrder", {}, {"C: the last axis is fastest", "Fortran: the first axis is fastest"});
  QLabel* verdict_ = noteLabel("rawVerdict");
};

}  // namespace

void askForDatasets(QWidget* parent, const Origin& origin, const std::vector<ChoiceNeeded::Option>& options,
                    const ReadAnswer& answer) {
  auto* prompt = new Prompt(parent, "Choose what to open", "Open");
  QLabel* reason = noteLabel("reason");
  reason->setText(say("{} holds {} {}. Choose one or more.", origin.name, options.size(),
                      origin.isFolder ? "series" : "arrays"));
  std::vector<std::string> names, contents;
  for (const ChoiceNeeded::Option& option : options) {
    names.push_back(option.name);
    contents.push_back(option.description);
  }
  auto* list = new TableView("datasets");
  list->showTable({.columns = {{.title = "name", .cells = names}, {.title = "content", .cells = contents}}});
  list->selectRow(0);
  prompt->content().addWidget(reason);
  prompt->content().addWidget(list);
  QObject::connect(list, &TableView::doubleClicked, prompt, &QDialog::accept);
  QObject::connect(prompt, &QDialog::accepted, prompt, [list, options, answer] {
    for (const int row : list->chosenRows()) answer({.dataset = options[row].name});
  });
  QObject::connect(list, &TableView::choiceChanged, prompt,
                   [list, prompt] { prompt->acceptButton().setEnabled(!list->chosenRows().empty()); });
  list->setFocus();
  prompt->open();
}

void askForRawLayout(QWidget* parent, const Origin& origin, const ReadAnswer& answer) {
  // One at a time, so that each can offer the answer before it.
  for (const QDialog* earlier : parent->findChildren<QDialog*>("rawPrompt")) {
    if (earlier->isHidden()) continue;
    QObject::connect(
        earlier, &QDialog::finished, parent, [=] { askForRawLayout(parent, origin, answer); },
        Qt::QueuedConnection);
    return;
  }
  auto* prompt = named(new RawPrompt(parent, origin), "rawPrompt");
  if (const QVariant last = parent->property("lastRawLayout"); last.isValid())
    prompt->suggest(last.value<RawLayout>());
  QObject::connect(prompt, &QDialog::accepted, prompt, [parent, prompt, answer] {
    parent->setProperty("lastRawLayout", QVariant::fromValue(prompt->rawLayout()));
    answer({.raw = prompt->rawLayout()});
  });
  prompt->open();
}

}  // namespace fscope::ui
