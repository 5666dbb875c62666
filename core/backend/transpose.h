#pragma once

#include <algorithm>

#include "core/data/index.h"

// Between a narrow block of columns in a large array, whose rows are `stride` apart, and contiguous lines
// that are `pitch` apart. Hardware does not prefetch across such strides, so these loops do.
namespace fscope {

template <class Value, class Move>
void visitColumnBlock(const Value* corner, Index stride, Index length, Index width, const Move& move) {
  constexpr Index rowsAtOnce = 4;
  constexpr Index rowsAhead = 16;
  constexpr Index perCacheLine = 64 / sizeof(Value);
  Index row = 0;
  for (; row + rowsAtOnce <= length; row += rowsAtOnce) {
    for (Index ahead = row + rowsAhead; ahead < std::min(length, row + rowsAhead + rowsAtOnce); ++ahead) {
      for (Index column = 0; column < width; column += perCacheLine)
        __builtin_prefetch(corner + ahead * stride + column);
      __builtin_prefetch(corner + ahead * stride + width - 1);
    }
    for (Index column = 0; column < width; ++column) {
      for (Index step = 0; step < rowsAtOnce; ++step) move(row + step, column);
    }
  }
  for (; row < length; ++row) {
    for (Index column = 0; column < width; ++column) move(row, column);
  }
}

template <class Value>
void gatherColumns(const Value* corner, Index stride, Index length, Index width, Value* lines, Index pitch) {
  visitColumnBlock(corner, stride, length, width, [=](Index row, Index column) {
    lines[column * pitch + row] = corner[row * stride + column];
  });
}

template <class Value>
void scatterColumns(Value* corner, Index stride, Index length, Index width, const Value* lines, Index pitch) {
  visitColumnBlock(corner, stride, length, width, [=](Index row, Index column) {
    corner[row * stride + column] = lines[column * pitch + row];
  });
}

}  // namespace fscope
