#pragma once

#include "core/kernels/base/samples.h"
#include "core/kernels/base/trend_model.h"
#include "core/kernels/base/windows.h"

namespace fscope {

/// Each frame's mean under the window, as the coefficients of a TrendModel.
template <class Value>
struct WeightedMean {
  using Real = RealOf<Value>;
  static constexpr int shortRow = 160;

  Samples source;
  Grid grid;
  Window<Real> window;
  double windowSum;
  Sums sums;

  Domain domain() const { return {grid.extents}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    constexpr int components = isComplexValue<Value> ? 2 : 1;
    const auto widen = [](int, Value value) {
      if constexpr (isComplexValue<Value>)
        return std::array<double, 2>{value.re, value.im};
      else
        return std::array<double, 1>{value};
    };
    std::array<double, components> total{};
    const Real* weights = window.tables[lastAxis];
    // Sums of the differences from the frame's middle sample stay exact where the mean is large.
    Position middle = row;
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis)
      middle[axis] = grid.transforms(axis) ? grid.extents[axis] / 2 : row[axis];
    Value pivot{};
    source.visitRow<Value>(movedTo(middle, lastAxis, 0), [&](auto read) { pivot = read(middle[lastAxis]); });
    source.visitRow<Value>(row, [&](auto read) {
      total = weights != nullptr ? xs.sum([=](int x) { return (read(x) - pivot) * weights[x]; }, widen)
                                 : xs.sum([=](int x) { return read(x) - pivot; }, widen);
    });
    if (!xs.leads()) return;
    const double share = window.rowWeight(row) / windowSum;
    const bool addsPivot = xs.begin == 0 && row[0] == middle[0] && row[1] == middle[1] && row[2] == middle[2];
    FSCOPE_UNROLL
    for (int part = 0; part < components; ++part)
      xs.add(2 * grid.frameOf(row) + part, total[part] * share + (addsPivot ? widen(0, pivot)[part] : 0));
  }
};

/// Each frame's least-squares plane or quadratic, as the coefficients of `model`.
template <class Value>
struct FitPolynomial {
  Samples source;
  Grid grid;
  TrendModel model;
  double frameSize;
  Sums sums;

  Domain domain() const { return {grid.extents}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const AxisPolynomials last = model.polynomials[lastAxis];
    std::array<double, 6> moments{};
    source.visitRow<Value>(row, [&](auto read) {
      moments = xs.sum(read, [=](int x, Value value) {
        const double re = realPart(value), im = imagPart(value), linear = last.linear(x),
                     quadratic = last.quadratic(x);
        return std::array<double, 6>{re, im, re * linear, im * linear, re * quadratic, im * quadratic};
      });
    });
    if (!xs.leads()) return;
    const Index first = grid.frameOf(row) * TrendModel::numbersPerFrame(model.kind);
    model.visitTerms(row, [&](int term, double factor, int degree) {
      if (factor == 0) return;
      xs.add(first + 2 * term, moments[2 * degree] * factor / frameSize);
      if (isComplexValue<Value>) xs.add(first + 2 * term + 1, moments[2 * degree + 1] * factor / frameSize);
    });
  }
};

FSCOPE_KERNEL_OVER_VALUES(WeightedMean);
FSCOPE_KERNEL_OVER_VALUES(FitPolynomial);

}  // namespace fscope
