#pragma once

#include <optional>
#include <vector>

#include "core/recipe/transform.h"

namespace fscope {

/// A place in a spectrum, in the units of its transformed axes.
struct Frequency {
  std::vector<double> bin;     ///< Signed, for each transformed axis.
  std::vector<double> cycles;  ///< The same in cycles per `unit`.
  std::string unit;            ///< "px" also where the axes' units do not convert.
  double radius = 0;           ///< The period is its reciprocal.
  double angle = 0;            ///< atan2(-fy, fx) in degrees, from 0 to 180 for real data, else to 360.
};

/// A recipe applied to an array. Cheap to make and to copy, and safe to hand to another thread.
class Job {
 public:
  /// Throws if the recipe does not suit the data. Recipe::input is not applied here; see openInput.
  Job(Array data, Recipe recipe);

  const Array& data() const { return data_; }
  const Recipe& recipe() const { return recipe_; }
  const Transform& transform() const { return transform_; }

  /// The signal's calibration; of a stored spectrum, the original's.
  const Calibration& calibration() const;

  /// True if the Result and Removed layers exist: all but a stored magnitude, phase or the like.
  bool canInvert() const;

  /// True if the layer holds complex values.
  bool isComplex(Layer layer) const;

  Shape shapeOf(Layer layer) const;

  /// Output::layer with its default applied.
  Layer outputLayer() const;

  /// Where zero frequency is shown along an axis: N/2 along a Fourier axis, else 0.
  Index origin(int axis) const;

  /// Bins per cycle per sample along a transformed axis: N for Fourier, and 2N for cosine, where N is
  /// the block's side if there are blocks.
  double binsPerCycle(int axis) const;

  /// One step along each axis of the spectrum: 1/nm or 1/px along transformed axes, else the signal's.
  Calibration spectrumCalibration() const;

  /// The frequency of signed bins, one for each transformed axis. They need not be whole.
  Frequency frequencyOfBin(const std::vector<double>& bin) const;

  /// The frequency at a position of the Spectrum layer as it is shown, one index for every axis.
  Frequency frequencyAt(const std::vector<Index>& position) const;

  /// Signed bins for each transformed axis, from a vector as in SpotStep. Throws if the unit does not
  /// convert.
  std::vector<double> binsOf(const std::vector<double>& vector, const std::string& unit) const;

  /// The spacing of each transformed axis in `unit`, which may be "px". Throws if it does not convert.
  std::vector<double> spacingIn(const std::string& unit) const;

  /// The shape or calibration is still changing, as while a region is dragged. The engine then makes
  /// no GPU plan for it.
  bool provisional = false;

 private:
  Array data_;
  Recipe recipe_;
  Transform transform_;
};

}  // namespace fscope
