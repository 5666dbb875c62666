#pragma once

#include "core/kernels/base/field.h"
#include "core/pipeline/geometry.h"

// Buffers as Fields, whose axes are those of the array, counted among four.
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

/// An array from the corner of a box on, with its axes in the geometry's order. `samples` are where kernels
/// read it.
Samples samplesOf(const std::byte* samples, const Array& data, const std::vector<Range>& box,
                  const Geometry& geometry);

Samples shifted(Samples samples, const Position& offset);

/// A dense array in its own order of axes.
inline Samples denseSamples(const std::byte* samples, SampleType type, const Shape& shape) {
  return {samples, type, overFourAxes(denseStrides(shape), Index{0})};
}

/// A box of an array.
template <class Real>
Field<Real> boxField(const std::byte* samples, const Array& data, const std::vector<Range>& box) {
  Field<Real> field{.samples = denseSamples(samples, data.type(), data.shape())};
  Position corner{};
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    corner[maxAxes - box.size() + axis] = static_cast<int>(box[axis].begin);
    field.extents[maxAxes - box.size() + axis] = static_cast<int>(box[axis].length());
  }
  field.samples = shifted(field.samples, corner);
  return field;
}

}  // namespace fscope
