#include "ui/panels/steps_panel.h"

#include <QListWidgetItem>
#include <QSignalBlocker>

#include "ui/dialogs/file_prompts.h"
#include "ui/model/quantities.h"
#include "ui/panels/step_controls.h"

namespace fscope::ui {

namespace {

/// A step that takes a file asks for it first. Throws if the offer needs samples that cannot be read.
void addOffered(const StepOffer& offer, Session& session, QWidget* window) {
  Document* document = session.current();
  if (document == nullptr) return;
  Operation step = offer.make(document->job());
  if (fileOf(step) == nullptr) {
    document->addStep(step);
    return;
  }
  askForFiles(window, text(aboutOf(step).title), pathBeside(document->origin(), ".tif").parent_path(),
              readableFilters(), QFileDialog::ExistingFile, [&session, step](const std::vector<Path>& paths) {
                Operation chosen = step;
                fileOf(chosen)->path = absolutePath(paths.front());
                if (session.current() != nullptr) session.current()->addStep(chosen);
              });
}

}  // namespace

StepsPanel::StepsPanel(Session& session, PictureFeed& feed)
    : session_(session),
      feed_(feed),
      delete_(pushButton("Delete", "deleteStep", "Delete the selected step (Del)",
                         [this] { session_.current()->deleteSelectedStep(); })),
      form_(new Form("step", std::bind_front(&StepsPanel::editStep, this))) {
  add_->setFocusPolicy(Qt::TabFocus);
  add_->setMenu(new QMenu(add_));
  fillStepMenu(*add_->menu(), session);
  report_->setToolTip(
      "The energy that is kept, without zero frequency, and the result's peak signal-to-noise ratio against "
      "the input");
  QVBoxLayout* layout = panelLayout(this);
  // What grows comes last, so that nothing moves under the pointer.
  layout->addLayout(rowOf({add_, delete_, nullptr, removed_}));
  layout->addWidget(report_);
  layout->addWidget(list_);
  layout->addWidget(form_);

  connect(list_, &QListWidget::currentRowChanged, this,
          [this](int row) { session_.current()->selectStep(row); });
  connect(list_, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
    session_.changeRecipe([&](Recipe& recipe) {
      if (list_->row(item) < std::ssize(recipe.steps))
        recipe.steps[list_->row(item)].enabled = item->checkState() == Qt::Checked;
    });
  });
  connect(removed_, &QCheckBox::clicked, this,
          [this](bool on) { session_.changeView([&](ViewState& view) { view.showRemoved = on; }); });
  connect(&session, &Session::recipeChanged, this, &StepsPanel::showSteps);
  connect(&session, &Session::viewChanged, this, &StepsPanel::showReport);
  connect(&feed, &PictureFeed::filterReported, this, &StepsPanel::showReport);
  showSteps();
}

void StepsPanel::showSteps() {
  const QSignalBlocker quiet(list_);
  const Document* document = session_.current();
  const std::vector<Step> steps = document != nullptr ? document->recipe().steps : std::vector<Step>{};
  while (list_->count() > std::ssize(steps)) delete list_->takeItem(list_->count() - 1);
  for (int row = 0; row < std::ssize(steps); ++row) {
    if (row == list_->count()) list_->addItem(QString());
    list_->item(row)->setText(describe(steps[row].operation, document->job()));
    list_->item(row)->setCheckState(steps[row].enabled ? Qt::Checked : Qt::Unchecked);
  }
  list_->setCurrentRow(document != nullptr ? document->selectedStep() : -1);
  add_->setEnabled(document != nullptr);
  delete_->setEnabled(document != nullptr && document->canDeleteSelectedStep());
  removed_->setEnabled(document != nullptr && document->recipe().hasMasks());
  const bool hasStep = document != nullptr && document->selectedStep() >= 0;
  if (hasStep) edited_ = steps[document->selectedStep()].operation;
  form_->showFields(hasStep ? fieldsOf(edited_, document->job()) : FormFields());
}

void StepsPanel::editStep(const std::function<void()>& change, const QString& mergeKey) {
  const Document* document = session_.current();
  if (document == nullptr || document->isPreviewing()) return;
  const int step = document->selectedStep();
  session_.changeRecipe(
      [&](Recipe& recipe) {
        change();
        validate(edited_);
        recipe.steps[step].operation = edited_;
      },
      mergeKey.isEmpty() ? mergeKey : say("{} {}", mergeKey, step));
  showSteps();
}

void StepsPanel::showReport() {
  removed_->setChecked(session_.current() != nullptr && session_.current()->view().showRemoved);
  const auto& report = feed_.filterReport();
  if (!report || session_.current() == nullptr) return report_->setText({});
  const bool isOfAll = report->frames.length() == session_.current()->job().shapeOf(Layer::Result)[0];
  report_->setText(say("{} {:.2f} %, PSNR {} dB", isOfAll ? "Energy kept" : "This frame keeps",
                       100 * report->energyKept(), number(report->psnr(), 3)));
}

void fillStepMenu(QMenu& menu, Session& session) {
  for (const Stage stage :
       {Stage::Area, Stage::Weight, Stage::Factor, Stage::Search, Stage::Select, Stage::Prepare}) {
    menu.addSeparator();
    for (const Operation& kind : allSteps()) {
      for (const StepOffer& offer : stageOf(kind) == stage ? offersOf(kind) : std::vector<StepOffer>()) {
        const auto add = [&session, &menu, offer] {
          session.attemptHere([&] { addOffered(offer, session, menu.parentWidget()->window()); });
        };
        named(menu.addAction(offer.caption, &session, add),
              "add-" + offer.caption.toLower().replace(' ', '-').remove("…"));
      }
    }
  }
}

}  // namespace fscope::ui
