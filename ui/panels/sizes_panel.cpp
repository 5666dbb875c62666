#include "ui/panels/sizes_panel.h"

#include <QAbstractItemView>
#include <QRegularExpression>
#include <QSizePolicy>

#include "core/data/axes.h"
#include "core/data/text.h"
#include "ui/model/quantities.h"

namespace fscope::ui {
namespace {

constexpr const char* timingPurpose = "Timing";

std::string verdictOf(const Report& plan) {
  return plan.get<bool>("fits")      ? "fits"
         : plan.get<bool>("can_run") ? fmt::format("{} slabs", plan.get<Index>("slabs"))
                                     : "cannot run";
}

struct ByteColumn {
  const char* key;
  const char* title;
  bool mayBeEstimated = false;
};

constexpr ByteColumn byteColumns[] = {{"input_bytes", "input"},
                                      {"spectrum_bytes", "spectrum"},
                                      {"work_bytes", "work area", true},
                                      {"whole_bytes", "peak in one piece", true},
                                      {"peak_bytes", "peak as run", true},
                                      {"budget_bytes", "available"}};

/// With a cell for each row.
template <class Row, class CellOf>
Column columnOf(const std::vector<Row>& rows, const char* title, const CellOf& cellOf) {
  std::vector<std::decay_t<decltype(cellOf(rows.front()))>> cells(rows.size());
  std::ranges::transform(rows, cells.begin(), cellOf);
  return {.title = title, .cells = cells};
}

}  // namespace

SizesPanel::SizesPanel(Session& session)
    : AnalysisPanel(session, "Planning"),
      shapes_(makeField("sizesShapes", "One shape or several, with spaces between them",
                        "480x480x480 476x476x476")),
      axes_(makeField("sizesAxes", "The axes to transform, such as y,x", "all axes")),
      card_(makeField("sizesCard",
                      "Plan for a GPU with this much memory, such as 4 GB, instead of the device in use",
                      "card, 4 GB")),
      current_(pushButton("This file", "sizesCurrent", "Take the current file's transform",
                          [this] { takeCurrentFile(); })),
      time_(pushButton("Time", "sizesTime", "Time the shapes side by side on the device in use",
                       [this] { timeShapes(); })),
      csv_(csvButton("sizes", [this] { return exactTable(); })) {
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  for (ValueField* field : {axes_, card_}) field->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  QVBoxLayout* layout = panelLayout(this);
  layout->addLayout(rowOf({current_, shapes_, kind_, precision_, axes_, card_, time_, csv_}));
  layout->addWidget(table_, 1);
  layout->addWidget(note_);
  for (QComboBox* box : {kind_, precision_}) connect(box, &QComboBox::activated, this, &SizesPanel::refresh);
  connect(table_, &TableView::choiceChanged, this, &SizesPanel::showAdvice);
}

ValueField* SizesPanel::makeField(const QString& name, const QString& tip, const QString& placeholder) {
  auto* field = new ValueField(name, tip, [this, name](const std::string& typed) {
    static_cast<ValueField*>(findChild<QLineEdit*>(name))->showValue(text(typed));
    refresh();
  });
  field->setPlaceholderText(placeholder);
  return field;
}

void SizesPanel::takeCurrentFile() {
  const Transform transform = session_.current()->job().transform();
  shapes_->showValue(text(formatShape(transform.paddedShape)));
  axes_->showValue(transform.axes.size() < transform.paddedShape.size()
                       ? text(formatAxes(transform.axes, static_cast<int>(transform.paddedShape.size())))
                       : QString());
  kind_->setCurrentIndex(transform.basis == Basis::Cosine ? 2 : transform.real ? 0 : 1);
  precision_->setCurrentIndex(static_cast<int>(transform.precision));
  refresh();
}

Method SizesPanel::described(std::string_view name) const {
  return methodNamed(name)
      .with("complex", kind_->currentIndex() == 1 ? "yes" : "no")
      .with("dct", kind_->currentIndex() == 2 ? "yes" : "no")
      .with("precision", precision_->currentText().toStdString())
      .with("axes", axes_->value().toStdString());
}

std::vector<AnalysisPanel::Measurement> SizesPanel::plans() const {
  const Method plan = described("plan").with("gpu_memory", card_->value().toStdString());
  std::vector<Measurement> all;
  const QString joined = QString(shapes_->value()).replace(QRegularExpression("\\s*[x×]\\s*"), "x");
  for (const QString& shape : joined.split(QRegularExpression("[,;]?\\s+|;"), Qt::SkipEmptyParts))
    all.push_back({plan.with("shape", shape.toStdString())});
  return all;
}

void SizesPanel::measure() {
  current_->setEnabled(session_.current() != nullptr);
  if (shapes_->value().isEmpty()) {
    if (session_.current() != nullptr)
      takeCurrentFile();
    else
      withdraw("Type a shape to see the memory that its transform needs.");
    return;
  }
  std::vector<Measurement> asked;
  if (const Outcome outcome = outcomeOf([&] { asked = plans(); }); !outcome.error.empty())
    return withdraw(sentence(outcome.error));
  std::vector<Method> methods;
  std::ranges::transform(asked, std::back_inserter(methods), &Measurement::method);
  ask(Identity::of(methods, session_.device(), session_.memoryLimit()), asked,
      [this](const std::vector<Report>& reports) {
        rows_.clear();
        for (const Report& report : reports) rows_.push_back({report});
        ++generation_;
        showRows();
      });
}

void SizesPanel::clear(const QString& reason) {
  rows_.clear();
  ++generation_;
  session_.tasks().cancel(timingPurpose);
  showRows();
  note_->setText(reason);
}

void SizesPanel::timeShapes() {
  Tasks& tasks = session_.tasks();
  tasks.request(
      timingPurpose,
      [this, &tasks, bench = described("bench"), rows = rows_, generation = generation_](
          Engine& engine, const Progress& progress) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
          const Report timing =
              engine.measure(bench.with("shapes", rows[row].plan.find("shape")->text()), {}, progress);
          tasks.post([this, row, generation, seconds = timing.table->numbers("seconds").front()] {
            if (generation != generation_) return;
            rows_[row].seconds = seconds;
            showRows();
          });
        }
      },
      [this](const Outcome& outcome) { session_.check(outcome); });
}

void SizesPanel::showRows() {
  Table table{
      .columns = {columnOf(rows_, "shape", [](const Row& row) { return formatShape(row.shape(), "×"); })}};
  for (const ByteColumn& column : byteColumns) {
    table.columns.push_back(columnOf(rows_, column.title, [&](const Row& row) {
      return (column.mayBeEstimated && row.plan.get<bool>("estimated") ? "≈ " : "") +
             formatBytes(row.plan.get<Index>(column.key));
    }));
  }
  table.columns.insert(
      table.columns.end(),
      {columnOf(rows_, "verdict", [](const Row& row) { return verdictOf(row.plan); }),
       columnOf(rows_, "time",
                [](const Row& row) { return row.seconds ? number(*row.seconds * 1e3, 3) + " ms" : ""; }),
       columnOf(rows_, "per sample", [](const Row& row) {
         return row.seconds
                    ? number(*row.seconds * 1e9 / static_cast<double>(elementCount(row.shape())), 3) + " ns"
                    : "";
       })});
  table_->showTable(table);
  for (QPushButton* button : {time_, csv_}) button->setEnabled(!rows_.empty());
  showAdvice();
}

void SizesPanel::showAdvice() {
  if (rows_.empty()) return;
  const std::vector<int> chosen = table_->chosenRows();
  const Report& plan = rows_[chosen.empty() ? 0 : chosen.front()].plan;
  const std::size_t rank = plan.get<Shape>("shape").size();
  QStringList advice{say("On {}, equal sides fit in one piece up to {}.",
                         plan.get<std::string>("device_name"),
                         formatShape(Shape(rank, plan.get<Index>("largest_cube")), "×"))};
  if (!plan.get<bool>("can_run")) advice << sentence(plan.get<std::string>("reason"));
  QStringList faster;
  for (const Shape& shape : plan.get<std::vector<Shape>>("faster_shapes"))
    faster << say("{} (peak {})", formatShape(shape, "×"),
                  formatBytes(plan.table->counts("peak_bytes")[faster.size()]));
  if (!faster.isEmpty()) advice << say("Faster or smaller: {}.", faster.join(", "));
  if (plan.get<bool>("estimated")) advice << "≈ marks an estimate: cuFFT could not be asked.";
  note_->setText(advice.join(' '));
}

Table SizesPanel::exactTable() const {
  Table table{.columns = {columnOf(rows_, "shape", [](const Row& row) { return row.shape(); })}};
  for (const ByteColumn& column : byteColumns)
    table.columns
        .emplace_back(
            columnOf(rows_, column.title, [&](const Row& row) { return row.plan.get<Index>(column.key); }))
        .unit = "bytes";
  table.columns.insert(
      table.columns.end(),
      {columnOf(rows_, "time (s)", [](const Row& row) { return row.seconds.value_or(NAN); }),
       columnOf(rows_, "verdict", [](const Row& row) { return verdictOf(row.plan); }),
       columnOf(rows_, "estimated", [](const Row& row) { return row.plan.find("estimated")->text(); })});
  return table;
}

}  // namespace fscope::ui
