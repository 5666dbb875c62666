#pragma once

#include "core/pipeline/filter.h"

namespace fscope {

/// Reserves one layer of a job.
class LayerView {
 public:
  /// Throws if the job has no such layer. The job must outlive it.
  LayerView(Demand& demand, const Job& job, Layer layer);

  const Job& job() const { return job_; }
  Layer layer() const { return layer_; }

  /// Of any layer but the mask. A Fourier spectrum is centred.
  template <class Real>
  Field<Real> field(Workbench& bench, bool centredPhase = false) const;

  /// Of the mask.
  const Masking& masking() const { return std::get<Masking>(reserved_); }

 private:
  const Job& job_;
  Layer layer_;
  std::variant<Demand::Source, Spectrum, Masking, Filtered> reserved_;
};

/// Adds all the layers that a window shows of a job beside this one, so that they land on one device.
void reserveViews(Demand& demand, const Job& job, Layer beside = Layer::Spectrum);

}  // namespace fscope
