#pragma once

#include "core/analysis/table.h"
#include "core/engine/engine.h"

namespace fscope {

/// The job as measurements see it: Fourier, without masks, and with Hann and the mean removed unless
/// the recipe has a window or detrend step of its own.
Job forMeasuring(const Job& job);

/// Power in rings or shells, or by direction. Axes that are not transformed are averaged.
struct Profile {
  bool angular = false;
  std::string unit;              ///< The length unit: frequencies are in cycles per this.
  int dimensions = 2;            ///< `psd` is in value² unit^dimensions.
  std::vector<double> position;  ///< Each ring's frequency, or each sector's angle in degrees.
  std::vector<double> psd;       ///< The mean power spectral density.
  std::vector<double> power;     ///< The share of the variance.
  std::vector<Index> count;      ///< Bins of the full spectrum.
  double nyquist = 0;            ///< Rings past this frequency are incomplete.
};

/// These apply forMeasuring themselves. A constant image is an error.
Profile radialProfile(Engine& engine, const Job& job, const Progress& progress = {});

/// Sectors of one degree in the plane of the last two transformed axes, inside the Nyquist circle.
Profile angularProfile(Engine& engine, const Job& job, const Progress& progress = {});

Table toTable(const Profile& profile);

/// Magnitudes along a straight line across the Spectrum layer as it is shown, at the nearest bins.
struct LineProfile {
  std::string unit;
  std::vector<double> distance;   ///< From the first point, in cycles per unit.
  std::vector<double> frequency;  ///< From zero frequency.
  std::vector<double> magnitude;
};

/// The ends are positions as in PictureRequest.
LineProfile lineProfile(Engine& engine, const Job& job, const std::vector<Index>& from,
                        const std::vector<Index>& to, const Progress& progress = {});

Table toTable(const LineProfile& profile);

}  // namespace fscope
