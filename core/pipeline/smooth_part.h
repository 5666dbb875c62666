#pragma once

#include "core/kernels/base/samples.h"
#include "core/pipeline/tables.h"
#include "core/schedule/workbench.h"

namespace fscope {

/// Reserves the smooth component of the periodic-plus-smooth split.
class SmoothPart {
 public:
  /// The signal that it is taken from, and where in the scratch its bytes() lie.
  struct Input {
    Samples source;
    Grid signal;
    TrendModel trend;
    const Tables& tables;
    std::byte* memory;
  };

  /// `work` is the geometry of the transform, with any batch of tiles.
  SmoothPart(Demand& demand, const Transform& transform, const Geometry& work);

  Index bytes() const { return bytes_; }

  /// It must leave the signal before a cosine transform or padding. Otherwise it leaves the spectrum.
  bool leavesSignal() const { return inverse_.has_value(); }
  const Geometry& geometry() const { return geometry_; }

  /// Returns where it lies, as geometry() lays it out.
  void* signal(Workbench& bench, const Input& input) const;
  void subtractFrom(Workbench& bench, const Input& input, void* spectrum) const;

 private:
  struct Face {
    Geometry geometry;
    Demand::Fft fft;
    Index offset;
  };

  void add(Workbench& bench, const Input& input, void* spectrum, double scale) const;

  Geometry geometry_;
  std::optional<Demand::Fft> inverse_;
  std::vector<Face> faces_;
  Index bytes_ = 0;
};

}  // namespace fscope
