#pragma once

#include <functional>

#include "core/pipeline/geometry.h"
#include "core/schedule/workbench.h"

namespace fscope {

/// The tiles of a transform, which overlap by half, in batches. The axes that its grid has to spare count the
/// tiles of a batch, so that kernels and the FFT take them as frames.
struct TileBatches {
  /// Without tiles there is one batch, of the transform as it is.
  explicit TileBatches(const Transform& transform);

  /// `use` gets the corner of a batch's first tile within the region, and the batch's extents along the spare
  /// axes.
  void forEach(const std::function<void(const Position& corner, const Position& counts)>& use) const;

  Index tileCount() const { return Domain{tiles}.totalCost(); }

  /// Of a batch with these extents along the spare axes.
  Index spectraIn(const Position& counts) const;

  Geometry geometry;  ///< Of a full batch.
  Position tiles{1, 1, 1, 1};
  int hop;
  /// It counts the tiles along x, and the axis before it those along y. -1 if there is none to spare.
  int tileAxis;
  /// Neighbours along x are the two parts of one complex tile, which cuFFT transforms a quarter sooner than
  /// both.
  bool arePaired;
};

/// The running totals of a mean over tiles and frames.
class Averaging {
 public:
  Averaging(const Transform& transform, const TileBatches& batches);

  Index bytes() const;

  /// Adds a batch with these counts. `totals` has room for bytes().
  void add(Workbench& bench, void* spectra, const Position& counts, void* totals);

  void finish(Workbench& bench, void* totals, void* target) const;

 private:
  Transform transform_;
  TileBatches batches_;
  Geometry mean_;
  Geometry summed_;  ///< Of one copy of the totals.
  Index perTile_;    ///< Spectra.
  Index copies_;     ///< Of the totals.
  Index added_ = 0;
};

}  // namespace fscope
