#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <vector>

#include "core/backend/simd.h"
#include "core/data/thread_pool.h"
#include "core/kernels/grid.h"

namespace fscope {

/// The lanes of core/kernels/grid.h as plain loops that the compiler vectorises.
struct CpuLanes {
  static constexpr int scratchBytes = 8192;
  template <class T>
  static constexpr int scratchLength = scratchBytes / sizeof(T);

  int begin;
  int end;
  void* scratchMemory;
  double* sums;
  bool sharesSums;

  CpuLanes over(int first, int last) const { return {first, last, scratchMemory, sums, sharesSums}; }
  CpuLanes within(int first, int last) const { return over(std::max(begin, first), std::min(end, last)); }

  template <class Action>
  void each(const Action& action) const {
    for (int x = begin, last = end; x < last; ++x) action(x);
  }

  template <class Load, class Store>
  void map(Load load, Store store) const {
    const int last = end;
    FSCOPE_INDEPENDENT
    for (int x = begin; x < last; ++x) store(x, load(x));
  }

  template <class Load, class Use>
  auto sum(Load load, Use use) const {
    using Totals = decltype(use(0, load(0)));
    constexpr int kinds = std::tuple_size_v<Totals>;
    constexpr int width = 32;
    typename Totals::value_type partial[kinds][width] = {};
    for (int first = begin; first < end; first += width) {
      const int count = std::min(width, end - first);
      FSCOPE_INDEPENDENT
      for (int lane = 0; lane < count; ++lane) {
        const Totals terms = use(first + lane, load(first + lane));
        FSCOPE_UNROLL
        for (int kind = 0; kind < kinds; ++kind) partial[kind][lane] += terms[kind];
      }
    }
    Totals totals{};
    for (int kind = 0; kind < kinds; ++kind) {
      for (int lane = 0; lane < std::min(width, end - begin); ++lane) totals[kind] += partial[kind][lane];
    }
    return totals;
  }

  /// Compilers vectorise a reversing copy, but not arithmetic on pairs that are read backwards.
  template <class T>
  auto backwards(const T* values, Index top) const {
    T* reversed = scratch<T>() + scratchLength<T>;
    const int first = begin;
    over(0, end - first)
        .map([=](int index) { return values + (top - first - index); },
             [=](int index, const T* value) { std::memcpy(reversed + index, value, sizeof(T)); });
    return [=](int x) { return T{reversed[x - first].re, reversed[x - first].im}; };
  }

  static constexpr bool leads() { return true; }
  void sync() const {}

  void add(Index index, double value) const {
    if (sharesSums)
      std::atomic_ref<double>(sums[index]).fetch_add(value, std::memory_order_relaxed);
    else
      sums[index] += value;
  }

  template <class T>
  T* scratch() const {
    return static_cast<T*>(scratchMemory);
  }
};

/// Shares a kernel's rows out as tasks. Their number does not depend on the threads, and each has its own
/// sums where those are few, so that results are the same from run to run.
template <class Kernel>
void runOnCpu(const Kernel& kernel, ThreadPool& pool) {
  constexpr Index leastTaskCost = 1 << 16;
  constexpr Index mostTasks = 128;
  constexpr Index mostPrivateSums = 1 << 19;
  const Domain domain = kernel.domain();
  const int columns = domain.extents[lastAxis];
  const Index rows = domain.rows();
  const Index wantedTasks = std::clamp<Index>(rows * columns * domain.cost / leastTaskCost, 1, mostTasks);
  // Long rows are cut too, which also bounds the rounding error of a sum in single precision.
  const Index pieceLength = std::min(ceilDiv(columns, ceilDiv(wantedTasks, rows)), leastTaskCost);
  const Index piecesPerRow = ceilDiv(columns, pieceLength);
  const Index pieces = rows * piecesPerRow;
  const Index tasks = std::min(wantedTasks, pieces);

  Sums sums;
  if constexpr (Summing<Kernel>) sums = kernel.sums;
  std::fill_n(sums.values, sums.count, 0.0);
  const Index privateStride =
      tasks > 1 && tasks * sums.count <= mostPrivateSums ? roundUp(sums.count, 16) : 0;
  std::vector<double> privateSums(tasks * privateStride);

  pool.run(tasks, [&](Index task, int) {
    runVectorised([&] {
      // A copy on the stack, which the compiler knows that no store of the kernel can change.
      const Kernel own = kernel;
      alignas(64) std::byte scratch[2 * CpuLanes::scratchBytes];
      const CpuLanes lanes{0, 0, scratch,
                           privateStride > 0 ? &privateSums[task * privateStride] : sums.values,
                           privateStride == 0 && tasks > 1};
      for (Index piece = task * pieces / tasks, end = (task + 1) * pieces / tasks; piece < end; ++piece) {
        const Index first = piece % piecesPerRow * pieceLength;
        own(rowAt(piece / piecesPerRow, domain.extents),
            lanes.over(static_cast<int>(first),
                       static_cast<int>(std::min<Index>(first + pieceLength, columns))));
      }
    });
  });
  for (Index task = 0; task < tasks && privateStride > 0; ++task) {
    for (Index index = 0; index < sums.count; ++index)
      sums.values[index] += privateSums[task * privateStride + index];
  }
}

}  // namespace fscope
