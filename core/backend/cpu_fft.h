#pragma once

#include "core/backend/backend.h"
#include "core/data/thread_pool.h"

namespace fscope {

/// A transform in passes along its axes. The pool must outlive it.
std::unique_ptr<FftPlan> makeCpuPlan(const FftLayout& layout, ThreadPool& pool);

}  // namespace fscope
