#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace fscope::benchmarks {

inline double secondsOf(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The median of the seconds that `run` returns, after a warm-up, over a third of a second and at least five
/// runs; but three of a run that takes seconds.
inline double medianOf(const std::function<double()>& run, std::size_t mostRuns = 300) {
  const std::size_t leastRuns = run() > 1 ? 3 : 5;
  std::vector<double> times;
  for (double total = 0; times.size() < leastRuns || (total < 0.33 && times.size() < mostRuns);)
    total += times.emplace_back(run());
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// `work` must wait for its device. `reset` runs before each, untimed.
inline double medianSeconds(const std::function<void()>& work, const std::function<void()>& reset = [] {}) {
  return medianOf([&] {
    reset();
    return secondsOf(work);
  });
}

}  // namespace fscope::benchmarks
