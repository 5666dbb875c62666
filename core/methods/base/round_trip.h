#pragma once

#include "core/pipeline/filter.h"

namespace fscope {

/// Reserves a transform there and back, which takes no more memory than one way. The job must outlive it.
class RoundTrip {
 public:
  RoundTrip(Demand& demand, const Job& job);

  /// The relative L2 error.
  double error(Workbench& bench) const;

 private:
  const Job& job_;
  Spectrum spectrum_;
  std::optional<Filtered> inverse_;  ///< A stored spectrum goes the other way round.
  BasisChange back_;
  Demand::Piece<double> sums_;
};

}  // namespace fscope
