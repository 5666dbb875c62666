#pragma once

#include "core/pipeline/filter.h"
#include "core/pipeline/overflow.h"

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

  /// The same in multiples of `unit`, which it sets: pictures compare squares, and reach the window in single
  /// precision.
  template <class Real>
  Field<Real> fieldForPicture(Workbench& bench, double& unit, bool centredPhase = false) const {
    Field<Real> scaled = field<Real>(bench, centredPhase);
    unit = unitFor(job_.data().bounds().magnitude() * (layer_ == Layer::Spectrum ? scaled.scale : 1),
                   job_.transform().precision);
    scaled.scale = static_cast<Real>(scaled.scale / unit);
    return scaled;
  }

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
