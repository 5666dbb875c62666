#include "ui/panels/sizes_panel.h"

#include <QAbstractItemView>
#include <QRegularExpression>
#include <QSizePolicy>

#include "core/data/text.h"

namespace fscope::ui {
namespace {

constexpr const char* timingPurpose = "Timing";

std::string verdictOf(const SizeReport& report) {
  return report.fits ? "fits" : report.canRun ? fmt::format("{} slabs", report.slabs) : "cannot run";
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
  connect(table_, &TableView::itemSelectionChanged, this, &SizesPanel::showAdvice);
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

std::vector<SizeQuery> SizesPanel::queries() const {
  SizeQuery query{.complex = kind_->currentIndex() == 1,
                  .basis = kind_->currentIndex() == 2 ? Basis::Cosine : Basis::Fourier,
                  .precision = static_cast<Precision>(precision_->currentIndex())};
  if (!axes_->value().isEmpty()) query.axes = parseAxes(axes_->value().toStdString());
  if (!card_->value().isEmpty()) query.gpuMemory = parseBytes(card_->value().toStdString());
  std::vector<SizeQuery> all;
  const QString joined = QString(shapes_->value()).replace(QRegularExpression("\\s*[x×]\\s*"), "x");
  for (const QString& shape : joined.split(QRegularExpression("[,;]?\\s+|;"), Qt::SkipEmptyParts)) {
    query.shape = parseShape(shape.toStdString());
    all.push_back(query);
  }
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
  std::vector<SizeQuery> asked;
  if (const Outcome outcome = outcomeOf([&] { asked = queries(); }); !outcome.error.empty())
    return withdraw(sentence(outcome.error));
  const QString options =
      say("{}|{}|{}|{}|{}|{}|{}", shapes_->value(), axes_->value(), card_->value(), kind_->currentIndex(),
          precision_->currentIndex(), session_.device(), session_.memoryLimit());
  ask({}, options, [this, asked](Engine& engine, const Progress& progress) -> Answer {
    std::vector<Row> rows;
    rows.reserve(asked.size());
    for (const SizeQuery& query : asked) rows.push_back({query, planSize(engine, query, progress)});
    return [this, rows] {
      rows_ = rows;
      ++generation_;
      showRows();
    };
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
      [this, &tasks, rows = rows_, generation = generation_](Engine& engine, const Progress& progress) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
          tasks.post([this, row, generation, timing = timeSize(engine, rows[row].query, progress)] {
            if (generation != generation_) return;
            rows_[row].timing = timing;
            showRows();
          });
        }
      },
      [this](const Outcome& outcome) { session_.check(outcome); });
}

void SizesPanel::showRows() {
  Table table{
      {"Shape", "Input", "Spectrum", "Work area", "Peak", "Available", "Verdict", "Time", "Per sample"}};
  for (const auto& [query, report, timing] : rows_) {
    const std::string about = report.estimated ? "≈ " : "";
    table.rows.push_back({formatShape(query.shape, "×"), formatBytes(report.inputBytes),
                          formatBytes(report.spectrumBytes), about + formatBytes(report.workBytes),
                          about + formatBytes(report.peakBytes), formatBytes(report.budgetBytes),
                          verdictOf(report), timing ? number(timing->seconds * 1e3, 3) + " ms" : "",
                          timing ? number(timing->nanosecondsPerSample, 3) + " ns" : ""});
  }
  table_->showTable(table);
  for (QPushButton* button : {time_, csv_}) button->setEnabled(!rows_.empty());
  showAdvice();
}

void SizesPanel::showAdvice() {
  if (rows_.empty()) return;
  const std::vector<int> chosen = table_->chosenRows();
  const SizeReport& report = rows_[chosen.empty() ? 0 : chosen.front()].report;
  QStringList advice{say("On {}, the largest cube that fits in one piece has a side of {}.",
                         report.deviceName, report.largestCube)};
  if (!report.canRun)
    advice << sentence(report.whyNot);
  else if (!report.fits)
    advice << say("In one piece this shape would need {}.", formatBytes(report.wholeBytes));
  QStringList faster;
  for (const ShapeCost& cost : report.fasterShapes)
    faster << say("{} (peak {})", formatShape(cost.shape, "×"), formatBytes(cost.peakBytes));
  if (!faster.isEmpty()) advice << say("Faster or smaller: {}.", faster.join(", "));
  if (report.estimated) advice << "≈ marks an estimate: cuFFT could not be asked.";
  note_->setText(advice.join(' '));
}

Table SizesPanel::exactTable() const {
  Table table{{"shape", "input (bytes)", "spectrum (bytes)", "work area (bytes)", "peak (bytes)",
               "available (bytes)", "time (s)", "verdict", "estimated"}};
  for (const auto& [query, report, timing] : rows_) {
    auto& row = table.rows.emplace_back(1, formatShape(query.shape));
    for (const Index bytes :
         {report.inputBytes, report.spectrumBytes, report.workBytes, report.peakBytes, report.budgetBytes})
      row.emplace_back(static_cast<double>(bytes));
    row.insert(row.end(), {timing ? timing->seconds : NAN, verdictOf(report),
                           std::string(report.estimated ? "yes" : "no")});
  }
  return table;
}

}  // namespace fscope::ui
