#pragma once

#include "core/transform/transform.h"

namespace fscope {

/// A place in a spectrum, in the units of its transformed axes.
struct Frequency {
  std::vector<double> bin;     ///< Signed, for each transformed axis.
  std::vector<double> cycles;  ///< The same in cycles per `unit`.
  std::string unit;            ///< "px" also where the axes' units do not convert.
  double radius = 0;           ///< The period is its reciprocal.
  double angle = 0;            ///< atan2(-fy, fx) in degrees, from 0 to 180 for real data, else to 360.

  /// Out of the plane of the last two axes, towards the one before them, in degrees. For real data it is that
  /// of the mirror image which has `angle`.
  double elevation = 0;
};

/// A transform with its calibration: between bins and frequencies.
class FrequencyGrid {
 public:
  /// The step of one bin along each transformed axis, as a share of the widest.
  struct BinSteps {
    std::vector<double> shares;
    double widest;  ///< In cycles per unit.
  };

  /// `calibration` is that of the data, also where they are a spectrum.
  FrequencyGrid(Transform transform, const Calibration& calibration);

  const Transform& transform() const { return transform_; }

  /// The signal's calibration; of a stored spectrum, the original's.
  const Calibration& calibration() const { return calibration_; }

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

  /// Signed bins for each transformed axis, from a vector for the last ones, in "bin" or in cycles per unit.
  /// Throws if the unit does not convert.
  std::vector<double> binsOf(const std::vector<double>& vector, const std::string& unit) const;

  /// The spacing of each transformed axis in `unit`, which may be "px". Throws if it does not convert.
  std::vector<double> spacingIn(const std::string& unit) const;

  /// For one spacing of each transformed axis. An axis with spacing 0 or length 1 has step 0.
  BinSteps binSteps(const std::vector<double>& spacing) const;

 private:
  Transform transform_;
  Calibration calibration_;
};

}  // namespace fscope
