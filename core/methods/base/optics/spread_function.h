#pragma once

// How an imaging system spreads an edge, a disc or a point.

#include "core/kernels/edge.h"
#include "core/methods/base/mean_image.h"

namespace fscope {

/// Along equally spaced places, in the data's units.
struct SpreadFunction {
  double start = 0, step = 1;  ///< From the target's middle, in the image's unit.
  double pixel = 1;            ///< The distance between the image's samples in that direction.
  std::vector<double> edge;    ///< Empty for a point.
  std::vector<double> line;    ///< Its derivative, or a point's projection.
  std::vector<double> taper;   ///< What that is multiplied by before the transform.
  double contrastToNoise = 0;
};

struct MeasuredTarget {
  /// One, or a point's along x and along y.
  std::vector<SpreadFunction> spreads;
  std::optional<double> edgeAngle;  ///< From the nearest axis, in degrees.
  Report::Outline outline;
  std::vector<std::string> notices;
  std::optional<double> discRadius;  ///< In the image's unit.
};

/// Each of its measurements throws if the image shows no such target.
class TargetFinder {
 public:
  TargetFinder(Demand& demand, const MeanImage& image);

  /// No spread function is longer.
  Index mostSamples() const { return 5 * Index{std::max(image_.rows(), image_.columns())} + 8; }

  MeasuredTarget edge(Workbench& bench) const;
  MeasuredTarget disc(Workbench& bench) const;
  MeasuredTarget point(Workbench& bench) const;

 private:
  enum class Taper { ToNearerEnd, ToFartherEnd };

  /// The means of the rows and of the columns, less the level of the rim.
  struct Outlook {
    ImageView view;
    std::vector<double> rows, columns;
  };

  Outlook look(Workbench& bench) const;

  /// The edge's column in each row, from a guess of its mean.
  std::vector<double> follow(Workbench& bench, const ImageView& view, double guess) const;

  /// Its places are in the kernel's unit, and its values as MeanImage writes them.
  template <class Kernel>
  SpreadFunction binned(Workbench& bench, const Kernel& kernel, Index bins, double middle, Taper taper) const;

  /// Brings that into the image's units.
  SpreadFunction inUnits(SpreadFunction spread, double length) const;

  MeanImage image_;
  Geometry geometry_;
  Demand::Piece<std::byte> values_;
  Demand::Piece<double> edge_, sums_;
};

}  // namespace fscope
