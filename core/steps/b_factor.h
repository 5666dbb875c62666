#pragma once

#include <algorithm>
#include <cmath>

#include "core/data/units.h"
#include "core/steps/step.h"

namespace fscope {

template <class Real>
struct GaussianShape;

/// Multiplies by exp(-B rho^2 / 4), with rho in cycles per ångström.
struct BFactorStep {
  static constexpr About about{"b-factor", "B-factor",
                               "Damp by this B-factor in square ångströms; a negative one sharpens"};
  static constexpr Stage stage = Stage::Weight;
  static constexpr MaskTraits traits{.isRadial = true, .amplifies = true};

  double factor = -50;
  bool operator==(const BFactorStep&) const = default;

  void parameters(Parameters& declare) {
    declare("factor", factor,
            {.label = "B", .unit = "Å²", .help = "A negative one sharpens", .example = "-4"});
  }

  template <class Real>
  GaussianShape<Real> shape(const FrequencyGrid& grid) const {
    if (!isLengthUnit(requireMetric(grid.calibration(), grid.transform().axes).unit))
      fail("a B-factor needs the spacing as a length; set it, such as --spacing 1.06A");
    FrequencyGrid::BinSteps steps = grid.binSteps(grid.spacingIn("A"));
    const double widest = std::sqrt(std::abs(factor)) / 2 * steps.widest;
    for (double& share : steps.shares) share = std::min(share * widest, 100.0);
    return {overFourAxes(steps.shares, Real{0}), factor < 0 ? Real{1} : Real{-1}};
  }
};

}  // namespace fscope
