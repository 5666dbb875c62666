#pragma once

#include <list>
#include <mutex>
#include <shared_mutex>

#include "core/engine/engine.h"
#include "core/parameters/arguments.h"

namespace fscope::python {

/// The engines of a process's calls, which keep their plans from one to the next. Calls at the same time get
/// one each.
class SharedEngines {
 public:
  using Loan = std::unique_ptr<Engine, std::function<void(Engine*)>>;

  /// Holds a call's --threads, --scratch and --memory-limit. These are the whole process's, so such a call
  /// runs alone.
  class Limits {
   public:
    Limits(SharedEngines& engines, const Arguments& arguments, const Progress& progress);
    Limits(const Limits&) = delete;
    Limits& operator=(const Limits&) = delete;
    ~Limits() { restore(); }

   private:
    void restore();

    std::shared_lock<std::shared_timed_mutex> together_;
    std::unique_lock<std::shared_timed_mutex> alone_;
    bool hasMovedScratch_ = false;
    std::optional<std::string> earlierScratch_;
  };

  Loan borrow(const EngineOptions& options);

  /// Of those that are not on loan.
  void clear();

 private:
  struct Idle {
    std::unique_ptr<Engine> engine;
    int threads;
  };

  void takeBack(Idle idle);

  std::shared_timed_mutex turns_;
  std::mutex mutex_;
  std::list<Idle> idle_;  ///< The latest first.
};

}  // namespace fscope::python
