#pragma once

#include "core/backend/backend.h"
#include "core/data/thread_pool.h"

namespace fscope {

/// A transform composed of one-dimensional FFTW plans. The pool must outlive it.
std::unique_ptr<FftPlan> makeCpuPlan(const FftLayout& layout, ThreadPool& pool);

}  // namespace fscope
