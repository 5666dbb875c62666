#pragma once

#include <QDir>
#include <QLockFile>
#include <QObject>
#include <QString>
#include <QStringList>
#include <QTimer>

#include "ui/model/session.h"

namespace fscope::ui {

/// Keeps a copy of the session on disk. The copy of a run that ends without finish() is offered to the next.
class Recovery : public QObject {
 public:
  Recovery(Session& session, const QString& stateFolder);

  /// Offers, in a notice, each copy whose program is no longer running.
  void offerOrphans();

  /// Writes the copy now. A timer does so two seconds after a change.
  void save();

  /// The run ends in order: what is open becomes lastSessionPath().
  void finish();

  QString lastSessionPath() const;

 private:
  Session& session_;
  QDir folder_;
  QString path_;
  QLockFile lock_;
  QTimer clock_;
  bool hasWarned_ = false;
  bool finished_ = false;
  /// Copies that were restored. Their data may still be read, so they go when the run ends.
  QStringList restored_;
};

}  // namespace fscope::ui
