#include "ui/dialogs/batch_dialog.h"

#include <QLineEdit>

#include "ui/dialogs/file_prompts.h"
#include "ui/dialogs/prompt.h"
#include "ui/model/repetition.h"
#include "ui/model/wording.h"
#include "ui/widgets/controls.h"

namespace fscope::ui {

namespace {

QString planOf(const Batch& batch) {
  QString plan = say("For each of {} files: {}.", batch.inputs.size(), yieldOf(batch.recipe));
  if (const Calibration& spacing = batch.recipe.input.read.spacing; !spacing.empty())
    plan += say(" All get the spacing that was set here, {}.", formatSpacing(spacing));
  if (batch.recipe.find<SpotStep>() != nullptr) plan += " The spots stay where they are here.";
  return plan + " Outputs of the same names are replaced.";
}

void askForBatchFolder(QWidget* parent, Session& session, const Batch& batch) {
  auto* prompt = new Prompt(parent, "Process many files", "Process");
  const Path home = batch.inputs.front().parent_path();
  auto* folder = named(new QLineEdit(pathText(home / "results")), "batchFolder");
  const auto browse = [=] {
    askForFiles(prompt, "Folder for the results", home, {}, QFileDialog::Directory,
                [folder](const std::vector<Path>& paths) { folder->setText(pathText(paths.front())); });
  };
  QLabel* plan = noteLabel("batchPlan");
  plan->setText(planOf(batch));
  prompt->content().addWidget(plan);
  prompt->content().addLayout(
      rowOf({plainLabel("Into"), folder, pushButton("&Browse…", "browse", {}, browse)}));
  prompt->setMinimumWidth(70 * prompt->fontMetrics().averageCharWidth());
  QObject::connect(folder, &QLineEdit::textChanged, prompt, [prompt](const QString& typed) {
    prompt->acceptButton().setEnabled(!typed.trimmed().isEmpty());
  });
  QObject::connect(prompt, &QDialog::accepted, prompt, [&session, batch, home, folder] {
    Batch chosen = batch;
    chosen.folder = absolutePath(home / toPath(folder->text()));
    processFiles(session, chosen);
  });
  folder->selectAll();
  folder->setFocus();
  prompt->open();
}

}  // namespace

void askToProcessFiles(QWidget* parent, Session& session, const Recipe& recipe, const Path& start) {
  askForFiles(parent, "Files to process", start, readableFilters(), QFileDialog::ExistingFiles,
              [parent, &session, recipe](const std::vector<Path>& paths) {
                askForBatchFolder(parent, session, {.recipe = recipe, .inputs = paths});
              });
}

}  // namespace fscope::ui
