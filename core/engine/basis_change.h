#pragma once

#include "core/engine/tables.h"
#include "core/engine/workbench.h"

namespace fscope {

/// Between a signal and its spectrum, each as the geometry lays it out: by FFT, DCT or block DCT.
/// All work in place, but for blocks, which go to and fro between the target and a spare buffer.
struct BasisChange {
  Workbench& bench;
  Geometry geometry;
  Tables tables;
  void* target;
  void* spare;

  /// Where the input must be for the output to land in the target.
  void* input() const;

  /// `data` is the target or the spare buffer. Returns the one that holds the output.
  void* apply(Direction direction, void* data) const;
};

}  // namespace fscope
