#pragma once

#include <algorithm>

#include "core/steps/step.h"

namespace fscope {

template <class Real>
struct RingShape;

/// The periods from `shortest` to `longest`. A kept ring with only `shortest` is a low pass, and with only
/// `longest` a high pass.
struct RingStep {
  static constexpr About about{"ring", "Ring", "Keep or remove a band of periods"};
  static constexpr Stage stage = Stage::Area;
  static constexpr MaskTraits traits{.isRadial = true};

  std::optional<double> shortest;
  std::optional<double> longest;
  std::string unit = "px";
  MaskStyle style{.keep = true};
  bool operator==(const RingStep&) const = default;

  void parameters(Parameters& declare) {
    constexpr std::string_view help = "A period. Without it this side is open";
    declare("shortest", shortest, {.range = {aboveZero}, .none = "", .help = help, .example = "4"});
    declare("longest", longest, {.range = {aboveZero}, .none = "", .help = help});
    declare("unit", unit, {.help = "px, a length or s"});
    style.parameters(declare);
  }

  void check() const {
    require(shortest || longest, "a ring needs a shortest or a longest period");
    require(!shortest || !longest || *shortest <= *longest,
            "the band is empty: the low-pass period must be shorter than the high-pass period");
  }

  template <class Real>
  RingShape<Real> shape(const FrequencyGrid& grid) const {
    const FrequencyGrid::BinSteps steps = grid.binSteps(grid.spacingIn(unit));
    const auto radiusOf = [&](std::optional<double> period) {
      return static_cast<Real>(period ? std::min(1 / (*period * steps.widest), 1e15) : -1);
    };
    return {{style.keep, static_cast<Real>(style.soft)},
            radiusOf(shortest),
            radiusOf(longest),
            overFourAxes(steps.shares, Real{0})};
  }
};

}  // namespace fscope
