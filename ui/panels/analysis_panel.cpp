#include "ui/panels/analysis_panel.h"

#include <QSizePolicy>

#include "core/io/atomic_file.h"
#include "ui/dialogs/file_prompts.h"

namespace fscope::ui {

AnalysisPanel::AnalysisPanel(Session& session, std::string purpose)
    : session_(session), purpose_(std::move(purpose)) {
  for (const auto change : {&Session::documentsChanged, &Session::recipeChanged, &Session::viewChanged})
    connect(&session, change, this, &AnalysisPanel::refresh);
  connect(&session, &Session::refreshNeeded, this, [this] {
    if (hasFailed_) asked_.reset();
    refresh();
  });
}

void AnalysisPanel::refresh() {
  if (isVisible()) measure();
}

void AnalysisPanel::ask(const std::vector<const Document*>& documents, const QString& topic, const Work& work,
                        const QString& detail) {
  Question question{.topic = topic, .detail = detail};
  for (const Document* document : documents) {
    std::vector<Step> steps = document->recipe().steps;
    std::erase_if(steps, [](const Step& step) { return isMask(step.operation); });
    question.dataIds.push_back(document->dataId());
    question.settings.emplace_back(steps, document->job().calibration());
  }
  if (question == asked_) return;
  const bool isNewTopic = !isAbout(question);
  const int serial = ++serial_;
  asked_ = question;
  withdrawnFor_.reset();
  hasFailed_ = false;
  Tasks& tasks = session_.tasks();
  // During a drag the running measurement finishes, or nothing would be shown.
  if (session_.current() == nullptr || !session_.current()->isPreviewing()) tasks.cancel(purpose_);
  const auto answer = std::make_shared<Answer>();
  tasks.request(
      purpose_,
      [work, answer](Engine& engine, const Progress& progress) { *answer = work(engine, progress); },
      [this, question, answer, serial](const Outcome& outcome) {
        if (outcome.kind == Outcome::Kind::Done && isAbout(question)) return (*answer)();
        if (serial != serial_) return;
        hasFailed_ = true;
        clear(outcome.kind == Outcome::Kind::Failed ? sentence(outcome.error) : cancelledText);
      });
  if (isNewTopic) clear(text(purpose_) + "…");
}

void AnalysisPanel::withdraw(const QString& reason) {
  if (std::exchange(withdrawnFor_, reason) == reason) return;
  ++serial_;
  if (std::exchange(asked_, std::nullopt)) session_.tasks().cancel(purpose_);
  clear(reason);
}

void AnalysisPanel::hideEvent(QHideEvent* event) {
  if (!event->spontaneous() && !isVisible()) withdraw({});
}

void AnalysisPanel::point(const std::function<void(Findings&)>& change) {
  if (Document* document = session_.current()) document->changeFindings(change);
}

Path AnalysisPanel::suggestedPath(const QString& ending) const {
  return pathBeside(
      session_.current() != nullptr ? session_.current()->source() : Source{.name = "fourierscope"}, ending);
}

QPushButton* AnalysisPanel::csvButton(const QString& suffix, const std::function<Table()>& table) {
  return pushButton("C&SV…", suffix + "Csv", "Save the numbers, with their units", [this, suffix, table] {
    askWhereToSave(window(), "Export table", suggestedPath(say("-{}.csv", suffix)), {"CSV (*.csv)"},
                   [this, csv = toCsv(table())](const Path& path) {
                     session_.save(path, [&] { writeTextFile(path, csv); });
                   });
  });
}

QPushButton* AnalysisPanel::figureButton(const QString& suffix, CurvePlot* plot) {
  return pushButton("Fi&gure…", suffix + "Figure", "Save the plot as PNG or PDF", [this, suffix, plot] {
    askWhereToSave(
        window(), "Export figure", suggestedPath(say("-{}.png", suffix)), figureFilters,
        [this, plot](const Path& path) { session_.save(path, [&] { saveFigure(plot->figure(), path); }); });
  });
}

void AnalysisPanel::arrange(QWidget* results, QLayout* controls) {
  results->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  auto* side = new QWidget;
  side->setLayout(controls);
  side->setFixedWidth(fontMetrics().averageCharWidth() * 46);
  controls->setContentsMargins({});
  controls->setSpacing(4);
  QHBoxLayout* row = rowOf({results, side});
  row->setSpacing(10);
  panelLayout(this)->addLayout(row);
}

}  // namespace fscope::ui
