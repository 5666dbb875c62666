#pragma once

#include <functional>
#include <string>

#include "ui/model/tasks.h"

namespace fscope::ui {

/// Knows which result of one purpose is wanted, stops the work for any other, and tells late answers from
/// the one that counts. It must last until Tasks::shutDown.
class WorkTracker {
 public:
  /// `isLatest`: nothing else has been wanted or started since. Only then is a stop the user's.
  using Settled = std::function<void(const Outcome& outcome, bool isLatest)>;

  WorkTracker(Tasks& tasks, std::string purpose) : tasks_(tasks), purpose_(std::move(purpose)) {}

  /// Returns whether that is news. During a drag running work must finish, or nothing would be shown.
  bool want(const Identity& result, bool letsFinish = false);

  /// Work for the result that is wanted.
  void start(Worker::Task work, Settled settled);

  bool isBusy() const { return unsettled_ > 0; }
  const std::string& purpose() const { return purpose_; }

 private:
  Tasks& tasks_;
  std::string purpose_;
  Identity wanted_;
  Identity started_;  ///< None once its work was stopped.
  int starts_ = 0;
  int unsettled_ = 0;
};

}  // namespace fscope::ui
