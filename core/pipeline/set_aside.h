#pragma once

#include "core/kernels/base/trend_model.h"
#include "core/pipeline/geometry.h"
#include "core/schedule/workbench.h"

namespace fscope {

/// Reserves the plane and the waves that a transform sets aside. They run on past the borders, which neither
/// wrapped nor mirrored data do, so a filter treats them apart and transforms only the rest.
class SetAside {
 public:
  /// Over all frames, and without the planes' means.
  struct Energy {
    double plane = 0;
    double waves = 0;
  };

  static bool isNeededBy(const Transform& transform) {
    return transform.setsPlaneAside || !transform.wavesAside.empty();
  }

  SetAside(Demand& demand, const Array& data, const Transform& transform);

  /// Of each frame, whether or not it is set aside.
  TrendModel plane(Workbench& bench) const;
  /// Adds multiples of what is set aside to a signal of the transform's geometry.
  void add(Workbench& bench, void* signal, double planeShare, double waveShare) const;
  Energy energy(Workbench& bench) const;

 private:
  /// Offsets in the resident, which starts with the planes' coefficients.
  struct Layout {
    Index sums = 0, waves = 0, phasors = 0, bytes = 0;
  };

  Layout layout() const;
  TrendModel planeAt(const std::byte* resident) const;
  template <class Value>
  void fit(Workbench& bench, std::byte* resident) const;
  std::byte* fitted(Workbench& bench) const;

  Transform transform_;
  Geometry geometry_;
  Grid signal_;
  Demand::Source source_;
  Demand::Kept resident_;
};

}  // namespace fscope
