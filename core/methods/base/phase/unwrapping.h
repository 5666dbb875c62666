#pragma once

#include "core/pipeline/basis_change.h"
#include "core/recipe/job.h"

namespace fscope {

/// The phase whose differences are nearest to a wave's wrapped ones, in the least squares, by the DCT.
class Unwrapper {
 public:
  /// For waves over the job's region and axes.
  Unwrapper(Demand& demand, const Job& job);

  /// How well the result fits the wave's own phase, from 0 to 1, in the worst frame.
  double unwrap(Workbench& bench, const Geometry& geometry, void* wave) const;

  /// The result is a signal of this.
  const Geometry& geometry() const { return forward_.geometry(); }
  void* phase(Workbench& bench) const { return bench[phase_]; }

 private:
  Transform transform_;
  BasisChange forward_, inverse_;
  Demand::Piece<std::byte> phase_, tables_;
  Demand::Piece<double> sums_, offsets_;
};

}  // namespace fscope
