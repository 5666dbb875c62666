#include "core/pipeline/basis_change.h"

#include <algorithm>
#include "core/kernels/cosine.h"
#include "core/pipeline/cosine_blocks.h"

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

}  // namespace

BasisChange::BasisChange(Demand& demand, const Geometry& geometry, Direction direction)
    : geometry_(geometry),
      isInverse_(direction == Direction::Inverse),
      fft_(demand.fft(geometry.fft(direction), direction)),
      blocks_(geometry.block > 0 ? std::make_shared<CosineBlocks>(demand, geometry, direction) : nullptr) {}

Index BasisChange::scratchBytes() const { return blocks_ ? blocks_->scratchBytes() : 0; }

void BasisChange::apply(Workbench& bench, const Tables& tables, void* data) const {
  if (blocks_) return blocks_->apply(bench, data);
  if (!isInverse_) bench.fft(fft_, data);
  if (geometry_.basis == Basis::Cosine) {
    visitPrecision(geometry_.precision,
                   [&]<class Real>(Real) { twiddle<Real>(bench, geometry_, tables, isInverse_, data); });
  }
  if (isInverse_) bench.fft(fft_, data);
}

}  // namespace fscope
