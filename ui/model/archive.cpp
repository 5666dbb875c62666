#include "ui/model/archive.h"

#include <QFileInfo>
#include <QFileInfoList>
#include <QLockFile>
#include <QStringList>
#include <QUuid>

#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

constexpr int sessionsKept = 20;
constexpr int closedFilesKept = 100;

/// Version 0.1.0 kept one session, under the second name.
const QStringList sessionNames{"session-*.fsw", "last-session.fsw"};
const QStringList closedNames{"closed-*.fsw"};

QFileInfoList latestFirst(const QDir& folder, const QStringList& names) {
  QFileInfoList files = QDir(folder.path()).entryInfoList(names, QDir::Files, QDir::Name | QDir::Reversed);
  std::ranges::stable_sort(files, std::greater(), [](const QFileInfo& file) { return file.lastModified(); });
  return files;
}

std::vector<Archive::Record> readRecords(const QFileInfoList& files) {
  std::vector<Archive::Record> records;
  for (const QFileInfo& file : files) {
    Archive::Record record{toPath(file.absoluteFilePath()), file.lastModified()};
    outcomeOf([&] { record.workspace = loadWorkspace(record.path); });
    if (!record.workspace.entries.empty()) records.push_back(std::move(record));
  }
  return records;
}

void removeAllBut(int kept, const QFileInfoList& files) {
  for (const QFileInfo& file : files.mid(kept)) {
    removeWorkspace(toPath(file.filePath()));
    // A session's data stay in the folder that was named while it ran.
    if (file.fileName().startsWith("session-"))
      removeWorkspace(toPath(file.dir().filePath("unsaved-" + file.fileName().section('-', 1))));
  }
}

}  // namespace

Archive::Archive(const QString& folder) : folder_(folder) { folder_.mkpath("."); }

Path Archive::newPath(const QString& kind) const {
  return toPath(
      folder_.absoluteFilePath(say("{}-{}-{}{}", kind, QDateTime::currentMSecsSinceEpoch(),
                                   QUuid::createUuid().toString(QUuid::Id128), workspaceExtension)));
}

Path Archive::keepSession(const Path& unsaved) const {
  Path kept = toPath(folder_.absoluteFilePath("session-" + pathText(unsaved.filename()).section('-', 1)));
  // First, so that a session that crashed long ago is not dropped before it is offered.
  removeAllBut(sessionsKept - 1, latestFirst(folder_, sessionNames));
  std::filesystem::rename(unsaved, kept);
  return kept;
}

std::vector<Archive::Record> Archive::keepOrphans() const {
  std::vector<Record> orphans = readRecords(latestFirst(folder_, {"unsaved-*.fsw"}));
  std::ranges::reverse(orphans);
  std::vector<Record> kept;
  for (Record& orphan : orphans) {
    QLockFile claim(lockOf(orphan.path));
    claim.setStaleLockTime(0);
    if (claim.tryLock() && outcomeOf([&] { orphan.path = keepSession(orphan.path); }).error.empty())
      kept.push_back(std::move(orphan));
  }
  return kept;
}

void Archive::keepClosed(const Session& session, const Document& document) const {
  saveWorkspace(newPath("closed"), session, document);
  removeAllBut(closedFilesKept, latestFirst(folder_, closedNames));
}

std::vector<Archive::Record> Archive::sessions() const {
  return readRecords(latestFirst(folder_, sessionNames));
}

std::vector<Archive::Record> Archive::closedFiles() const {
  std::vector<Record> distinct;
  for (Record& record : readRecords(latestFirst(folder_, closedNames))) {
    const auto isAlike = [&](const Record& later) {
      return std::ranges::equal(record.workspace.entries, later.workspace.entries,
                                [](const Entry& one, const Entry& other) {
                                  return one.origin == other.origin && one.recipe == other.recipe;
                                });
    };
    if (std::ranges::none_of(distinct, isAlike)) distinct.push_back(std::move(record));
  }
  return distinct;
}

std::optional<Archive::Record> Archive::lastClosed() const {
  for (Record& record : closedFiles()) {
    if (!reopened_.contains(record.path)) return std::move(record);
  }
  return std::nullopt;
}

void Archive::reopen(const Record& record, Session& session) {
  reopened_.insert(record.path);
  restoreWorkspace(record.workspace, session, record.path.filename().native().starts_with("closed-"));
}

std::optional<Entry> Archive::lastEntryOf(const Path& file) const {
  for (const Record& record : readRecords(latestFirst(folder_, sessionNames + closedNames))) {
    for (const Entry& entry : record.workspace.entries) {
      if (entry.origin.path == file) return Entry{entry.origin, entry.recipe, entry.view};
    }
  }
  return std::nullopt;
}

}  // namespace fscope::ui
