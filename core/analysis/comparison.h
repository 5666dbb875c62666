#pragma once

#include <array>

#include "core/analysis/table.h"
#include "core/engine/engine.h"

// Two arrays under one recipe. They must agree in shape and spacing, and neither may be constant.
// The frames of a stack are summed.
namespace fscope {

/// Fourier ring or shell correlation, up to Nyquist.
struct ShellCorrelation {
  struct Resolution {
    std::string threshold;         ///< "0.143", "0.5" or "half-bit"
    std::optional<double> period;  ///< Nothing where the curve never crosses.
  };

  std::string unit;
  std::vector<double> frequency;
  std::vector<double> correlation;
  std::vector<double> halfBit;  ///< That threshold for each ring.
  std::vector<Index> count;
  std::array<Resolution, 3> resolutions;
};

double halfBitThreshold(Index count);

/// Without a window step, images get Hann and lose their mean, and volumes get neither.
ShellCorrelation shellCorrelation(Engine& engine, const Job& job, const Array& other,
                                  const Progress& progress = {});

Table toTable(const ShellCorrelation& curve);

struct Shift {
  /// For every axis, such that other(x) = data(x - shift), to 0.01 sample; 0 where it is not transformed.
  std::vector<double> samples;
};

Shift measureShift(Engine& engine, const Job& job, const Array& other, const Progress& progress = {});

/// The centred, normalised correlation with the means removed; with the job's own data, the
/// autocorrelation. It has only the transformed axes.
Array correlation(Engine& engine, const Job& job, const Array& other, const Progress& progress = {});

}  // namespace fscope
