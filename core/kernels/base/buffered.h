#pragma once

#include "core/kernels/base/field.h"

namespace fscope {

/// Calls `visitor(piece, read)` for pieces of `xs` whose values have been brought into the lanes' scratch.
/// This keeps what a kernel does with values apart from the many ways of reading them.
template <class Real, class Lanes, class Visitor>
HOST_DEVICE void visitBuffered(const Field<Real>& field, const Position& row, const Lanes& xs,
                               const Visitor& visitor) {
  using Value = Complex<Real>;
  Value* values = xs.template scratch<Value>();
  for (int first = xs.begin; first < xs.end; first += Lanes::template scratchLength<Value>) {
    const Lanes piece = xs.within(first, first + Lanes::template scratchLength<Value>);
    field.visitRow(row, piece, [&](const Lanes& part, auto read) {
      part.map(read, [=](int x, Value value) { values[x - first] = valueAs<Value>(value); });
    });
    xs.sync();
    visitor(piece, [=](int x) { return valueAs<Value>(values[x - first]); });
    xs.sync();
  }
}

}  // namespace fscope
