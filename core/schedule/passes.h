#pragma once

#include <vector>

#include "core/backend/fft_layout.h"

namespace fscope {

/// The transform along some neighbouring axes, cut into slabs of whole frames or of neighbouring columns.
struct Pass {
  struct Slab {
    FftLayout layout;
    Index firstFrame;
    Index firstColumn;
  };

  FftLayout layout;  ///< Of the whole array.
  Index framesPerSlab = 1;
  Index columnsPerSlab = 1;

  Index slabs() const {
    return ceilDiv(layout.batch, framesPerSlab) * ceilDiv(layout.stride, columnsPerSlab);
  }

  /// The first is the largest, and the only other layout is that of the last.
  Slab slab(Index index) const;
};

/// Splits a transform of one to four axes into passes of at most three, in the order in which they run.
/// With `slabBytes` 0 each pass is one slab. Else a slab is larger than that only if a single line is.
std::vector<Pass> splitIntoPasses(const FftLayout& whole, Index slabBytes);

}  // namespace fscope
