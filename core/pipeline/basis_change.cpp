#include "core/pipeline/basis_change.h"

#include <algorithm>
#include "core/kernels/cosine.h"

namespace fscope {
namespace {

template <class Real>
void twiddle(Workbench& bench, const Geometry& geometry, const Tables& tables, bool inverse, void* data) {
  std::vector<CosineTwiddle<Real>> passes;
  const auto addPass = [&](int pairedAxis) {
    passes.push_back(
        {geometry.spectrum<Complex<Real>>(data), pairedAxis, false, inverse, tables.twiddles<Real>()});
  };
  for (int axis = geometry.grid.firstAxis; axis < (geometry.realSignal ? lastAxis : maxAxes); ++axis) {
    if (geometry.grid.extents[axis] > 1) addPass(axis);
  }
  if (geometry.realSignal) {
    if (passes.empty()) addPass(-1);
    passes.back().packs = true;
  }
  if (inverse) std::ranges::reverse(passes);
  for (const auto& pass : passes) bench.run(pass);
}

template <class Value>
void* transformBlocks(Workbench& bench, const Geometry& geometry, const Tables& tables, bool inverse,
                      void* data, void* other) {
  using Real = RealOf<Value>;
  for (int axis = geometry.grid.firstAxis; axis < maxAxes; ++axis) {
    bench.run(BlockCosine<Value>{geometry.signal<Value>(data), geometry.signal<Value>(other), axis,
                                 std::min(geometry.block, geometry.grid.extents[axis]), inverse,
                                 tables.blockCosines<Real>(false)[axis],
                                 tables.blockCosines<Real>(true)[axis]});
    std::swap(data, other);
  }
  return data;
}

}  // namespace

BasisChange::BasisChange(Demand& demand, const Geometry& geometry, Direction direction)
    : geometry_(geometry),
      isInverse_(direction == Direction::Inverse),
      fft_(demand.fft(geometry.fft(direction), direction)),
      spare_(demand.scratch(geometry.block > 0 ? roundUp(geometry.bytes(), bufferAlignment) : 0)) {}

void* BasisChange::input(Workbench& bench, void* target) const {
  return geometry_.block > 0 && (maxAxes - geometry_.grid.firstAxis) % 2 == 1 ? bench[spare_] : target;
}

void* BasisChange::apply(Workbench& bench, const Tables& tables, void* target, void* data) const {
  if (geometry_.block > 0) {
    visitValue(geometry_.precision, geometry_.realSignal, [&]<class Value>(Value) {
      data = transformBlocks<Value>(bench, geometry_, tables, isInverse_, data,
                                    data == target ? bench[spare_] : target);
    });
    return data;
  }
  if (!isInverse_) bench.fft(fft_, data);
  if (geometry_.basis == Basis::Cosine) {
    visitPrecision(geometry_.precision,
                   [&]<class Real>(Real) { twiddle<Real>(bench, geometry_, tables, isInverse_, data); });
  }
  if (isInverse_) bench.fft(fft_, data);
  return data;
}

}  // namespace fscope
