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

  Geometry geometry;  ///< Of a full batch.
  Position tiles{1, 1, 1, 1};
  int hop;
  /// It counts the tiles along x, and the axis before it those along y. -1 if there is none to spare.
  int tileAxis;
};

/// The running totals of a mean over tiles and frames.
class Averaging {
 public:
  /// Its spectra come in that geometry.
  Averaging(const Transform& transform, const Geometry& batch);

  Index bytes() const;

  /// Adds the first `tiles` of a batch. `totals` has room for bytes().
  void add(Workbench& bench, void* spectra, Index tiles, void* totals);

  void finish(Workbench& bench, void* totals, void* target) const;

 private:
  Transform transform_;
  Geometry mean_;
  Index perTile_;  ///< Spectra.
  Index copies_;   ///< Of the totals.
  Index added_ = 0;
};

}  // namespace fscope
