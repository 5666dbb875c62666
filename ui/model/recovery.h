#pragma once

#include <QLockFile>
#include <QObject>
#include <QString>
#include <QTimer>

#include "ui/model/archive.h"

namespace fscope::ui {

/// Keeps a copy of the session, and of each file that it closes, in an archive. The copy of a run that ends
/// without finish() is offered to the next.
class Recovery : public QObject {
 public:
  Recovery(Session& session, const QString& stateFolder);

  Archive& archive() { return archive_; }

  /// Offers, in a notice, each copy whose program is no longer running.
  void offerOrphans();

  /// The run ends in order: what is open becomes an earlier session.
  void finish();

 private:
  /// A timer calls it two seconds after a change.
  void save();
  void keepClosed(const Document& document);

  Session& session_;
  Archive archive_;
  Path path_;
  QLockFile lock_;
  QTimer clock_;
  bool hasWarned_ = false;
  bool finished_ = false;
};

}  // namespace fscope::ui
