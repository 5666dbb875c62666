#pragma once

#include "core/data/choices.h"
#include "core/kernels/base/complex.h"

namespace fscope {

/// The polynomials of degree 1 and 2 that are orthonormal over the samples of one axis. Their products
/// across axes are orthonormal too, so a least-squares fit is a plain sum for each term.
struct AxisPolynomials {
  double centre = 0;
  double slope = 0;      ///< 0 where the axis is too short or not transformed.
  double curvature = 0;  ///< Likewise.

  static AxisPolynomials over(int length) {
    const double square = static_cast<double>(length) * length;
    return {(length - 1) / 2.0, length > 1 ? std::sqrt(12 / (square - 1)) : 0,
            length > 2 ? std::sqrt(1.25 * (square - 1) / (square - 4)) : 0};
  }

  HOST_DEVICE double linear(int index) const { return (index - centre) * slope; }
  HOST_DEVICE double quadratic(int index) const { return (linear(index) * linear(index) - 1) * curvature; }
};

/// What is subtracted from each frame. Coefficients are complex pairs, term by term, frame by frame.
struct TrendModel {
  static constexpr int polynomialTerms = 15;

  Trend kind = Trend::None;
  const double* coefficients = nullptr;
  std::array<AxisPolynomials, maxAxes> polynomials{};
  Position offset{};  ///< Of a tile within the frame that was fitted.
  /// Of a batch of such tiles: they follow each other along x with the index of `tileAxis`, and along y with
  /// that of the axis before it. All share the same `frames`.
  int hop = 0, tileAxis = 0;
  Index frames = 1;

  HOST_DEVICE static constexpr int numbersPerFrame(Trend kind) {
    return kind == Trend::None ? 0 : kind == Trend::Mean ? 2 : 2 * polynomialTerms;
  }

  /// Calls visitor(term, factor, degree): along this row, the term is `factor` times the last axis's
  /// polynomial of that degree.
  template <class Visitor>
  HOST_DEVICE void visitTerms(const Position& row, const Visitor& visitor) const {
    visitor(0, 1.0, 0);
    if (kind == Trend::Mean) return;
    const bool isQuadratic = kind == Trend::Quadratic;
    visitor(1, 1.0, 1);
    if (isQuadratic) visitor(2, 1.0, 2);
    FSCOPE_UNROLL
    for (int axis = 0; axis < lastAxis; ++axis) {
      const int next = (axis + 1) % lastAxis;
      const double linear = polynomials[axis].linear(row[axis] + offset[axis]);
      visitor(3 + axis, linear, 0);
      if (!isQuadratic) continue;
      visitor(6 + axis, polynomials[axis].quadratic(row[axis] + offset[axis]), 0);
      visitor(9 + axis, linear, 1);
      visitor(12 + axis, linear * polynomials[next].linear(row[next] + offset[next]), 0);
    }
  }

  /// A function from a column and its value to that value less the trend. The constant goes in two parts, so
  /// that a large mean leaves no rounding error in small variations.
  template <class Value>
  HOST_DEVICE auto remover(Position row, Index frame) const {
    using Real = RealOf<Value>;
    int left = offset[lastAxis];
    if (hop > 0) {
      left += hop * along(row, tileAxis);
      row[lastAxis - 1] += tileAxis > 0 ? hop * along(row, tileAxis - 1) : 0;
      frame %= frames;
    }
    Complex<double> constant{0, 0}, linear{0, 0}, quadratic{0, 0};
    if (kind != Trend::None) {
      const double* own = coefficients + frame * numbersPerFrame(kind);
      visitTerms(row, [&](int term, double factor, int degree) {
        Complex<double>& sum = degree == 0 ? constant : degree == 1 ? linear : quadratic;
        sum = sum + Complex<double>{own[2 * term], own[2 * term + 1]} * factor;
      });
    }
    const AxisPolynomials& last = polynomials[lastAxis];
    constant = constant - quadratic * last.curvature;
    const auto coarse = valueAs<Value>(constant);
    return [coarse, c0 = valueAs<Value>(constant - valueAs<Complex<double>>(coarse)),
            c1 = valueAs<Value>(linear * last.slope),
            c2 = valueAs<Value>(quadratic * (last.curvature * last.slope * last.slope)),
            centre = static_cast<Real>(last.centre - left)](int x, Value value) {
      const Real distance = static_cast<Real>(x) - centre;
      return (value - coarse) - (c0 + (c1 + c2 * distance) * distance);
    };
  }
};

}  // namespace fscope
