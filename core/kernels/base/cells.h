#pragma once

#include "core/kernels/base/grid.h"

namespace fscope {

/// `length` positions from `begin`, shared out among `count` cells.
struct CellAxis {
  int begin = 0;
  int length = 1;
  int count = 1;
  double perCell = 1;  ///< 1 / count

  /// The first position of a cell: begin + floor(cell length / count), without an integer division.
  HOST_DEVICE int edge(int cell) const {
    return begin + static_cast<int>((static_cast<double>(cell) * length + 0.5) * perCell);
  }
  HOST_DEVICE int middle(int cell) const { return edge(cell) + (edge(cell + 1) - edge(cell)) / 2; }
};

/// Some rows of a picture.
struct Cells {
  CellAxis rows;
  CellAxis columns;
  int firstRow = 0;
  int rowCount = 1;

  Position extents() const { return {1, 1, rowCount, columns.count}; }
};

}  // namespace fscope
