#include "core/data/thread_pool.h"

#include <sched.h>

#include <algorithm>
#include <system_error>
#include <utility>

namespace fscope {

namespace {
std::atomic<int> threadLimit = 0;
}

void limitThreads(int count) { threadLimit = count; }

int availableThreads() {
  if (threadLimit > 0) return threadLimit;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) return std::max(1, CPU_COUNT(&allowed));
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

ThreadPool::ThreadPool(int size) : size_(size > 0 ? size : availableThreads()) {}

ThreadPool::~ThreadPool() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  started_.notify_all();
}

void ThreadPool::run(Index count, const Task& task, int maxLanes) {
  const int lanes = static_cast<int>(std::min<Index>({count, size_, maxLanes}));
  const std::scoped_lock turn(turn_);
  if (lanes <= 1) {
    for (Index index = 0; index < count; ++index) task(index, 0);
    return;
  }
  try {
    while (std::ssize(threads_) + 1 < lanes)
      threads_.emplace_back(&ThreadPool::serve, this, static_cast<int>(threads_.size()) + 1);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // Under a limit on memory or processes, the threads that there are do the work.
  }
  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  next_ = 0;
  openLanes_ = lanes;
  lock.unlock();
  started_.notify_all();
  work(0);
  lock.lock();
  openLanes_ = 0;
  finished_.wait(lock, [&] { return working_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::runApart(Index count, const Task& task) {
  run(count, [&](Index turn, int lane) {
    const Index stretch = turn % size_;
    task(stretch * (count / size_) + std::min(stretch, count % size_) + turn / size_, lane);
  });
}

void ThreadPool::serve(int lane) {
  std::unique_lock lock(mutex_);
  while (true) {
    started_.wait(lock, [&] { return closing_ || (lane < openLanes_ && next_ < count_); });
    if (closing_) return;
    ++working_;
    lock.unlock();
    work(lane);
    lock.lock();
    if (--working_ == 0) finished_.notify_one();
  }
}

void ThreadPool::work(int lane) {
  try {
    for (Index index = next_++; index < count_; index = next_++) (*task_)(index, lane);
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    next_ = count_;
    if (!failure_) failure_ = std::current_exception();
  }
}

void parallelFor(Index count, const std::function<void(Index task)>& task) {
  ThreadPool().run(count, [&](Index index, int) { task(index); });
}

}  // namespace fscope
