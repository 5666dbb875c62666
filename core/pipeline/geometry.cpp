#include "core/pipeline/geometry.h"

#include <algorithm>
#include <numeric>

namespace fscope {

Geometry::Geometry(const Transform& transform, const Shape& shape)
    : precision(transform.precision), basis(transform.basis), block(static_cast<int>(transform.block)) {
  const int missing = maxAxes - static_cast<int>(shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](int axis) { return !transform.transforms(axis - missing); });
  for (int index = 0; index < maxAxes; ++index) place[order[index]] = index;
  grid = {arrange(shape, 1), maxAxes - static_cast<int>(transform.axes.size())};
  const Shape& halved = transform.window == WindowKind::Periodic ? transform.signalShape : shape;
  realSignal = transform.real && halved[transform.axes.back()] > 1;
}

Geometry Geometry::ofFrame(Transform transform) {
  transform.averagesFrames = true;
  return ofSpectrum(transform);
}

Index Geometry::bytes() const {
  const Index rows = Domain{grid.extents}.rows();
  const Index pitch = realSignal ? pitchOf<float>() : pitchOf<Complex<float>>();
  return rows * pitch * sampleBytes(floatingType(precision, !realSignal));
}

std::optional<FftLayout> Geometry::fft(Direction direction) const {
  const FftKind realKind = direction == Direction::Forward ? FftKind::RealToComplex : FftKind::ComplexToReal;
  FftLayout layout{
      .batch = grid.frames(), .kind = realSignal ? realKind : FftKind::Complex, .precision = precision};
  for (int axis = grid.firstAxis; axis < maxAxes; ++axis) {
    if (grid.extents[axis] > 1) layout.lengths.push_back(grid.extents[axis]);
  }
  if (block > 0 || layout.lengths.empty()) return std::nullopt;
  return layout;
}

double Geometry::transformSize() const {
  return std::accumulate(grid.extents.begin() + grid.firstAxis, grid.extents.end(), 1.0, std::multiplies<>());
}

}  // namespace fscope
