#pragma once

#include "core/kernels/tiles.h"
#include "core/pipeline/work_grid.h"
#include "core/recipe/job.h"

namespace fscope {

/// The spectra of tiles, without their means and under Hann, that start every half tile along a job's
/// transformed axes, in batches.
class TileSpectra {
 public:
  /// Tiles are numbered in C order over the array's axes in this `order`. Throws if none fits.
  TileSpectra(Demand& demand, const Job& job, Index tile, const std::vector<int>& order);

  /// Along each axis of that order.
  const Shape& counts() const { return counts_; }
  Index hop() const { return tile_ / 2; }
  Index batch() const { return grid_.geometry().grid.frames(); }

  /// The calibration of a result with a value for each tile, in that order.
  const Calibration& calibration() const { return calibration_; }

  /// Calls `use(spectra, first, count)` for each batch, of which `count` tiles from number `first` on are
  /// new.
  template <class Real, class Use>
  void forEachBatch(Workbench& bench, const Use& use) const {
    const Index all = elementCount(counts_);
    for (Index first = 0; first < all; first += batch()) {
      transform(bench, first);
      use(grid_.geometry().spectrum<Complex<Real>>(bench[values_]), first, std::min(batch(), all - first));
    }
  }

 private:
  void transform(Workbench& bench, Index first) const;

  Job job_;
  Index tile_;
  Shape counts_;
  std::vector<Index> hops_;
  Calibration calibration_;
  WorkGrid grid_;
  Demand::Source source_;
  WorkGrid::Buffer values_;
  Demand::Piece<Complex<double>> totals_;
  Demand::Piece<double> window_;
};

}  // namespace fscope
