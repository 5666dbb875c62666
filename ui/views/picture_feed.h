#pragma once

#include <QObject>
#include <QString>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "ui/views/pane.h"

namespace fscope::ui {

/// Fetches what the panes lack, one task at a time: each task is one frame.
class PictureFeed : public QObject {
  Q_OBJECT

 public:
  explicit PictureFeed(Session& session);

  /// Asks for what is missing, unless a task is under way. Stops one whose transform is no longer wanted.
  void fetch(const std::vector<Pane*>& panes);

  /// Makes the next fetch ask for every picture again, to move the work to another device.
  void renew();

  /// Of the current document's masks as they are or were a moment ago. Nothing without masks.
  const std::optional<FilterReport>& filterReport() const { return report_; }

 signals:
  /// Panes have received pictures, or a task has ended: time to sync them and fetch again.
  void changed();
  void filterReported();
  /// What a large transform is about to need.
  void forecast(const QString& needs);
  /// How long the last pictures took, and whether a GPU made the last of them.
  void timed(double seconds, bool onGpu);

 private:
  struct Request {
    Pane* pane;
    PictureKey key;
    Job job;
  };

  Worker::Task makeTask(const Job& job, const std::vector<Request>& requests, bool report, bool predict);
  void settle(const std::vector<Request>& requests, const Outcome& outcome, bool isLatest);

  Session& session_;
  WorkTracker tracker_;     ///< By the spectrum.
  int documentId_ = 0;      ///< Of the last task.
  bool cancelled_ = false;  ///< By the user, while a task was under way.
  bool renewing_ = false;
  bool isRefining_ = false;  ///< The task only draws turned volumes in full, so it gives way to the hand.
  bool onGpu_ = false;
  Identity predicted_;
  Identity reported_;
  std::set<int> toldOfFill_;  ///< Documents.
  std::optional<FilterReport> report_;
};

}  // namespace fscope::ui
