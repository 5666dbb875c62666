#pragma once

#include <optional>
#include <vector>

#include "core/recipe/recipe.h"

namespace fscope {

/// All that a spectrum depends on besides the samples. Equal values give equal spectra.
struct Transform {
  Shape sourceShape;
  SampleType sourceType = SampleType::Float32;
  /// Set where the source is a spectrum, which is then loaded instead of computed.
  std::optional<SpectrumRecord> stored;

  std::vector<Range> region;  ///< One range for every axis of the signal.
  std::vector<int> axes;      ///< Transformed axes: sorted, from 0.
  Shape signalShape;          ///< Of the region, or of one tile.
  Shape paddedShape;          ///< What is transformed.

  Basis basis = Basis::Fourier;
  Norm norm = Norm::Backward;
  Precision precision = Precision::Single;
  Index block = 0;
  bool real = true;  ///< The signal is real.
  Trend trend = Trend::None;
  WindowKind window = WindowKind::None;
  AverageStep average;
  Part averagedPart = Part::Power;

  bool operator==(const Transform&) const = default;

  bool transforms(int axis) const;
  bool isAveraged() const { return average.tile > 0 || average.frames; }

  /// paddedShape, with length 1 along the axes that are averaged away. It has the source's rank.
  Shape spectrumShape() const;

  /// The product of the transformed lengths.
  Index transformSize() const;

  /// What a filter works on: this without detrending, window and averaging.
  Transform plain() const;
};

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

/// The part of a Job that needs no samples, for predictions.
Transform resolveTransform(const Shape& shape, SampleType type, const Calibration& calibration,
                           const std::optional<SpectrumRecord>& record, const Recipe& recipe);

}  // namespace fscope
