#pragma once

#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>

#include "core/engine/engine.h"

namespace fscope {

/// Lends engines to the threads of a batch, one to each at a time: the user's own, and helpers on further
/// GPUs.
class EnginePool {
 public:
  /// The engine returns when it goes, unless it was released.
  using Loan = std::unique_ptr<Engine, std::function<void(Engine*)>>;

  explicit EnginePool(Engine& own) : own_(own), idle_{&own} {}

  /// Waits for the one that has been idle longest.
  Loan borrow();

  bool isHelper(const Loan& loan) const { return loan.get() != &own_; }

  /// The first call opens every GPU but that of the user's engine, which must be on loan, unless one was
  /// named by its number. Returns notices of those that cannot be used.
  std::vector<std::string> addHelpers();

 private:
  void add(Engine* engine);

  Engine& own_;
  std::once_flag helped_;
  std::list<Engine> helpers_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::deque<Engine*> idle_;
};

}  // namespace fscope
