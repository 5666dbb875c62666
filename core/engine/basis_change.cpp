#include "core/engine/basis_change.h"

#include <algorithm>
#include "core/kernels/cosine.h"

namespace fscope {
namespace {

template <class Real>
void twiddle(const BasisChange& change, bool inverse, void* data) {
  const Geometry& geometry = change.geometry;
  std::vector<CosineTwiddle<Real>> passes;
  const auto addPass = [&](int pairedAxis) {
    passes.push_back(
        {geometry.spectrum<Complex<Real>>(data), pairedAxis, false, inverse, change.tables.twiddles<Real>()});
  };
  for (int axis = geometry.grid.firstAxis; axis < (geometry.realSignal ? lastAxis : maxAxes); ++axis) {
    if (geometry.grid.extents[axis] > 1) addPass(axis);
  }
  if (geometry.realSignal) {
    if (passes.empty()) addPass(-1);
    passes.back().packs = true;
  }
  if (inverse) std::ranges::reverse(passes);
  for (const auto& pass : passes) change.bench.run(pass);
}

template <class Value>
void* transformBlocks(const BasisChange& change, bool inverse, void* data) {
  using Real = RealOf<Value>;
  const Geometry& geometry = change.geometry;
  void* other = data == change.target ? change.spare : change.target;
  for (int axis = geometry.grid.firstAxis; axis < maxAxes; ++axis) {
    change.bench.run(BlockCosine<Value>{geometry.signal<Value>(data), geometry.signal<Value>(other), axis,
                                        std::min(geometry.block, geometry.grid.extents[axis]), inverse,
                                        change.tables.blockCosines<Real>(false)[axis],
                                        change.tables.blockCosines<Real>(true)[axis]});
    std::swap(data, other);
  }
  return data;
}

}  // namespace

void* BasisChange::input() const {
  return geometry.block > 0 && (maxAxes - geometry.grid.firstAxis) % 2 == 1 ? spare : target;
}

void* BasisChange::apply(Direction direction, void* data) const {
  const bool inverse = direction == Direction::Inverse;
  if (geometry.block > 0) {
    visitValue(geometry.precision, geometry.realSignal,
               [&]<class Value>(Value) { data = transformBlocks<Value>(*this, inverse, data); });
    return data;
  }
  if (!inverse) bench.fft(geometry, direction, data);
  if (geometry.basis == Basis::Cosine)
    visitPrecision(geometry.precision, [&]<class Real>(Real) { twiddle<Real>(*this, inverse, data); });
  if (inverse) bench.fft(geometry, direction, data);
  return data;
}

}  // namespace fscope
