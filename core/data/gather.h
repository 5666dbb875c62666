#pragma once

#include <cstddef>

#include "core/data/progress.h"
#include "core/data/shape.h"

namespace fscope {

/// Fills `to` with a dense array of `lengths`, whose neighbours lie `steps` samples apart around `from`.
/// A step may be negative. A sample takes 1, 2, 4, 8 or 16 bytes.
void gatherSamples(const std::byte* from, std::byte* to, Index sampleBytes, Shape lengths,
                   std::vector<Index> steps, const Progress& progress);

}  // namespace fscope
