#pragma once

#include "core/pipeline/averaging.h"
#include "core/pipeline/basis_change.h"
#include "core/pipeline/frame_groups.h"
#include "core/pipeline/set_aside.h"
#include "core/pipeline/smooth_part.h"

namespace fscope {

/// Reserves the way from samples to a spectrum: detrending, window, padding, the change of basis, and any
/// mean over tiles and frames.
class ForwardTransform {
 public:
  struct Input {
    const FrameSource& samples;
    Tables tables;
    double windowSum;
    const std::optional<SetAside>& aside;
  };

  /// A mean over a long stack takes them in groups of frames that divide their number.
  static FrameSource reserveSamples(Demand& demand, const Array& data, const Transform& transform);

  /// `groupLength` is that of the samples.
  ForwardTransform(Demand& demand, const Transform& transform, Index groupLength);

  /// `target` is laid out as Geometry::ofSpectrum says.
  void run(Workbench& bench, const Input& input, void* target) const;

 private:
  template <class Value>
  class Pass;

  template <class Value>
  void runAs(Workbench& bench, const Input& input, void* target) const;

  Transform group_;  ///< What is transformed in one go: the whole, or its first group of frames.
  Index groups_;
  TileBatches batches_;
  BasisChange change_;
  std::optional<SmoothPart> smoothPart_;
  std::optional<Averaging> averaging_;
  Index trendCount_;
  /// In the scratch: of the trend's coefficients, the smooth component, the spectra that are averaged, and
  /// their running totals.
  struct {
    Index trend, smooth, work, totals;
  } offsets_{};
  std::optional<Demand::Piece<std::byte>> scratch_;
};

}  // namespace fscope
