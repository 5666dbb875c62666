#include "ui/model/recovery.h"

#include <QFile>
#include <QFileInfo>
#include <QUuid>

#include "ui/model/wording.h"
#include "ui/model/workspace.h"

namespace fscope::ui {
namespace {

void removeWorkspace(const QString& path) {
  QFile::remove(path);
  QDir(workspaceDataFolder(path)).removeRecursively();
}

}  // namespace

Recovery::Recovery(Session& session, const QString& stateFolder)
    : session_(session),
      folder_(stateFolder),
      path_(folder_.filePath("unsaved-" + QUuid::createUuid().toString(QUuid::Id128) + workspaceExtension)),
      lock_(path_ + ".lock") {
  folder_.mkpath(".");
  lock_.tryLock();
  clock_.setSingleShot(true);
  clock_.setInterval(2000);
  connect(&clock_, &QTimer::timeout, this, &Recovery::save);
  for (const auto change : {&Session::documentsChanged, &Session::recipeChanged, &Session::viewChanged}) {
    connect(&session, change, this, [this] {
      if (!clock_.isActive()) clock_.start();
    });
  }
}

void Recovery::offerOrphans() {
  for (const QFileInfo& file :
       folder_.entryInfoList({QString("unsaved-*") + workspaceExtension}, QDir::Files, QDir::Time)) {
    const QString path = file.absoluteFilePath();
    // Held for as long as the offer stands, so that a second window does not make it too.
    const auto claim = std::make_shared<QLockFile>(path + ".lock");
    claim->setStaleLockTime(0);
    if (!claim->tryLock()) continue;
    const auto restore = [this, path, claim] {
      if (!session_.attempt([&] { restoreWorkspace(loadWorkspace(path), session_); })) return;
      save();
      if (!hasWarned_) QFile::remove(path);
      restored_.append(path);
    };
    emit session_.noticed(
        {say("FourierScope did not close properly on {}. Its open files and steps can be restored.",
             file.lastModified().toString("yyyy-MM-dd 'at' HH:mm")),
         false,
         {{"Restore", restore}, {"Discard", [path] { removeWorkspace(path); }}}});
  }
}

void Recovery::save() {
  if (finished_) return;
  if (session_.current() != nullptr && session_.current()->isPreviewing()) {
    clock_.start();
  } else if (session_.documents().empty() && session_.unopened().empty()) {
    removeWorkspace(path_);
  } else if (const Outcome outcome = outcomeOf([&] { saveWorkspace(path_, session_); });
             !outcome.error.empty()) {
    if (!std::exchange(hasWarned_, true))
      emit session_.noticed({say("Unsaved work could not be restored after a crash: {}", outcome.error)});
  }
}

void Recovery::finish() {
  finished_ = true;
  if (!session_.documents().empty() || !session_.unopened().empty()) {
    if (session_.unopened().empty()) QDir(workspaceDataFolder(lastSessionPath())).removeRecursively();
    if (!session_.attempt([&] { saveWorkspace(lastSessionPath(), session_); })) return;
  }
  removeWorkspace(path_);
  if (!session_.unopened().empty()) return;
  for (const QString& path : restored_) removeWorkspace(path);
}

QString Recovery::lastSessionPath() const {
  return folder_.filePath(QString("last-session") + workspaceExtension);
}

}  // namespace fscope::ui
