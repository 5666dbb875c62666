#pragma once

#include <string>

#include "core/data/host_memory.h"

namespace fscope {

struct DeviceInfo {
  std::string id;  ///< "cpu" or "cuda:0"
  std::string name;
  MemoryLevel memory;
  /// Ranks GPUs against each other; its unit means nothing.
  double capability = 0;

  bool isGpu() const { return id != "cpu"; }
};

}  // namespace fscope
