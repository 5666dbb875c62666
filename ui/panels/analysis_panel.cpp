#include "ui/panels/analysis_panel.h"

#include <QSizePolicy>

#include "core/batch/output.h"
#include "ui/dialogs/file_prompts.h"
#include "ui/model/command_copy.h"

namespace fscope::ui {

AnalysisPanel::AnalysisPanel(Session& session, std::string purpose)
    : session_(session), tracker_(session.tasks(), std::move(purpose)) {
  for (const auto change : {&Session::documentsChanged, &Session::recipeChanged, &Session::viewChanged})
    connect(&session, change, this, &AnalysisPanel::refresh);
  connect(&session.deriver(), &Deriver::followed, this, &AnalysisPanel::refresh);
  connect(&session, &Session::refreshNeeded, this, [this] {
    if (hasFailed_) tracker_.want({});
    refresh();
  });
}

void AnalysisPanel::refresh() {
  if (isVisible()) measure();
}

void AnalysisPanel::ask(const Identity& subject, const Identity& result, const Work& work) {
  const bool isDragging = session_.current() != nullptr && session_.current()->isPreviewing();
  if (!tracker_.want(Identity::of(subject, result), isDragging)) return;
  const bool isNewSubject = std::exchange(subject_, subject) != subject;
  withdrawnFor_.reset();
  hasFailed_ = false;
  const auto answer = std::make_shared<Answer>();
  tracker_.start(
      [work, answer](Engine& engine, const Progress& progress) { *answer = work(engine, progress); },
      [this, subject, answer](const Outcome& outcome, bool isLatest) {
        if (outcome.kind == Outcome::Kind::Done && subject == subject_) return (*answer)();
        if (!isLatest) return;
        hasFailed_ = true;
        clear(outcome.kind == Outcome::Kind::Failed ? sentence(outcome.error) : cancelledText);
      });
  if (isNewSubject) clear(text(tracker_.purpose()) + "…");
}

void AnalysisPanel::ask(const Identity& subject, std::vector<Measurement> measurements,
                        const std::function<void(const std::vector<Report>&)>& show) {
  std::vector<Identity> results;
  for (Measurement& each : measurements) {
    each.inputs.wantsImage = false;
    results.push_back(identityOf(each.method, each.inputs));
  }
  ask(subject, Identity::of(results),
      [measurements, show](Engine& engine, const Progress& progress) -> Answer {
        std::vector<Report> reports;
        for (const auto& [method, inputs, name] : measurements) {
          try {
            dropAxisNotices(reports.emplace_back(engine.measure(method, inputs, progress)), inputs);
          } catch (const Cancelled&) {
            throw;
          } catch (const Error& error) {
            fail("{}{}{}", name, name.empty() ? "" : ": ", error.what());
          }
        }
        return [show, reports = std::move(reports)] { show(reports); };
      });
}

void AnalysisPanel::withdraw(const QString& reason) {
  if (std::exchange(withdrawnFor_, reason) == reason) return;
  tracker_.want({});
  subject_ = {};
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
      session_.current() != nullptr ? session_.current()->origin() : Origin{.name = "fourierscope"}, ending);
}

QPushButton* AnalysisPanel::csvButton(const QString& suffix, const std::function<Table()>& table) {
  return pushButton("C&SV…", suffix + "Csv", "Save the numbers, with their units", [this, suffix, table] {
    askWhereToSave(
        window(), "Export table", suggestedPath(say("-{}.csv", suffix)), {"CSV (*.csv)"},
        [this, shown = table()](const Path& path) { session_.save(path, [&] { saveTable(shown, path); }); });
  });
}

QPushButton* AnalysisPanel::figureButton(const QString& suffix, CurvePlot* plot) {
  return pushButton("Fi&gure…", suffix + "Figure", "Save the plot as PNG, PDF or SVG", [this, suffix, plot] {
    askWhereToSave(
        window(), "Export figure", suggestedPath(say("-{}.png", suffix)), figureFilters,
        [this, plot](const Path& path) { session_.save(path, [&] { saveFigure(plot->figure(), path); }); });
  });
}

QPushButton* AnalysisPanel::commandButton(const QString& suffix, const std::function<Derivation()>& work,
                                          bool withImage) {
  QPushButton* button = pushButton(
      "Command", suffix + "Command", "Copy the fscope line that gives this result; it takes many files too",
      [this, work, withImage] {
        const MethodInfo& info = work().method.info();
        copyAsCommand(
            session_, work(),
            suggestedPath(say("-{}{}", info.about.name, withImage && !info.image.empty() ? ".tif" : ".csv")));
      });
  commandWork_ = work;
  commandButton_ = button;
  return button;
}

std::optional<Derivation> AnalysisPanel::shownWork() const {
  if (!isVisible() || commandButton_ == nullptr || !commandButton_->isEnabled()) return std::nullopt;
  return commandWork_();
}

void AnalysisPanel::arrange(QWidget* results, QLayout* controls) {
  results->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
  auto* side = new QWidget;
  side->setLayout(controls);
  side->setFixedWidth(controlsWidth());
  controls->setContentsMargins({});
  controls->setSpacing(4);
  QHBoxLayout* row = rowOf({results, side});
  row->setSpacing(10);
  panelLayout(this)->addLayout(row);
}

}  // namespace fscope::ui
