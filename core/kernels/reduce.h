#pragma once

#include "core/kernels/base/complex.h"
#include "core/kernels/base/grid.h"
#include "core/kernels/base/samples.h"

namespace fscope {

/// Totals are kept in double precision.
template <class Value>
using TotalOf = std::conditional_t<isComplexValue<Value>, Complex<double>, double>;

enum class FoldTerm {
  Sum,
  Largest,  ///< Of complex values, the largest magnitude.
  Squares,  ///< Of the distances from the centres.
};

/// Folds an array onto a smaller one: each total takes the samples whose positions, modulo the totals'
/// extents, are its own.
template <class Value>
struct Fold {
  using Total = TotalOf<Value>;

  Samples source;
  Position extents;
  Total* totals;
  Position totalExtents;
  FoldTerm term;
  /// For squares: sums of `count` samples each, or null for 0; and a factor that keeps the squares in range.
  const Total* centres = nullptr;
  Strides centreStrides{};
  double count = 1;
  double scale = 1;
  bool goesOn = false;  ///< From the totals that are there.

  Domain domain() const {
    Index cost = 1;
    for (int axis = 0; axis < maxAxes; ++axis) cost *= (extents[axis] - 1) / totalExtents[axis] + 1;
    return {totalExtents, cost};
  }

  /// Calls `add(total, sample, x)` for each sample of each total. Along the last folded axis before the
  /// columns, several go at once.
  template <class Lanes, class Add>
  HOST_DEVICE void gather(Position row, Lanes xs, Total* out, const Add& add) const {
    constexpr int atOnce = 8;
    const int axis = extents[2] > totalExtents[2] ? 2 : extents[1] > totalExtents[1] ? 1 : 0;
    const int hop = along(totalExtents, axis),
              count = (along(extents, axis) - 1 - along(row, axis)) / hop + 1;
    const Index step = offsetOf(movedTo({}, axis, hop), source.strides);
    const Position ends =
        movedTo(extents, axis, along(row, axis) + (along(row, axis) < along(extents, axis) ? 1 : 0));
    for (Position at = row; at[0] < ends[0]; at[0] += totalExtents[0]) {
      for (at[1] = row[1]; at[1] < ends[1] && at[2] < ends[2]; at[1] += totalExtents[1]) {
        source.visitRow<Value>(at, [&](auto read) {
          for (int first = 0; first < extents[lastAxis]; first += totalExtents[lastAxis]) {
            const Lanes own = xs.within(0, extents[lastAxis] - first);
            Index next = first;
            for (int done = atOnce; done <= count; done += atOnce, next += atOnce * step) {
              own.eachApart([=](int x) {
                Value terms[atOnce];
                FSCOPE_UNROLL
                for (int term = 0; term < atOnce; ++term) terms[term] = read(next + term * step + x);
                Total total = out[x];
                FSCOPE_UNROLL
                for (const Value& term : terms) total = add(total, valueAs<Total>(term), x);
                out[x] = total;
              });
            }
            for (int left = count % atOnce; left > 0; --left, next += step)
              own.eachApart([=](int x) { out[x] = add(out[x], valueAs<Total>(read(next + x)), x); });
          }
        });
      }
    }
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Total* out =
        totals + ((Index{row[0]} * totalExtents[1] + row[1]) * totalExtents[2] + row[2]) * totalExtents[3];
    const double start = term == FoldTerm::Largest ? -HUGE_VAL : 0;
    if (!goesOn) xs.each([=](int x) { out[x] = makeValue<Total>(start); });
    if (term == FoldTerm::Sum)
      return gather(row, xs, out, [](Total total, Total sample, int) { return total + sample; });
    if (term == FoldTerm::Largest) {
      return gather(row, xs, out, [](Total total, Total sample, int) {
        const double size =
            isComplexValue<Value> ? std::hypot(realPart(sample), imagPart(sample)) : realPart(sample);
        return makeValue<Total>(greater(realPart(total), size));
      });
    }
    const Total* sums = centres == nullptr ? nullptr : centres + offsetOf(row, centreStrides);
    gather(row, xs, out,
           [sums, step = centreStrides[lastAxis], count = count, scale = scale](Total total, Total sample,
                                                                                int x) {
             const Total sum = sums == nullptr ? makeValue<Total>(0) : sums[x * step];
             const Total centre = makeValue<Total>(realPart(sum) / count, imagPart(sum) / count);
             return total + makeValue<Total>(power((sample - centre) * scale));
           });
  }
};

/// Turns totals into the values of a result.
template <class Value>
struct FinishFold {
  Samples totals;
  Position extents;
  Value* values;
  double divisor;
  bool takesRoot;
  double scale;  ///< As Fold::scale, which it undoes.

  Domain domain() const { return {extents}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Value* out = values + offsetOf(row, totals.strides);
    const auto finish = [&](const auto* own) {
      xs.map([=](int x) { return valueAs<Complex<double>>(own[x]); },
             [=, divisor = divisor, takesRoot = takesRoot, scale = scale](int x, Complex<double> total) {
               out[x] = takesRoot ? makeValue<Value>(std::sqrt(total.re / divisor) / scale)
                                  : makeValue<Value>(total.re / divisor, total.im / divisor);
             });
    };
    if (isComplex(totals.type)) return finish(totals.as<Complex<double>>() + offsetOf(row, totals.strides));
    finish(totals.as<double>() + offsetOf(row, totals.strides));
  }
};

FSCOPE_KERNEL_OVER_VALUES(Fold);
FSCOPE_KERNEL_OVER_VALUES(FinishFold);

}  // namespace fscope
