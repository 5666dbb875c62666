#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "core/data/index.h"

namespace fscope {

/// How many threads this process may run at once: what limitThreads set, or else by its affinity mask.
int availableThreads();

/// Sets what availableThreads() answers from now on, so that reading and copying keep to it too. 0 lifts it.
void limitThreads(int count);

/// Threads that share out numbered tasks. They start on first need; the caller works too.
class ThreadPool {
 public:
  /// `lane` is below size(), and no two tasks run on one lane at the same time.
  using Task = std::function<void(Index task, int lane)>;

  /// 0 means availableThreads().
  explicit ThreadPool(int size = 0);
  ~ThreadPool();

  int size() const { return size_; }

  /// Runs tasks 0 to count - 1 on at most `maxLanes` lanes and returns when all are done. The first
  /// exception skips the remaining tasks and is rethrown. Calls from several threads take turns.
  void run(Index count, const Task& task, int maxLanes = 1 << 16);

  /// The same, but tasks that run at one time have numbers far apart. Threads that first touch the same huge
  /// page of a new buffer would each clear one.
  void runApart(Index count, const Task& task);

 private:
  void serve(int lane);
  void work(int lane);

  int size_;
  std::mutex turn_;
  std::mutex mutex_;
  std::condition_variable started_;
  std::condition_variable finished_;
  const Task* task_ = nullptr;
  Index count_ = 0;
  std::atomic<Index> next_ = 0;
  int openLanes_ = 0;
  int working_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

/// ThreadPool::run on threads that last for this call, for coarse tasks such as reading a file.
void parallelFor(Index count, const std::function<void(Index task)>& task);

}  // namespace fscope
