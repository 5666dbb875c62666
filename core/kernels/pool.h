#pragma once

#include <limits>

#include "core/kernels/base/cells.h"
#include "core/kernels/base/field.h"
#include "core/kernels/base/parts.h"

namespace fscope {

enum class Pooling { Mean, LargestMagnitude, LargestValue };

/// Reduces a plane to the cells of a picture. Rows run along the field's axis 2, columns along axis 3, and
/// a projection along axis 1. A complex cell becomes (magnitude, phase).
template <class Real>
struct Pool {
  using Value = Complex<Real>;
  static constexpr bool isCommon = std::is_same_v<Real, float>;

  Field<Real> field;
  Cells cells;
  Position position;
  int depth;  ///< Slices from position[1] on.
  Pooling pooling;
  bool complex;
  Value* out;

  Domain domain() const {
    return {cells.extents(), depth * ceilDiv(cells.rows.length, cells.rows.count) *
                                 ceilDiv(cells.columns.length, cells.columns.count)};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    // Rows take turns from both ends: a row and its mirror read the same half spectrum, which is then cached.
    const int cellRow = row[2] % 2 == 0 ? row[2] / 2 : cells.rowCount - 1 - row[2] / 2;
    if (pooling == Pooling::LargestMagnitude) {
      reduce(cellRow, xs, {0, 0}, [](Value a, Value b) {
        const bool isLarger = power(b) >= power(a);
        return Value{isLarger ? b.re : a.re, isLarger ? b.im : a.im};
      });
    } else {
      const bool adds = pooling == Pooling::Mean;
      reduce(cellRow, xs, {adds ? 0 : std::numeric_limits<Real>::lowest(), 0},
             [=](Value a, Value b) { return Value{adds ? a.re + b.re : greater(a.re, b.re), 0}; });
    }
  }

  /// Without a branch, which noise would make unpredictable.
  HOST_DEVICE static int strongestOf(const Value* values, int count) {
    int strongest = 0;
    Real most = power(values[0]);
    for (int index = 1; index < count; ++index) {
      const Real own = power(values[index]);
      strongest += (index - strongest) & -static_cast<int>(own > most);
      most = greater(most, own);
    }
    return strongest;
  }

  /// First down the columns, which reads memory in order, then across each cell.
  template <class Lanes, class Combine>
  HOST_DEVICE void reduce(int cellRow, const Lanes& xs, Value nothing, const Combine& combine) const {
    const int top = cells.rows.edge(cells.firstRow + cellRow);
    const int bottom = cells.rows.edge(cells.firstRow + cellRow + 1);
    const int end = cells.columns.edge(xs.end);
    Value* line = out + Index{cellRow} * cells.columns.count;
    Value* columns = xs.template scratch<Value>();
    for (int first = cells.columns.edge(xs.begin); first < end;
         first += Lanes::template scratchLength<Value>) {
      const Lanes piece = xs.over(first, lesser(end, first + Lanes::template scratchLength<Value>));
      piece.each([=](int x) { columns[x - first] = valueAs<Value>(nothing); });
      xs.sync();
      for (int slice = position[1]; slice < position[1] + depth; ++slice) {
        for (int step = 0; step < bottom - top; ++step) {
          // Mirror cells run in opposite directions, and so read each stored row at the same time.
          const Position row{position[0], slice,
                             2 * cellRow < cells.rowCount ? top + step : bottom - 1 - step, 0};
          field.visitRow(row, piece, [&](const Lanes& part, auto read) {
            part.map(read, [=](int x, Value value) {
              columns[x - first] = combine(valueAs<Value>(columns[x - first]), value);
            });
          });
        }
      }
      xs.sync();
      xs.each([&](int cell) {
        const int left = cells.columns.edge(cell);
        const int right = cells.columns.edge(cell + 1);
        if (right <= first || left >= piece.end) return;
        const Value* own = columns + (greater(left, first) - first);
        const int count = lesser(right, piece.end) - greater(left, first);
        Value value = own[pooling == Pooling::LargestMagnitude ? strongestOf(own, count) : 0];
        for (int x = 1; x < count && pooling != Pooling::LargestMagnitude; ++x)
          value = combine(value, own[x]);
        if (left < first) value = combine(line[cell], value);
        const bool isMean = pooling == Pooling::Mean && right <= piece.end;
        line[cell] = isMean
                         ? value * (1 / (static_cast<Real>(right - left) * static_cast<Real>(bottom - top)))
                         : value;
      });
      xs.sync();
    }
    if (!complex) return;
    xs.map([=](int cell) { return valueAs<Value>(line[cell]); },
           [=](int cell, Value value) { line[cell] = {magnitude(value), phase(value)}; });
  }
};

FSCOPE_KERNEL_OVER_REALS(Pool);

}  // namespace fscope
