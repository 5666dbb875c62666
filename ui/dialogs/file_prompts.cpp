#include "ui/dialogs/file_prompts.h"

#include <QFileInfo>
#include <QObject>
#include <string>

#include "ui/model/wording.h"
#include "ui/model/workspace.h"

namespace fscope::ui {
namespace {

QFileDialog* makePrompt(QWidget* parent, const QString& title, const QString& start,
                        const QStringList& filters) {
  auto* dialog = new QFileDialog(parent, title, start, filters.join(";;"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  return dialog;
}

}  // namespace

void askForFiles(QWidget* parent, const QString& title, const QString& start, const QStringList& filters,
                 QFileDialog::FileMode mode, const std::function<void(const QStringList&)>& use) {
  QFileDialog* dialog = makePrompt(parent, title, start, filters);
  dialog->setFileMode(mode);
  QObject::connect(dialog, &QFileDialog::accepted, dialog, [dialog, use] { use(dialog->selectedFiles()); });
  dialog->open();
}

void askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                    const QStringList& filters, const std::function<void(const QString&)>& use) {
  QFileDialog* dialog = makePrompt(parent, title, QFileInfo(suggestion).absolutePath(), filters);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  const auto useSuffixOf = [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.section("*.", -1).chopped(1));
  };
  useSuffixOf(filters.front());
  dialog->selectFile(QFileInfo(suggestion).fileName());
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useSuffixOf);
  QObject::connect(dialog, &QFileDialog::accepted, dialog,
                   [dialog, use] { use(dialog->selectedFiles().front()); });
  dialog->open();
}

QStringList readableFilters() {
  // The content decides the format, and DICOM files often have no extension.
  QStringList filters{"All files (*)"};
  for (const FormatInfo& format : knownFormats()) {
    QStringList patterns;
    for (const std::string& extension : format.extensions) patterns << say("*{}", extension);
    if (!patterns.isEmpty()) filters << say("{} ({})", format.name, patterns.join(' '));
  }
  return filters << say("Workspace (*{})", workspaceExtension);
}

}  // namespace fscope::ui
