#pragma once

#include <algorithm>

#include "core/data/progress.h"
#include "core/data/thread_pool.h"

namespace fscope::io {

/// What one thread moves between two looks at the stop token.
inline constexpr Index pieceBytes = Index{4} << 20;

inline constexpr std::string_view readingStage = "Reading";
inline constexpr std::string_view writingStage = "Writing";

/// More threads than this only compete for the memory bus or the disk.
inline constexpr int maxReadLanes = 16;

/// Runs numbered tasks of reading on several threads. Only the calling thread reports progress.
inline void forTasks(Index count, const Progress& progress, const ThreadPool::Task& task) {
  progress.report(readingStage, 0);
  const auto reportAndRun = [&](Index index, int lane) {
    progress.check();
    if (lane == 0) progress.report(readingStage, static_cast<double>(index) / static_cast<double>(count));
    task(index, lane);
  };
  ThreadPool().run(count, reportAndRun, maxReadLanes);
}

/// Calls `work(begin, end)` for pieces that cover 0 to `total`.
template <class Work>
void forPieces(Index total, Index pieceLength, const Progress& progress, const Work& work) {
  forTasks(ceilDiv(total, pieceLength), progress,
           [&](Index piece, int) { work(piece * pieceLength, std::min(total, (piece + 1) * pieceLength)); });
}

}  // namespace fscope::io
