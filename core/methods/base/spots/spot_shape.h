#pragma once

// The place, width and strength of one spot of a spectrum under Hann.

#include "core/methods/base/spots/spot_search.h"

namespace fscope {

/// In the spectrum's own bins, for each of its grid's axes.
struct Spot {
  /// Of the power of a sinusoid under Hann, as a Gaussian's.
  static constexpr double sharpSigma = 0.6;

  std::array<double, maxAxes> centre{}, error{};
  std::array<double, maxAxes> sigma{sharpSigma, sharpSigma, sharpSigma, sharpSigma};  ///< Of the power.
  double height = 0;  ///< The magnitude of a sinusoid on a bin that has the same energy.
  bool isSharp = true;
  bool isOwnMirror = false;

  double peakPower(const Grid& grid) const;

  /// Its magnitude's full width at half its height: 2 for a sinusoid.
  double width(const Grid& grid) const;
};

/// What the noise about a spot is.
struct SpotNoise {
  double power;
  double terms;  ///< How many independent powers a bin of the spectrum is the mean of.
};

/// Nothing if it is wider than a sinusoid's, unless that is to be overlooked.
std::optional<Spot> sharpSpot(const PeakCandidate& candidate, const Grid& grid, const SpotNoise& noise,
                              bool overlooksWidth = false);

/// Whether a bin of real data is so near to its mirror image that their lobes overlap.
bool meetsItsMirror(const Position& bin, const Grid& grid);

/// A sinusoid together with its mirror image, or nothing if that does not fit.
std::optional<Spot> spotAtNyquist(const Patch& patch, const Grid& grid, const SpotNoise& noise);

/// By its moments under a Gaussian that adapts to it, from the middle of a patch whose bins are `factor` of
/// the spectrum's. Nothing if that leads elsewhere.
std::optional<Spot> broadSpot(const Patch& patch, const Position& factor, const Grid& grid,
                              const SpotNoise& noise);

}  // namespace fscope
