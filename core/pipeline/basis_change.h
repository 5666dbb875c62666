#pragma once

#include "core/pipeline/tables.h"
#include "core/schedule/workbench.h"

namespace fscope {

/// From a signal to its spectrum or back, each as the geometry lays it out: by FFT, DCT or block DCT. All
/// work in place, but for blocks, which go to and fro between the target and the start of the scratch.
class BasisChange {
 public:
  BasisChange(Demand& demand, const Geometry& geometry, Direction direction);

  const Geometry& geometry() const { return geometry_; }
  const Demand::Fft& fft() const { return fft_; }

  /// Where the input must be for the output to land in `target`.
  void* input(Workbench& bench, void* target) const;

  /// `data` is `target` or input(). Returns the buffer that holds the output.
  void* apply(Workbench& bench, const Tables& tables, void* target, void* data) const;

 private:
  Geometry geometry_;
  bool isInverse_;
  Demand::Fft fft_;
  Demand::Piece<std::byte> spare_;
};

}  // namespace fscope
