#pragma once

#include <algorithm>
#include <numbers>

#include "core/steps/step.h"

namespace fscope {

template <class Real>
struct GaussianShape;

/// Multiplies by exp(-2 pi^2 sigma^2 rho^2).
struct GaussianStep {
  static constexpr About about{"gaussian", "Gaussian", "Blur by a Gaussian of this standard deviation"};
  static constexpr Stage stage = Stage::Weight;
  static constexpr MaskTraits traits{.isRadial = true};

  Quantity sigma{2, "px"};
  bool operator==(const GaussianStep&) const = default;

  void parameters(Parameters& declare) {
    declare("sigma", sigma,
            {.range = {aboveZero},
             .help = "The standard deviation, in px, a length or a time",
             .example = "1.5px"});
  }

  template <class Real>
  GaussianShape<Real> shape(const FrequencyGrid& grid) const {
    FrequencyGrid::BinSteps steps = grid.binSteps(grid.spacingIn(sigma.unit));
    const double widest = std::numbers::sqrt2 * std::numbers::pi * sigma.value * steps.widest;
    // Beyond 100 the first bin is 0 already, and a larger number might not fit.
    for (double& share : steps.shares) share = std::min(share * widest, 100.0);
    return {overFourAxes(steps.shares, Real{0}), -1};
  }
};

}  // namespace fscope
