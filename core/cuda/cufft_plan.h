#pragma once

#include "core/backend/backend.h"
#include "core/cuda/cuda_check.h"

namespace fscope {

/// For the current device. The stream must outlive the plan.
std::unique_ptr<FftPlan> makeCufftPlan(const FftLayout& layout, int device, cudaStream_t stream);

}  // namespace fscope
