#pragma once

#include "core/recipe/job.h"

namespace fscope {

/// The job's recipe with the steps of a detector's or scanner's noise power spectrum: a quadratic trend
/// removed from each frame, no window, and tiles of up to 256 averaged over all frames. Masks go.
Recipe noisePowerPreset(const Job& job);

/// The same for the Thon rings of a micrograph: the mean removed, Hann, and tiles of up to 512.
Recipe thonRingsPreset(const Job& job);

}  // namespace fscope
