#pragma once

#include "core/data/statistics.h"
#include "core/pipeline/layers.h"
#include "core/pipeline/picture.h"

namespace fscope {

/// Reserves what it takes to say how near to the data a filter's result comes. The job must outlive it.
class FilterMeter {
 public:
  /// Either the Result or the Removed layer serves.
  FilterMeter(Demand& demand, const Job& job, Layer layer);

  FilterReport on(Workbench& bench) const;

 private:
  ValueBounds range(Workbench& bench) const;

  const Job& job_;
  Layer layer_;
  Filtered filtered_;
  std::optional<Filtered> inverse_;  ///< Of a stored spectrum, for its range.
  Demand::Kept range_;
  Demand::Piece<std::byte> exchange_;
  Demand::Piece<double> sums_;
};

}  // namespace fscope
