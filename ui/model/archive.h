#pragma once

#include <QDateTime>
#include <QDir>
#include <QString>
#include <optional>
#include <set>
#include <vector>

#include "ui/model/workspace.h"

namespace fscope::ui {

/// Closed files and earlier sessions, each a workspace in one folder. No file there is written by two runs,
/// so windows that run side by side share the folder.
class Archive {
 public:
  struct Record {
    Path path;
    QDateTime time;
    Workspace workspace;  ///< Never empty.
  };

  explicit Archive(const QString& folder);

  /// A new name for the copy of a running session. Its writer holds the lock file `lockOf` names.
  Path newUnsavedPath() const { return newPath("unsaved"); }
  static QString lockOf(const Path& unsaved) { return pathText(unsaved) + ".lock"; }

  /// Makes a copy one of sessions(), and returns its new path. The oldest of too many go.
  Path keepSession(const Path& unsaved) const;

  /// Does so with each copy whose program is no longer running.
  std::vector<Record> keepOrphans() const;

  void keepClosed(const Session& session, const Document& document) const;

  /// The latest first. One that cannot be read is left out, and so is a file that was closed again unchanged.
  std::vector<Record> sessions() const;
  std::vector<Record> closedFiles() const;

  /// Of closedFiles(), the first that this run has not reopened.
  std::optional<Record> lastClosed() const;
  void reopen(const Record& record, Session& session);

  /// The file as it was when it was last closed, alone or with its session.
  std::optional<Entry> lastEntryOf(const Path& file) const;

 private:
  Path newPath(const QString& kind) const;

  QDir folder_;
  std::set<Path> reopened_;
};

}  // namespace fscope::ui
