#pragma once

#include <memory>

#include "core/backend/cpu_pass.h"
#include "core/backend/simd.h"

namespace fscope {

class ThreadPool;

/// Whether lines of that length are best transformed side by side, one in each SIMD lane.
bool suitsLanes(Index length);

/// Over [outer, lengths..., inner]. A task takes several axes only in frames that stay in its cache.
/// `isWide` takes vectors of 64 bytes instead of 32.
template <class Real>
std::unique_ptr<CpuPass<Real>> makeLanePass(Index outer, const Shape& lengths, Index inner, FftKind kind,
                                            ThreadPool& pool, bool isWide = hasAvx512());

}  // namespace fscope
