#pragma once

#include "core/engine/demand.h"

// Rough times, good to a factor of two or three, by which a device is chosen.
namespace fscope {

double cpuSeconds(const Transform& transform, int threads);

/// The copies to a GPU and back, beside which its own work is short.
double transferSeconds(const Transform& transform);

/// Loading cuFFT, creating the context and making a first plan.
inline constexpr double gpuStartSeconds = 0.8;

/// Planning a size for the first time.
inline constexpr double gpuPlanSeconds = 0.25;

}  // namespace fscope
