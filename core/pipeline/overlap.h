#pragma once

#include <functional>

#include "core/pipeline/basis_change.h"
#include "core/pipeline/spectrum.h"

namespace fscope {

/// Throws if blocks of this transform have too many offsets.
void checkOverlap(const Transform& transform);

/// Reserves what it takes to filter cosine blocks at every offset. Blocks that reach past a border find
/// mirror images there.
class Overlap {
 public:
  Overlap(Demand& demand, const Transform& transform);

  /// Of the data with room for any offset.
  const Geometry& geometry() const { return forward_.geometry(); }

  /// Writes the mean of the results to `signal`, which has the geometry of `spectrum`. `mask`
  /// filters coefficients in place.
  void run(Workbench& bench, const Spectrum& spectrum, void* signal,
           const std::function<void(void*)>& mask) const;

 private:
  BasisChange forward_, inverse_;
  Demand::Piece<std::byte> work_;
};

}  // namespace fscope
