#pragma once

#define FSCOPE_COMPILE_KERNEL(...) template void runOnCpu<__VA_ARGS__>(const void*, CpuTasks&)

#include <cstddef>
#include <cstring>

#include "core/backend/cpu_tasks.h"
#include "core/backend/kernel_call.h"
#include "core/backend/simd.h"

// Included first by the CPU's unit for each family of kernels, and by nothing else.
namespace fscope {

/// The lanes of core/kernels/base/grid.h as plain loops that the compiler vectorises.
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
  CpuLanes within(int first, int last) const { return over(greater(begin, first), lesser(end, last)); }

  template <class Action>
  void each(const Action& action) const {
    for (int x = begin, last = end; x < last; ++x) action(x);
  }

  template <class Action>
  void eachApart(Action action) const {
    const int last = end;
    FSCOPE_INDEPENDENT
    for (int x = begin; x < last; ++x) action(x);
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
      const int count = lesser(width, end - first);
      FSCOPE_INDEPENDENT
      for (int lane = 0; lane < count; ++lane) {
        const Totals terms = use(first + lane, load(first + lane));
        FSCOPE_UNROLL
        for (int kind = 0; kind < kinds; ++kind) partial[kind][lane] += terms[kind];
      }
    }
    Totals totals{};
    for (int kind = 0; kind < kinds; ++kind) {
      for (int lane = 0; lane < lesser(width, end - begin); ++lane) totals[kind] += partial[kind][lane];
    }
    return totals;
  }

  template <std::floating_point T, class Load>
  T largest(T least, Load load) const {
    constexpr int width = 32;
    T partial[width];
    for (T& each : partial) each = least;
    for (int first = begin; first < end; first += width) {
      const int count = lesser(width, end - first);
      FSCOPE_INDEPENDENT
      for (int lane = 0; lane < count; ++lane) partial[lane] = greater<T>(partial[lane], load(first + lane));
    }
    for (int lane = 0; lane < lesser(width, end - begin); ++lane) least = greater(least, partial[lane]);
    return least;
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
    double& sum = sums[index];
    if (!sharesSums) {
      sum += value;
      return;
    }
    // The first exchange is a guess, which spares a load that would have to be atomic too.
    double before = 0;
    for (double after = value;
         !__atomic_compare_exchange(&sum, &before, &after, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
      after = before + value;
  }

  template <class T>
  void addTo(T& sum, T value) const {
    sum += value;
  }

  template <class T>
  T* scratch() const {
    return static_cast<T*>(scratchMemory);
  }
};

template <class Kernel>
void runCpuTask(const void* kernel, const CpuTask& task) {
  runVectorised([&] {
    // A copy on the stack, which the compiler knows that no store of the kernel can change.
    const Kernel own = *static_cast<const Kernel*>(kernel);
    const Position extents = own.domain().extents;
    alignas(64) std::byte scratch[2 * CpuLanes::scratchBytes];
    const CpuLanes lanes{0, 0, scratch, task.sums, task.sharesSums};
    for (Index piece = task.firstPiece; piece < task.endPiece; ++piece) {
      const Index first = piece % task.piecesPerRow * task.pieceLength;
      own(rowAt(piece / task.piecesPerRow, extents),
          lanes.over(static_cast<int>(first),
                     static_cast<int>(lesser<Index>(first + task.pieceLength, extents[lastAxis]))));
    }
  });
}

template <class Kernel>
void runOnCpu(const void* kernel, CpuTasks& tasks) {
  const Kernel& typed = *static_cast<const Kernel*>(kernel);
  tasks.run(typed.domain(), sumsOf(typed), &runCpuTask<Kernel>, kernel);
}

}  // namespace fscope
