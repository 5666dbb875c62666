#pragma once

#include "core/kernels/base/field.h"
#include "core/methods/base/correlation/pair.h"

namespace fscope {

/// A shift for each axis of a transform's grid, such that other(x) = data(x - shift).
using Shift = std::array<double, maxAxes>;

/// What the cross spectrum of a pair takes.
struct CrossSpace {
  CrossSpace(Demand& demand, const Job& job, const Array& other, WindowKind window,
             const Region& otherRegion = {});

  SpectrumPair pair;
  Geometry frame;

  Demand::Piece<std::byte> values;
  Demand::Fft inverse;
  Demand::Piece<std::byte> exchange;
  Demand::Piece<double> sums;
};

struct CorrelationPeak {
  Shift shift{};
  double height = 0;
  double bend = 0;      ///< 1/σ² for a Gaussian.
  double evidence = 0;  ///< In the σ of a correlation of unrelated arrays.
  double rival = 0;     ///< The height of the highest other peak, as a share of this one's.
};

/// The highest peaks of the correlation, summed over the frames and whitened as CrossSpectrum has it, highest
/// first. There is at least one. With `refines` the first is found to 0.01 sample.
std::vector<CorrelationPeak> correlationPeaks(Workbench& bench, const CrossSpace& space, double whitening,
                                              bool refines);

/// Centred and normalised. It has only the transformed axes.
Array correlationOf(Workbench& bench, const CrossSpace& space);

}  // namespace fscope
