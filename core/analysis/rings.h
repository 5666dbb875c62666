#pragma once

#include "core/engine/engine.h"
#include "core/engine/workbench.h"
#include "core/kernels/rings.h"

// What the analyses share.
namespace fscope {

/// Throws if the job's region has one value throughout.
void requireVariation(const Job& job, std::string_view subject = "the data are");

/// The rings or shells of a job's Fourier spectrum.
struct Rings {
  /// Throws if the units of the transformed axes do not convert, unless `orInPixels`.
  explicit Rings(const Job& job, bool orInPixels = false);

  Metric lengths;
  RingMetric metric;
  double width = 0;    ///< Of a ring, in cycles per unit.
  double nyquist = 0;  ///< The smallest of the axes'.
  double volume = 1;   ///< Of a frame: the product of its lengths in that unit.
  Index count = 1;

  Index sumBytes() const { return count * RingSums<float>::numbersPerRing * Index{sizeof(double)}; }
};

/// The bins of a ring, and the totals that RingMeasure lists.
struct RingTotal {
  double count;
  std::array<double, 3> sums;
};

/// `second` is only for RingMeasure::Cross. The demand's exchange buffer must hold Rings::sumBytes.
std::vector<RingTotal> sumRings(Workbench& bench, const Geometry& geometry, const Rings& rings,
                                RingMeasure measure, void* first, void* second = nullptr, double scale = 1);

/// The job's resident spectrum, as analyses keep it.
void* measuredSpectrum(Workbench& bench, const Job& job);

}  // namespace fscope
