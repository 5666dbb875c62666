#pragma once

#include "core/pipeline/spectrum.h"
#include "core/recipe/job.h"

namespace fscope {

/// The spectra of two arrays under the region and axes of one job, and otherwise under the given steps alone.
struct SpectrumPair {
  /// Throws unless they agree in shape and spacing and both vary. The second may have a region of its own, of
  /// the same size.
  SpectrumPair(Demand& demand, const Job& original, const Array& other, Trend trend, WindowKind window,
               const Region& otherRegion = {});

  /// The first array under those steps.
  Job job;
  Spectrum first;
  Spectrum second;
};

}  // namespace fscope
