#pragma once

#include <optional>

#include "core/pipeline/layers.h"
#include "core/pipeline/picture.h"

namespace fscope {

/// Reserves a picture of a volume through a camera. Rays read the layer where it lies, unless they are too
/// far apart to meet every voxel: then they read a pooled copy, which stays resident while the volume is
/// turned.
class Rendering {
 public:
  /// Throws if the request does not suit the job.
  Rendering(Demand& demand, const Job& job, const PictureRequest& request);

  Picture on(Workbench& bench, const Demand::Piece<std::byte>& exchange, const LayerView& view) const;

 private:
  template <class Real>
  Field<Real> volumeOn(Workbench& bench, const LayerView& view, double& unit) const;
  template <class Real>
  void castRays(Workbench& bench, const Demand::Piece<std::byte>& exchange, const LayerView& view,
                Picture& picture) const;

  PictureRequest request_;
  Position order_{};  ///< The axes, among four, of the frame, depth, rows and columns.
  int frame_ = 0;
  std::array<int, 3> samples_{}, cells_{};  ///< Along columns, rows and depth.
  bool bySize_;
  bool takesMean_;
  std::optional<Demand::Kept> pooled_;
};

}  // namespace fscope
