#pragma once

#include "core/kernels/base/buffered.h"

namespace fscope {

struct WidestGap {
  double square;
  Index place;  ///< The first, counted flat.
};

/// Compares a field with an array of as many values, both times `scale`. The sums are the squared norms of
/// their difference and of the field. Each of `stretches` runs of values gives its widest gap.
template <class Real>
struct MeasureGaps {
  using Value = Complex<Real>;
  static constexpr int pieceLength = 4096;

  Field<Real> expected;
  bool isSource;  ///< The field is an array as it is.
  Samples given;  ///< Dense, in the field's shape.
  double scale;
  int stretches;
  WidestGap* widest;
  Sums sums;

  HOST_DEVICE Index piecesPerRow() const { return ceilDiv(expected.extents[lastAxis], pieceLength); }
  HOST_DEVICE Index pieces() const { return Domain{expected.extents}.rows() * piecesPerRow(); }
  Domain domain() const {
    return {{1, 1, stretches, 1}, 2 * ceilDiv(Domain{expected.extents}.totalCost(), stretches)};
  }

  template <class Lanes, class Load>
  HOST_DEVICE void measure(const Lanes& xs, const Load& load, Index rowStart, WidestGap& best,
                           std::array<double, 2>& totals) const {
    const auto norms = xs.sum(load, [](int, std::array<double, 2> squares) { return squares; });
    totals = {totals[0] + norms[0], totals[1] + norms[1]};
    const double most = xs.largest(best.square, [=](int x) { return load(x)[0]; });
    if (most == best.square) return;
    // Another loop may round otherwise.
    const int first = firstWhere(xs, xs.end - 1, [=](int x) { return load(x)[0] >= most * (1 - 1e-14); });
    best = {most, rowStart + first};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position stretch, Lanes xs) const {
    const auto squares = [scale = scale](auto own, auto other) {
      const auto wide = [=](auto value) {
        return valueAs<std::conditional_t<isComplexValue<decltype(own)>, Complex<double>, double>>(value) *
               scale;
      };
      return std::array<double, 2>{power(wide(other) - wide(own)), power(wide(own))};
    };
    const int length = expected.extents[lastAxis];
    const bool areReal =
        isSource && expected.samples.type == typeOfValue<Real> && given.type == typeOfValue<Real>;
    WidestGap best{0, 0};
    std::array<double, 2> totals{};
    for (Index piece = pieces() * stretch[2] / stretches; piece < pieces() * (stretch[2] + 1) / stretches;
         ++piece) {
      const Position row = rowAt(piece / piecesPerRow(), expected.extents);
      const int first = static_cast<int>(piece % piecesPerRow()) * pieceLength;
      const Lanes columns = xs.over(first, first + lesser(pieceLength, length - first));
      const Index start = offsetOf(row, given.strides);
      if (areReal) {
        measure(
            columns,
            [=, own = expected.samples.template as<Real>() + start, other = given.as<Real>() + start](int x) {
              return squares(own[x], other[x]);
            },
            start, best, totals);
        continue;
      }
      visitBuffered(expected, row, columns, [&](const Lanes& part, auto own) {
        const auto against = [&](auto other) {
          measure(part, [=](int x) { return squares(own(x), other(x)); }, start, best, totals);
        };
        if (given.type == SampleType::Complex64)
          against([values = given.as<Complex<float>>() + start](int x) {
            return valueAs<Complex<float>>(values[x]);
          });
        else
          against([&](int x) { return given.atOffset<Complex<double>>(start + x); });
      });
    }
    if (!xs.leads()) return;
    widest[stretch[2]] = best;
    xs.add(0, totals[0]);
    xs.add(1, totals[1]);
  }
};

FSCOPE_KERNEL_OVER_REALS(MeasureGaps);

}  // namespace fscope
