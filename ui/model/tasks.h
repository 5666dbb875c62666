#pragma once

#include <QObject>
#include <QString>
#include <functional>
#include <optional>
#include <string>

#include "core/engine/worker.h"
#include "ui/model/activity.h"
#include "ui/model/mailbox.h"

namespace fscope::ui {

struct Outcome {
  /// Stopped work was cancelled, or replaced before it began.
  enum class Kind { Done, Failed, Stopped };
  Kind kind = Kind::Stopped;
  std::string error;
};

/// Runs `work` and says how it ended.
Outcome outcomeOf(const std::function<void()>& work);

/// The engine's worker as the GUI thread sees it. What a callback refers to must last until
/// shutDown(). A task may carry pointers to widgets for the calls that it posts, but must not follow them.
class Tasks : public QObject {
  Q_OBJECT

 public:
  /// Called exactly once for each task, on the GUI thread, after all that the task posted.
  using Settled = std::function<void(const Outcome&)>;

  explicit Tasks(EngineOptions options);

  /// The newest of each purpose wins. The purpose also names the work in the status line.
  void request(const std::string& purpose, Worker::Task work, Settled settled = {});

  /// Waits its turn, and can be cancelled.
  void enqueue(const std::string& purpose, Worker::Task work, Settled settled = {});

  /// Waits its turn, and always runs.
  void insist(Worker::Task work, Settled settled = {});

  /// By default, all that can be cancelled.
  void cancel(const std::string& purpose = {});

  /// Cancels, and makes no further callback.
  void shutDown() {
    cancel();
    mailbox_.close();
  }

  /// For a task to hand its results to the GUI thread.
  void post(std::function<void()> call) { mailbox_.post(std::move(call)); }

  bool isIdle() const { return unsettled_ == 0 && worker_.isIdle() && mailbox_.isEmpty(); }
  std::optional<Activity> activity() const { return meter_.read(); }
  MemoryReport memory() const { return worker_.memory(); }

 signals:
  void gpuReady();
  /// What the engine has to tell, such as that the work has moved to the CPU.
  void noticed(const QString& notice);

 private:
  Worker::Task tracked(const std::string& purpose, Worker::Task work, Settled settled);

  Mailbox mailbox_;
  ActivityMeter meter_;
  int unsettled_ = 0;
  Worker worker_;
};

}  // namespace fscope::ui
