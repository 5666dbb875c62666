#pragma once

#include "core/pipeline/tables.h"
#include "core/schedule/workbench.h"

namespace fscope {

class CosineBlocks;

/// From a signal to its spectrum or back, in place, each as the geometry lays it out: by FFT, DCT or block
/// DCT.
class BasisChange {
 public:
  BasisChange(Demand& demand, const Geometry& geometry, Direction direction);

  const Geometry& geometry() const { return geometry_; }
  const Demand::Fft& fft() const { return fft_; }

  /// What it uses of the scratch, from its start.
  Index scratchBytes() const;

  void apply(Workbench& bench, const Tables& tables, void* data) const;

 private:
  Geometry geometry_;
  bool isInverse_;
  Demand::Fft fft_;
  std::shared_ptr<const CosineBlocks> blocks_;
};

}  // namespace fscope
