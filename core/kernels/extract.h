#pragma once

#include "core/kernels/base/buffered.h"
#include "core/kernels/base/parts.h"

namespace fscope {

/// Writes some rows of a box of a field, or one real part of them, as a dense array.
template <class Real>
struct Extract {
  Field<Real> field;
  Position corner;
  Position boxExtents;
  Index firstRow;
  int rowCount;
  Part part;
  void* out;

  Domain domain() const { return {{1, 1, rowCount, boxExtents[lastAxis]}}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Position position = rowAt(firstRow + row[2], boxExtents);
    FSCOPE_UNROLL
    for (int axis = 0; axis < lastAxis; ++axis) position[axis] += corner[axis];
    const int left = corner[lastAxis];
    const Index start = Index{row[2]} * boxExtents[lastAxis] - left;
    visitBuffered(
        field, position, xs.over(left + xs.begin, left + xs.end), [&](const Lanes& piece, auto read) {
          if (part == Part::Complex) {
            auto* values = static_cast<Complex<Real>*>(out);
            return piece.map(
                read, [=](int x, Complex<Real> value) { values[start + x] = valueAs<Complex<Real>>(value); });
          }
          auto* values = static_cast<Real*>(out);
          visitPart<Real>(part, [&](auto partOf) {
            piece.map(read, [=](int x, Complex<Real> value) { values[start + x] = partOf(value); });
          });
        });
  }
};

/// Reads a field at listed positions.
template <class Real>
struct Gather {
  Field<Real> field;
  const Position* positions;
  int count;
  Complex<double>* out;

  Domain domain() const { return {{1, 1, 1, count}, 32}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position, Lanes xs) const {
    xs.each([&](int x) { out[x] = valueAs<Complex<double>>(field.at(positions[x])); });
  }
};

/// The squared norms of `actual` - `expected` and of `expected`, over the latter's extents.
template <class Real>
struct Difference {
  Field<Real> actual;
  Field<Real> expected;
  Sums sums;

  Domain domain() const { return {expected.extents, 2}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    visitBuffered(actual, row, xs, [&](const Lanes& piece, auto readActual) {
      expected.visitRow(row, piece, [&](const Lanes& part, auto read) {
        const auto norms = part.sum(read, [=](int x, Complex<Real> value) {
          return std::array<double, 2>{widePower(readActual(x) - value), widePower(value)};
        });
        if (!xs.leads()) return;
        xs.add(0, norms[0]);
        xs.add(1, norms[1]);
      });
    });
  }
};

FSCOPE_KERNEL_OVER_REALS(Extract);
FSCOPE_KERNEL_OVER_REALS(Gather);
FSCOPE_KERNEL_OVER_REALS(Difference);

}  // namespace fscope
