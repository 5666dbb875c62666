#pragma once

#include "core/kernels/rings.h"
#include "core/pipeline/spectrum.h"
#include "core/recipe/job.h"

namespace fscope {

/// The rings or shells of a Fourier spectrum.
struct Rings {
  /// Throws if the units of the transformed axes do not convert, unless `orInPixels`.
  explicit Rings(const FrequencyGrid& grid, bool orInPixels = false);

  Metric lengths;
  RingMetric metric;
  double width = 0;    ///< Of a ring, in cycles per unit.
  double nyquist = 0;  ///< The smallest of the axes'.
  double volume = 1;   ///< Of a frame: the product of its lengths in that unit.
  Index count = 1;
};

/// The bins of a ring, and the totals that RingMeasure lists.
struct RingTotal {
  double count;
  std::array<double, 3> sums;
};

/// Reserves what it takes to add a spectrum up by rings.
class RingSummer {
 public:
  RingSummer(Demand& demand, const Rings& rings) : RingSummer(demand, rings.metric, rings.count) {}
  /// Bins beyond `count` rings are left out.
  RingSummer(Demand& demand, const RingMetric& metric, Index count);

  /// `second` is only for RingMeasure::Cross, and `scale` for LogMagnitude.
  std::vector<RingTotal> sum(Workbench& bench, RingMeasure measure, const Spectrum& first,
                             const Spectrum* second = nullptr, double scale = 1) const;
  std::vector<RingTotal> sum(Workbench& bench, RingMeasure measure, const Geometry& geometry, void* first,
                             void* second = nullptr, double scale = 1) const;

 private:
  RingMetric metric_;
  Index count_;
  Demand::Piece<RingTotal> totals_;
};

}  // namespace fscope
