#pragma once

#include "core/pipeline/frame_groups.h"
#include "core/pipeline/geometry.h"
#include "core/recipe/job.h"
#include "core/report/report.h"
#include "core/schedule/workbench.h"

namespace fscope {

/// For the methods that measure one real image: the last two axes of a job's region, with its frames
/// averaged.
class MeanImage {
 public:
  /// The job over y and x with no step but its region. Throws unless that is real, varies, and has at least
  /// `least` rows and columns.
  static Job jobFor(const Job& job, Index least);

  /// Of a job from jobFor.
  MeanImage(Demand& demand, const Job& job);

  int rows() const { return static_cast<int>(ys().length()); }
  int columns() const { return static_cast<int>(xs().length()); }
  const Range& ys() const { return job_.transform().region.end()[-2]; }
  const Range& xs() const { return job_.transform().region.back(); }
  Precision precision() const { return job_.transform().precision; }

  /// Of y and x.
  const Metric& metric() const { return metric_; }

  /// Values are written as (value - level()) scale(), which is of order 1.
  double level() const { return level_; }
  double scale() const { return scale_; }

  /// Fills the real signal of a geometry, which may be smaller than the image, and returns its mean.
  double fill(Workbench& bench, const Geometry& geometry, void* target) const;

  /// The same less its mean, fading to 0 over so many samples at each edge. Returns that mean.
  double fillFaded(Workbench& bench, const Geometry& geometry, void* target, int fade) const;

  /// With the axes, the unit, and a notice if frames are averaged.
  Report report() const;

 private:
  Index frameCount() const { return elementCount(job_.transform().signalShape) / rows() / columns(); }
  double write(Workbench& bench, const Geometry& geometry, void* target, double level, int fade) const;

  Job job_;
  Metric metric_;
  double level_, scale_;
  FrameGroups groups_;
  std::optional<Demand::Kept> sums_;  ///< Of the frames, if there are several.
  Demand::Piece<double> total_;
};

}  // namespace fscope
