#pragma once

#include "core/device/plan_cache.h"
#include "core/device/residents.h"

namespace fscope {

/// A backend with all that lives on it.
struct Device {
  explicit Device(std::unique_ptr<Backend> opened) : backend(std::move(opened)) {}

  std::unique_ptr<Backend> backend;
  MemoryBudget budget{*backend};
  PlanCache plans{*backend};
  Residents residents{budget};
};

}  // namespace fscope
