#pragma once

#include "core/kernels/base/grid.h"

// Every family of kernels is compiled with this header, so it keeps to light ones.
namespace fscope {

class ThreadPool;
struct Progress;

/// A share of a kernel's domain: pieces of rows, numbered row by row.
struct CpuTask {
  Index firstPiece;
  Index endPiece;
  Index pieceLength;
  Index piecesPerRow;
  double* sums;
  bool sharesSums;
};

/// Shares a kernel's rows out among threads. The number of tasks does not depend on the threads, and each has
/// its own sums where those are few, so that results are the same from run to run.
class CpuTasks {
 public:
  using Loop = void (*)(const void* kernel, const CpuTask& task);

  CpuTasks(ThreadPool& pool, const Progress& progress) : pool_(pool), progress_(progress) {}

  void run(const Domain& domain, Sums sums, Loop loop, const void* kernel);

 private:
  ThreadPool& pool_;
  const Progress& progress_;
};

}  // namespace fscope
