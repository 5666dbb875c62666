#pragma once

#include <cmath>
#include <numbers>

#include "core/steps/step.h"

namespace fscope {

template <class Real>
struct PowerShape;

/// Multiplies by (2 pi rho)^exponent, with rho in cycles per the data's unit, and removes zero frequency.
struct PowerStep {
  static constexpr About about{
      "power", "Power law",
      "Multiply by this power of 2 pi rho: 2 is minus the Laplacian, and -2 undoes that"};
  static constexpr Stage stage = Stage::Weight;
  static constexpr MaskTraits traits{.isRadial = true, .needsWholeSignal = true, .amplifies = true};

  double exponent = 1;
  bool operator==(const PowerStep&) const = default;

  void parameters(Parameters& declare) {
    declare("exponent", exponent, {.range = {-16, 16}, .help = "Zero frequency is removed", .example = "-2"});
  }

  template <class Real>
  PowerShape<Real> shape(const FrequencyGrid& grid) const {
    const FrequencyGrid::BinSteps steps =
        grid.binSteps(requireMetric(grid.calibration(), grid.transform().axes).spacing);
    return {overFourAxes(steps.shares, Real{0}), static_cast<Real>(exponent / 2),
            static_cast<Real>(std::pow(2 * std::numbers::pi * steps.widest, exponent))};
  }
};

}  // namespace fscope
