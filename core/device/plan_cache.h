#pragma once

#include <list>
#include <map>
#include <mutex>
#include <optional>

#include "core/backend/backend.h"
#include "core/device/memory_report.h"

namespace fscope {

/// A device's most recently used plans, shared by every file. All members are thread-safe, so that a plan
/// can be made in the background.
class PlanCache {
 public:
  static constexpr std::size_t capacity = 32;

  explicit PlanCache(Backend& backend) : backend_(backend) {}

  /// The plan for a run, made if need be.
  std::shared_ptr<FftPlan> use(const FftLayout& layout);

  /// Nothing if the device does not support the size. A plan made to find out is cached only if `keep`.
  std::optional<Index> workBytes(const FftLayout& layout, bool keep);

  bool holds(const FftLayout& layout) const;

  /// The size was planned before, so planning it again is quick.
  bool knows(const FftLayout& layout) const;

  void clear();

  /// Fills in the plans and their count.
  void describe(MemoryReport& report) const;

 private:
  struct Entry {
    FftLayout layout;
    std::shared_ptr<FftPlan> plan;
    Index runs = 0;
  };

  std::shared_ptr<FftPlan> find(const FftLayout& layout, bool isRun);
  std::shared_ptr<FftPlan> make(const FftLayout& layout, bool keep, bool isRun);
  void remember(const FftLayout& layout, std::optional<Index> workBytes);

  Backend& backend_;
  std::mutex making_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;
  std::map<FftLayout, std::optional<Index>> workSizes_;
  Index made_ = 0;
};

}  // namespace fscope
