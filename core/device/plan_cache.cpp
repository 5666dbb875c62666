#include "core/device/plan_cache.h"

#include <algorithm>

namespace fscope {

std::shared_ptr<FftPlan> PlanCache::use(const FftLayout& layout) {
  auto plan = find(layout, true);
  return plan ? plan : make(layout, true, true);
}

std::optional<Index> PlanCache::workBytes(const FftLayout& layout, bool keep) {
  if (const std::scoped_lock lock(mutex_); workSizes_.contains(layout)) return workSizes_.at(layout);
  try {
    return make(layout, keep, false)->workBytes();
  } catch (const OutOfMemory&) {
    throw;
  } catch (const GpuFailure&) {
    throw;
  } catch (const Error&) {
    remember(layout, std::nullopt);
    return std::nullopt;
  }
}

bool PlanCache::holds(const FftLayout& layout) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::find(entries_, layout, &Entry::layout) != entries_.end();
}

bool PlanCache::knows(const FftLayout& layout) const {
  const std::scoped_lock lock(mutex_);
  return workSizes_.contains(layout);
}

void PlanCache::clear() {
  std::list<Entry> dropped;
  const std::scoped_lock lock(mutex_);
  dropped.swap(entries_);
}

void PlanCache::describe(MemoryReport& report) const {
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : entries_)
    report.plans.push_back(
        {entry.layout.describe(), entry.plan->workBytes(), std::max<Index>(0, entry.runs - 1)});
  report.plansMade = made_;
}

std::shared_ptr<FftPlan> PlanCache::find(const FftLayout& layout, bool isRun) {
  const std::scoped_lock lock(mutex_);
  const auto entry = std::ranges::find(entries_, layout, &Entry::layout);
  if (entry == entries_.end()) return nullptr;
  entry->runs += isRun ? 1 : 0;
  entries_.splice(entries_.begin(), entries_, entry);
  return entry->plan;
}

std::shared_ptr<FftPlan> PlanCache::make(const FftLayout& layout, bool keep, bool isRun) {
  const std::scoped_lock turn(making_);
  if (auto madeMeanwhile = find(layout, isRun)) return madeMeanwhile;
  std::shared_ptr<FftPlan> plan = backend_.makePlan(layout);
  remember(layout, plan->workBytes());
  if (!keep) return plan;
  std::list<Entry> dropped;
  const std::scoped_lock lock(mutex_);
  ++made_;
  entries_.push_front({layout, plan, isRun ? 1 : 0});
  if (entries_.size() > capacity) dropped.splice(dropped.end(), entries_, std::prev(entries_.end()));
  return plan;
}

void PlanCache::remember(const FftLayout& layout, std::optional<Index> workBytes) {
  constexpr std::size_t mostSizes = 4096;
  const std::scoped_lock lock(mutex_);
  if (workSizes_.size() >= mostSizes) workSizes_.clear();
  workSizes_[layout] = workBytes;
}

}  // namespace fscope
