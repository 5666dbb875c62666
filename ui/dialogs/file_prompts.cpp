#include "ui/dialogs/file_prompts.h"

#include <QApplication>
#include <QLineEdit>
#include <QObject>
#include <QUrl>
#include <string>

#include "ui/dialogs/prompt.h"
#include "ui/model/workspace.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/screen_fit.h"

namespace fscope::ui {
namespace {

class FilePrompt : public QFileDialog {
 public:
  using QFileDialog::QFileDialog;

 protected:
  void done(int result) override {
    // The list of completions would hold the keyboard for a moment longer, and swallow the next key.
    if (QWidget* completions = QApplication::activePopupWidget()) completions->hide();
    QFileDialog::done(result);
  }
};

QFileDialog* makePrompt(QWidget* parent, const QString& title, Path start, const QStringList& filters) {
  while (!isUtf8(start)) start = start.parent_path();
  auto* dialog = new FilePrompt(parent, title, pathText(start), filters.join(";;"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->resize(dialog->sizeHint().boundedTo(roomFor(*parent).size()));
  return dialog;
}

QString suffixOf(const QString& filter) { return filter.section("*.", -1).chopped(1); }

class SavePathPrompt : public Prompt {
 public:
  SavePathPrompt(QWidget* parent, const QString& title, const Path& suggestion, const QStringList& filters)
      : Prompt(parent, title, "Save"), folder_(suggestion.parent_path()), suffix_(suffixOf(filters.front())) {
    QPushButton* browse = pushButton("&Browse…", "browse", {}, [this, title, filters] {
      browseWhereToSave(this, title, path(), filters, [this](const Path& chosen) {
        line_->setText(pathText(chosen));
        line_->setFocus();
      });
    });
    content().addLayout(rowOf({line_, browse}));
    connect(line_, &QLineEdit::textChanged, this, [this] {
      acceptButton().setEnabled(!isFolder(typedPath()));
      acceptButton().setText(isPresent(path()) ? "Replace" : "Save");
    });
    line_->setText(pathText(suggestion));
    line_->selectAll();
    line_->setFocus();
  }

  Path path() const {
    Path typed = typedPath();
    return typed.has_extension() ? typed : typed.replace_extension(toPath(suffix_));
  }

 private:
  Path typedPath() const { return absolutePath(folder_ / toPath(line_->text())); }

  Path folder_;
  QString suffix_;
  QLineEdit* line_ = named(new QLineEdit, "savePath");
};

}  // namespace

void askForFiles(QWidget* parent, const QString& title, const Path& start, const QStringList& filters,
                 QFileDialog::FileMode mode, const std::function<void(const std::vector<Path>&)>& use) {
  QFileDialog* dialog = makePrompt(parent, title, start, filters);
  dialog->setFileMode(mode);
  QObject::connect(dialog, &QFileDialog::accepted, dialog, [dialog, use] {
    std::vector<Path> paths;
    for (const QUrl& url : dialog->selectedUrls()) paths.push_back(localPath(url));
    if (!paths.empty()) use(paths);
  });
  dialog->open();
}

void browseWhereToSave(QWidget* parent, const QString& title, const Path& suggestion,
                       const QStringList& filters, const std::function<void(const Path&)>& use) {
  QFileDialog* dialog = makePrompt(parent, title, suggestion.parent_path(), filters);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  const auto useSuffixOf = [dialog](const QString& filter) { dialog->setDefaultSuffix(suffixOf(filter)); };
  useSuffixOf(filters.front());
  dialog->selectFile(text(suggestion.filename().native()));
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useSuffixOf);
  QObject::connect(dialog, &QFileDialog::accepted, dialog,
                   [dialog, use] { use(toPath(dialog->selectedFiles().front())); });
  dialog->open();
}

void askWhereToSave(QWidget* parent, const QString& title, const Path& suggestion, const QStringList& filters,
                    const std::function<void(const Path&)>& use) {
  if (isUtf8(suggestion)) return browseWhereToSave(parent, title, suggestion, filters, use);
  auto* prompt = new SavePathPrompt(parent, title, suggestion, filters);
  QObject::connect(prompt, &QDialog::accepted, prompt, [prompt, use] { use(prompt->path()); });
  prompt->open();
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
