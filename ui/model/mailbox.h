#pragma once

#include <QObject>
#include <deque>
#include <functional>
#include <mutex>

namespace fscope::ui {

/// Carries calls from any thread to the one that owns the mailbox, in order. Those that are still
/// waiting when it is destroyed never run.
class Mailbox : public QObject {
  Q_OBJECT

 public:
  void post(std::function<void()> call);
  bool isEmpty() const;

  /// No call runs after this. For the owning thread.
  void close() { closed_ = true; }

 private:
  Q_INVOKABLE void deliver();

  bool closed_ = false;
  mutable std::mutex mutex_;
  std::deque<std::function<void()>> calls_;
};

}  // namespace fscope::ui
