#include "core/engine/worker.h"

#include <algorithm>
#include <chrono>

#include "core/data/host_room.h"

namespace fscope {

Worker::Worker(EngineOptions options, Listener listener)
    : engine_(std::move(options)),
      listener_(std::move(listener)),
      thread_([this](const std::stop_token& closing) { serve(closing); }) {}

Worker::~Worker() {
  thread_.request_stop();
  cancel();
}

void Worker::request(const std::string& purpose, Task task) {
  const std::scoped_lock lock(mutex_);
  const auto older = std::ranges::find_if(
      pending_, [&](const Entry& entry) { return entry.replaceable && entry.purpose == purpose; });
  if (older != pending_.end())
    std::swap(older->task, task);
  else
    pending_.push_back({purpose, std::move(task), true});
  wake_.notify_one();
}

void Worker::enqueue(const std::string& purpose, Task task) {
  const std::scoped_lock lock(mutex_);
  pending_.push_back({purpose, std::move(task), false});
  wake_.notify_one();
}

void Worker::cancel(const std::string& prefix) {
  // Tasks are destroyed outside the lock, since what they captured may call back.
  std::deque<Entry> before;
  const std::scoped_lock lock(mutex_);
  before.swap(pending_);
  for (Entry& entry : before) {
    if (!entry.purpose.starts_with(prefix)) pending_.push_back(std::move(entry));
  }
  if (running_ && running_->starts_with(prefix)) stopRunning_.request_stop();
}

bool Worker::isIdle() const {
  const std::scoped_lock lock(mutex_);
  return !running_ && pending_.empty() && !awaitsGpu_ && !engine_.isWarmingUp();
}

void Worker::serve(const std::stop_token& closing) {
  const auto hasWork = [this] { return !pending_.empty(); };
  std::unique_lock lock(mutex_);
  while (!closing.stop_requested()) {
    if (awaitsGpu_ && !engine_.isWarmingUp()) {
      lock.unlock();
      if (listener_.gpuReady) listener_.gpuReady();
      lock.lock();
      awaitsGpu_ = false;
    }
    const auto patience = std::chrono::milliseconds(awaitsGpu_ ? 5 : 1000);
    const bool woke = awaitsGpu_ || recycler_ ? wake_.wait_for(lock, closing, patience, hasWork)
                                              : wake_.wait(lock, closing, hasWork);
    if (!woke && !awaitsGpu_) {
      lock.unlock();
      recycler_.reset();
      lock.lock();
    }
    if (!woke || closing.stop_requested()) continue;

    std::optional<Entry> entry = std::move(pending_.front());
    pending_.pop_front();
    running_ = entry->purpose;
    stopRunning_ = {};
    const std::stop_token stop = stopRunning_.get_token();
    lock.unlock();
    const Index standIns = engine_.standIns();
    perform(*entry, stop);
    entry.reset();
    lock.lock();
    awaitsGpu_ = awaitsGpu_ || engine_.standIns() > standIns;
    running_.reset();
  }
}

void Worker::perform(const Entry& entry, const std::stop_token& stop) {
  const Progress progress{stop, [&](std::string_view stage, double fraction) {
                            if (listener_.progressed) listener_.progressed(entry.purpose, stage, fraction);
                          }};
  std::exception_ptr failure;
  try {
    if (!recycler_)
      recycler_ = std::make_shared<Recycler>(
          [this](void* host, Index bytes) { return engine_.pin(host, bytes); }, bytesUnderWay() / 8);
    const Recycler::Use recycling(*recycler_);
    entry.task(engine_, progress);
  } catch (...) {
    failure = std::current_exception();
  }
  if (listener_.finished) listener_.finished(entry.purpose, failure);
}

}  // namespace fscope
