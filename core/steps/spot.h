#pragma once

#include <cmath>

#include "core/steps/step.h"

namespace fscope {

template <class Real>
struct SpotShape;

/// A disc or ball. Keeping spots keeps zero frequency as well.
struct SpotStep {
  static constexpr About about{"spot", "Spot", "Remove or keep one frequency"};
  static constexpr Stage stage = Stage::Area;

  /// Signed frequencies for the last transformed axes; 0 along any before them.
  std::vector<double> centre;
  /// "bin"; or "px", "nm" and so on for cycles per that unit, which stay right when the region changes.
  std::string unit = "bin";
  double radius = 3;
  MaskStyle style;
  bool operator==(const SpotStep&) const = default;

  void parameters(Parameters& declare) {
    declare("centre", centre,
            {.help = "A signed frequency for each axis", .example = "4,-6", .isRequired = true});
    declare("unit", unit, {.help = "bin, or a length for cycles per that length"});
    declare("radius", radius, {.unit = "bins", .range = {0, 1e9}, .help = "Of the spot"});
    style.parameters(declare);
  }

  template <class Real>
  SpotShape<Real> shape(const FrequencyGrid& grid) const {
    const Transform& transform = grid.transform();
    std::vector<double> bins = grid.binsOf(centre, unit);
    for (std::size_t index = 0; index < bins.size(); ++index) {
      const auto length = static_cast<double>(transform.paddedShape[transform.axes[index]]);
      bins[index] =
          transform.basis == Basis::Fourier ? std::remainder(bins[index], length) : std::abs(bins[index]);
    }
    return {
        {style.keep, static_cast<Real>(style.soft)}, static_cast<Real>(radius), overFourAxes(bins, Real{0})};
  }
};

}  // namespace fscope
