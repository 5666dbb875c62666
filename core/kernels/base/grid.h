#pragma once

#include <array>
#include <concepts>

#include "core/data/index.h"

// A kernel is a plain struct of pointers and numbers that compiles for host and device:
//
//   Domain domain() const;
//   template <class Lanes> HOST_DEVICE void operator()(Position row, Lanes xs) const;
//   Sums sums;  // only if it adds anything up; the backend clears them first
//
// One that a first picture needs says so, and a GPU then loads it as it starts:
//   static constexpr bool isCommon = true;
//
// One that often meets short rows says up to which length a GPU should give one a quarter of a warp:
//   static constexpr int shortRow = 160;
//
// The backend calls it for pieces of rows, in any order. `xs` stands for the columns from xs.begin to
// xs.end and supplies the loop: SIMD on the CPU, one warp on the GPU. All lanes make the same calls.
//
//   xs.over(b, e), xs.within(b, e)  other columns; those of these that lie in a range
//   xs.each(f)                      f(x)
//   xs.eachApart(f)                 the same, where columns are independent
//   xs.map(load, store)             store(x, load(x)), with several loads in flight; columns are independent
//   xs.sum(load, use)               the total of use(x, load(x)), an array of numbers
//   xs.largest(least, load)         in every lane, the largest of `least` and all load(x); not for integers
//   xs.backwards(values, top)       a function from x to values[top - x], for at most a scratch of columns
//   xs.leads()                      true in one lane, which holds that total
//   xs.add(index, value)            adds to the kernel's sums
//   xs.template scratch<T>()        Lanes::scratchLength<T> values that the lanes share, across xs.sync()
//   xs.addTo(sum, value)            adds to a double or an int among those
//
// A kernel that wants a whole stretch for one set of lanes has a domain of one column, and takes xs.over()
// it.
//
// Each header in core/kernels is a family of kernels, and includes no other family. It ends by naming its
// kernels with the two macros below. Every backend compiles each family as a unit of its own, where it gives
// FSCOPE_COMPILE_KERNEL a meaning; a kernel that is not named fails to link.

#ifndef FSCOPE_COMPILE_KERNEL
#define FSCOPE_COMPILE_KERNEL(...) static_assert(true)
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a template.
#define FSCOPE_KERNEL_OVER_REALS(Kernel) \
  FSCOPE_COMPILE_KERNEL(Kernel<float>);  \
  FSCOPE_COMPILE_KERNEL(Kernel<double>)

#define FSCOPE_KERNEL_OVER_VALUES(Kernel)        \
  FSCOPE_KERNEL_OVER_REALS(Kernel);              \
  FSCOPE_COMPILE_KERNEL(Kernel<Complex<float>>); \
  FSCOPE_COMPILE_KERNEL(Kernel<Complex<double>>)
// NOLINTEND(bugprone-macro-parentheses)

#ifdef __CUDA_ARCH__
#define FSCOPE_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define FSCOPE_UNROLL
#else
#define FSCOPE_UNROLL _Pragma("GCC unroll 16")
#endif

// For the general case beside a fast one: inlined into every unrolled loop, it would swell the code.
#ifdef __CUDACC__
#define FSCOPE_OUTLINE __noinline__
#else
#define FSCOPE_OUTLINE [[gnu::noinline]]
#endif

namespace fscope {

/// Kernels always see four axes; an array with fewer has leading ones of length 1.
using Position = std::array<int, maxAxes>;
using Strides = std::array<Index, maxAxes>;
inline constexpr int lastAxis = maxAxes - 1;

struct Domain {
  Position extents{1, 1, 1, 1};
  /// About how many values one element reads, so that the backend can share the work out evenly.
  Index cost = 1;

  HOST_DEVICE Index rows() const { return Index{extents[0]} * extents[1] * extents[2]; }

  /// Of all elements. It stops growing where no backend could tell the difference.
  Index totalCost() const {
    constexpr Index most = Index{1} << 60;
    const Index elements = rows() * extents[lastAxis];
    return elements < most / cost ? elements * cost : most;
  }
};

struct Sums {
  double* values = nullptr;
  Index count = 0;
};

template <class Kernel>
concept Summing = requires(Kernel kernel) { kernel.sums; };

template <class Kernel>
Sums sumsOf([[maybe_unused]] const Kernel& kernel) {
  if constexpr (Summing<Kernel>)
    return kernel.sums;
  else
    return {};
}

// Give these no negated integer in a kernel, nor `within`: where CUDA 13.0 joins two of them for Hopper or a
// later card, it drops the sign.
template <class T>
HOST_DEVICE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
HOST_DEVICE constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

/// In every lane, the first column at which `holds(x)`, or else `otherwise`, which lies behind them.
template <class Lanes, class Holds>
HOST_DEVICE int firstWhere(const Lanes& xs, int otherwise, const Holds& holds) {
  const double none = -static_cast<double>(otherwise);
  return static_cast<int>(
      -xs.largest(none, [=](int x) { return holds(x) ? -static_cast<double>(x) : none; }));
}

/// The start of the row with this number, counted in C order.
HOST_DEVICE inline Position rowAt(Index row, const Position& extents) {
  if (row < extents[2]) return {0, 0, static_cast<int>(row), 0};
  const Index plane = row / extents[2];
  const Index volume = plane < extents[1] ? 0 : plane / extents[1];
  return {static_cast<int>(volume), static_cast<int>(plane - volume * extents[1]),
          static_cast<int>(row - plane * extents[2]), 0};
}

HOST_DEVICE inline Index offsetOf(const Position& position, const Strides& strides) {
  return position[0] * strides[0] + position[1] * strides[1] + position[2] * strides[2] +
         position[3] * strides[3];
}

// A run-time index would move a Position out of the GPU's registers, so these two compare instead.
HOST_DEVICE inline int along(const Position& position, int axis) {
  return axis == 0 ? position[0] : axis == 1 ? position[1] : axis == 2 ? position[2] : position[3];
}

HOST_DEVICE inline Position movedTo(Position position, int axis, int index) {
  FSCOPE_UNROLL
  for (int other = 0; other < maxAxes; ++other) position[other] = other == axis ? index : position[other];
  return position;
}

/// The axes of a transform in the order in which it is computed: batched ones first, transformed ones last.
struct Grid {
  Position extents{1, 1, 1, 1};
  int firstAxis = 0;  ///< The first transformed axis.

  HOST_DEVICE bool transforms(int axis) const { return axis >= firstAxis; }

  /// Which of the independent transforms a position belongs to.
  HOST_DEVICE Index frameOf(const Position& position) const {
    Index frame = 0;
    FSCOPE_UNROLL
    for (int axis = 0; axis < lastAxis; ++axis)
      frame = transforms(axis) ? frame : frame * extents[axis] + position[axis];
    return frame;
  }

  HOST_DEVICE Index frames() const {
    Index count = 1;
    for (int axis = 0; axis < firstAxis; ++axis) count *= extents[axis];
    return count;
  }

  HOST_DEVICE Position mirror(Position bin) const {
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis)
      bin[axis] = transforms(axis) ? mirrorBin(bin[axis], extents[axis]) : bin[axis];
    return bin;
  }
};

}  // namespace fscope
