#pragma once

#include "core/engine/workbench.h"
#include "core/kernels/base/field.h"
#include "core/recipe/job.h"

// Resident buffers as Fields, whose axes are those of the array, counted among four.
namespace fscope {

template <class Real, class Value>
Field<Real> fieldOf(const Geometry& geometry, const Block<Value>& block, double scale) {
  const Position& extents = block.grid.extents;
  const Index plane = Index{extents[2]} * block.pitch;
  Field<Real> field{.samples = {block.data, typeOfValue<Value>, {extents[1] * plane, plane, block.pitch, 1}},
                    .storage = block.storage,
                    .extents = extents,
                    .scale = static_cast<Real>(scale)};
  for (int axis = 0; axis < maxAxes; ++axis) field.transformed[axis] = block.grid.transforms(axis);
  return field.permuted(geometry.place);
}

/// Its extents include the padding.
template <class Real>
Field<Real> signalField(const Geometry& geometry, void* data, double scale) {
  return geometry.realSignal ? fieldOf<Real>(geometry, geometry.signal<Real>(data), scale)
                             : fieldOf<Real>(geometry, geometry.signal<Complex<Real>>(data), scale);
}

template <class Real>
Field<Real> spectrumField(const Geometry& geometry, void* data, double scale) {
  return geometry.realSpectrum() ? fieldOf<Real>(geometry, geometry.spectrum<Real>(data), scale)
                                 : fieldOf<Real>(geometry, geometry.spectrum<Complex<Real>>(data), scale);
}

/// The region of the source.
template <class Real>
Field<Real> regionField(Workbench& bench, const Job& job);

/// Any layer but the mask, made resident. A Fourier spectrum is centred.
template <class Real>
Field<Real> layerField(Workbench& bench, const Job& job, Layer layer, bool centredPhase = false);

/// What layerField needs. Throws if the job has no such layer.
Demand layerDemand(const Job& job, Layer layer);

/// What all of a job's layers need together, as a window shows them.
Demand viewingDemand(const Job& job);

}  // namespace fscope
