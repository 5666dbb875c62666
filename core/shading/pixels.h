#pragma once

// What the loops over a frame's pixels share.

#include <algorithm>
#include <cstdint>

#include "core/backend/simd.h"
#include "core/data/thread_pool.h"

namespace fscope {

inline ThreadPool& shadingThreads() {
  static ThreadPool pool(std::min(availableThreads(), 6));
  return pool;
}

/// Calls `work(begin, end)` for bands of a picture's rows, on a few threads: a frame has milliseconds for
/// this.
template <class Work>
void forBands(Index height, Index width, const Work& work) {
  const auto bands = std::clamp<Index>(height * width >> 15, 1, std::clamp<Index>(height, 1, 12));
  shadingThreads().run(bands, [&](Index band, int) {
    runVectorised([&] {
      work(static_cast<int>(band * height / bands), static_cast<int>((band + 1) * height / bands));
    });
  });
}

/// Multiplies all four channels by a level from 0 to 256.
inline std::uint32_t faded(std::uint32_t colour, std::uint32_t level) {
  return ((colour & 0xff00ffU) * level >> 8 & 0xff00ffU) | ((colour >> 8 & 0xff00ffU) * level & 0xff00ff00U);
}

}  // namespace fscope
