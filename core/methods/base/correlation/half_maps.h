#pragma once

// The work on two half maps beyond their plain correlation.

#include "core/methods/base/correlation/pair.h"
#include "core/pipeline/rings.h"
#include "core/pipeline/work_grid.h"

namespace fscope {

/// The shells of a pair under a mask.
class MaskedHalves {
 public:
  /// Throws unless the mask is real, has the shape of the data's last axes, and keeps something.
  MaskedHalves(Demand& demand, const SpectrumPair& pair, const Array& mask);

  /// As RingMeasure::Cross, with each half given its own random phases from a shell on, before it is masked.
  std::vector<RingTotal> sum(Workbench& bench, Index firstRandomShell) const;

 private:
  SpectrumPair pair_;
  Rings rings_;
  RingSummer summer_;
  WorkGrid grid_;
  std::array<WorkGrid::Buffer, 2> halves_;
  Demand::Source mask_;
};

/// The mean of a pair, weighted by shells and sharpened.
class SharpenedMean {
 public:
  SharpenedMean(Demand& demand, const SpectrumPair& pair);

  /// Shells past the weights are left out. `b` is in the square of the rings' unit.
  Array make(Workbench& bench, std::vector<double> weights, double b) const;

 private:
  SpectrumPair pair_;
  Rings rings_;
  WorkGrid grid_;
  WorkGrid::Buffer values_;
  Demand::Piece<double> weights_;
};

}  // namespace fscope
