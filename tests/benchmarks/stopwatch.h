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

/// The median after a warm-up, over at least five runs and a third of a second. `work` must wait for its
/// device. `reset` runs before each, untimed.
inline double medianSeconds(const std::function<void()>& work, const std::function<void()>& reset = [] {}) {
  std::vector<double> times;
  for (double total = 0; times.size() < 6 || (total < 0.33 && times.size() < 300);) {
    reset();
    times.push_back(secondsOf(work));
    total += times.size() > 1 ? times.back() : 0;
  }
  std::sort(times.begin() + 1, times.end());
  return times[(times.size() + 1) / 2];
}

}  // namespace fscope::benchmarks
