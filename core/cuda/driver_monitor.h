#pragma once

#include <optional>

#include "core/data/host_memory.h"

namespace fscope {

/// Reads a GPU's memory through NVML, which comes with the driver, needs no context on the card, and does
/// not wait for one that is busy. Where NVML is missing or will not say, the answers are empty.
class DriverMonitor {
 public:
  explicit DriverMonitor(int cudaDevice);
  DriverMonitor(const DriverMonitor&) = delete;
  DriverMonitor& operator=(const DriverMonitor&) = delete;
  ~DriverMonitor();

  std::optional<Index> freeBytes() const;

 private:
  template <class... Arguments>
  bool call(const char* function, Arguments... arguments) const;

  void* library_ = nullptr;  ///< It stays loaded, as the modules do: the driver's threads may be inside it.
  void* device_ = nullptr;
};

}  // namespace fscope
