#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "core/data/recycler.h"
#include "core/engine/engine.h"

namespace fscope {

/// The thread around an Engine: it alone touches plans and device memory. All members are thread-safe.
class Worker {
 public:
  /// Runs on the worker's thread and delivers its own result.
  using Task = std::function<void(Engine&, const Progress&)>;

  /// Each is optional and is called on the worker's thread.
  struct Listener {
    std::function<void(const std::string& purpose, std::string_view stage, double fraction)> progressed;
    /// After every task that started. `failure` is null on success, and may hold Cancelled.
    std::function<void(const std::string& purpose, std::exception_ptr failure)> finished;
    /// The CPU stood in for a GPU that is now ready: ask for the pictures again to move the work there.
    std::function<void()> gpuReady;
  };

  Worker(EngineOptions options, Listener listener);

  /// Cancels everything and waits for the running task to notice.
  ~Worker();

  /// Keeps one pending task for each purpose, and the newest wins, in the place of the one that it
  /// replaces. A running task finishes, or a drag would show nothing.
  void request(const std::string& purpose, Task task);

  /// Never replaced: for exports, and for work that must not be lost, such as Engine::forget.
  void enqueue(const std::string& purpose, Task task);

  /// Drops the pending tasks whose purpose starts with `prefix`, and stops a running one that does.
  void cancel(const std::string& prefix = {});

  /// Nothing is running or pending, and no `gpuReady` is still to come.
  bool isIdle() const;

  MemoryReport memory() const { return engine_.memory(); }

 private:
  struct Entry {
    std::string purpose;
    Task task;
    bool replaceable = false;
  };

  void serve(const std::stop_token& closing);
  void perform(const Entry& entry, const std::stop_token& stop);

  Engine engine_;
  Listener listener_;
  /// The frames of a drag reuse each other's memory. It goes after a second without work.
  std::shared_ptr<Recycler> recycler_;
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<Entry> pending_;
  std::optional<std::string> running_;
  std::stop_source stopRunning_;
  bool awaitsGpu_ = false;
  std::jthread thread_;
};

}  // namespace fscope
