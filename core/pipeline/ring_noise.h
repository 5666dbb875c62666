#pragma once

#include <memory>

#include "core/kernels/base/ring_metric.h"
#include "core/pipeline/spectrum.h"

namespace fscope {

class RingSummer;

/// Reserves the background power of each ring of a Fourier spectrum: the mean that noise of its geometric
/// mean has, which a few spots hardly raise.
class RingNoise {
 public:
  RingNoise(Demand& demand, const Spectrum& spectrum);

  const RingMetric& metric() const { return metric_; }
  const double* on(Workbench& bench, const Spectrum& spectrum) const;

 private:
  RingMetric metric_;
  std::shared_ptr<const RingSummer> summer_;
  std::optional<Demand::Kept> levels_;
};

}  // namespace fscope
