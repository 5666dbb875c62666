#pragma once

#include <cstring>
#include <utility>

#include "core/backend/lane_line.h"

// Between rows in memory and vectors that hold one number of each line.
namespace fscope {

template <class Real, int Bytes>
struct VectorOf {
  using Type [[gnu::vector_size(Bytes)]] = Real;
};

template <class Real, int Bytes>
struct LaneShuffles {
  using Vector = typename VectorOf<Real, Bytes>::Type;
  using Value = LaneValue<Vector>;
  static constexpr int width = Bytes / sizeof(Real);

  static constexpr int numbersAhead = 384 / sizeof(Real);

  /// Hardware follows neither so many rows nor long strides. Into the second cache, since rows that lie a
  /// power of two apart would drive each other out of the first.
  static void prefetch(const Real* numbers) { __builtin_prefetch(numbers, 0, 2); }

  static Vector load(const Real* from) {
    Vector vector;
    std::memcpy(&vector, from, Bytes);
    return vector;
  }

  static void store(Real* to, const Vector& vector) { std::memcpy(to, &vector, Bytes); }

  /// Swaps the odd runs of the first with the even runs of the second. Twice is as never.
  template <int Run>
  static void exchange(Vector& first, Vector& second) {
    [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      const Vector low = __builtin_shufflevector(first, second, (Lane & Run ? width + Lane - Run : Lane)...);
      second = __builtin_shufflevector(first, second, (Lane & Run ? width + Lane : Lane + Run)...);
      first = low;
    }(std::make_integer_sequence<int, width>());
  }

  template <int Run = 1>
  static void transpose(Vector (&square)[width]) {
#pragma GCC unroll 16
    for (int row = 0; row < width; ++row) {
      if ((row & Run) == 0) exchange<Run>(square[row], square[row + Run]);
    }
    if constexpr (2 * Run < width) transpose<2 * Run>(square);
  }

  /// Calls `put(x, vector)` for the first `count` numbers of `lines` rows. Further lanes repeat the last.
  template <class Put>
  static void fromRows(const Real* rows, Index pitch, int lines, int count, const Put& put) {
    const Real* starts[width];
    for (int lane = 0; lane < width; ++lane) starts[lane] = rows + lesser(lane, lines - 1) * pitch;
    int x = 0;
    for (; x + width <= count; x += width) {
      Vector square[width];
#pragma GCC unroll 16
      for (int lane = 0; lane < width; ++lane) {
        prefetch(starts[lane] + x + numbersAhead);
        square[lane] = load(starts[lane] + x);
      }
      transpose(square);
#pragma GCC unroll 16
      for (int lane = 0; lane < width; ++lane) put(x + lane, square[lane]);
    }
    for (; x < count; ++x) {
      Vector vector{};
      for (int lane = 0; lane < width; ++lane) vector[lane] = starts[lane][x];
      put(x, vector);
    }
  }

  /// The reverse, from `get(x)`.
  template <class Get>
  static void toRows(Real* rows, Index pitch, int lines, int count, const Get& get) {
    Real* starts[width];
    for (int lane = 0; lane < width; ++lane) starts[lane] = rows + lesser(lane, lines - 1) * pitch;
    int x = 0;
    for (; x + width <= count; x += width) {
      Vector square[width];
#pragma GCC unroll 16
      for (int lane = 0; lane < width; ++lane) square[lane] = get(x + lane);
      transpose(square);
#pragma GCC unroll 16
      for (int lane = 0; lane < width; ++lane) {
        prefetch(starts[lane] + x + numbersAhead);
        store(starts[lane] + x, square[lane]);
      }
    }
    for (; x < count; ++x) {
      const Vector vector = get(x);
      for (int lane = 0; lane < lines; ++lane) starts[lane][x] = vector[lane];
    }
  }

  /// Of `count` neighbouring complex values. Their order among the lanes does not matter.
  static Value fromColumns(const Real* pairs, int count) {
    Value value{};
    if (count >= width) {
      value = {load(pairs), load(pairs + width)};
      exchange<1>(value.re, value.im);
      return value;
    }
    for (Index lane = 0; lane < count; ++lane) {
      value.re[lane] = pairs[2 * lane];
      value.im[lane] = pairs[2 * lane + 1];
    }
    return value;
  }

  static void toColumns(Real* pairs, int count, Value value) {
    if (count >= width) {
      exchange<1>(value.re, value.im);
      store(pairs, value.re);
      store(pairs + width, value.im);
      return;
    }
    for (Index lane = 0; lane < count; ++lane) {
      pairs[2 * lane] = value.re[lane];
      pairs[2 * lane + 1] = value.im[lane];
    }
  }
};

}  // namespace fscope
