#pragma once

#include <atomic>
#include <memory>

#include "core/engine/engine.h"

namespace fscope::testing {

/// The CPU backend dressed as a GPU: separate memory, a small capacity, work areas of half the data and
/// injected failures. Fields may be changed from any thread while an engine uses it.
struct FakeGpu : std::enable_shared_from_this<FakeGpu> {
  static std::shared_ptr<FakeGpu> make(Index capacity = Index{1} << 30);

  /// Options for an engine whose only GPU, "cuda:0", is this one.
  EngineOptions options(const std::string& device = "cuda");

  /// Likewise with these, in that order.
  static EngineOptions optionsWith(const std::vector<std::shared_ptr<FakeGpu>>& gpus,
                                   const std::string& device);

  std::atomic<Index> capacity = 0;
  std::atomic<Index> takenByOthers = 0;

  /// The allocation or plan with this number, counted from 1, fails as out of memory.
  std::atomic<Index> failAllocation = 0;
  std::atomic<Index> failPlan = 0;
  /// Another program takes `seizeBytes` just before the allocation with this number.
  std::atomic<Index> seizeAtAllocation = 0;
  std::atomic<Index> seizeBytes = 0;
  /// Planning fails, for no reason of size or memory.
  std::atomic<bool> cannotPlan = false;
  /// From now on every call throws DeviceLost.
  std::atomic<bool> lost = false;

  std::atomic<Index> allocations = 0;
  std::atomic<Index> plansMade = 0;
  std::atomic<Index> livePlans = 0;
  std::atomic<Index> liveBytes = 0;
  std::atomic<Index> peakBytes = 0;
  std::atomic<Index> transforms = 0;
  std::atomic<Index> pins = 0;
  std::atomic<Index> livePins = 0;
};

}  // namespace fscope::testing
