#include "core/cuda/driver_monitor.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

namespace fscope {

// NVML's header is no part of every toolkit, and these few functions have not changed in a decade.
template <class... Arguments>
bool DriverMonitor::call(const char* function, Arguments... arguments) const {
  void* address = library_ != nullptr ? dlsym(library_, function) : nullptr;
  return address != nullptr && reinterpret_cast<int (*)(Arguments...)>(address)(arguments...) == 0;
}

DriverMonitor::DriverMonitor(int cudaDevice) : library_(dlopen("libnvidia-ml.so.1", RTLD_LAZY)) {
  if (!call("nvmlInit_v2")) library_ = nullptr;
  char busId[32] = {};
  if (cudaDeviceGetPCIBusId(busId, sizeof(busId), cudaDevice) != cudaSuccess ||
      !call("nvmlDeviceGetHandleByPciBusId_v2", static_cast<const char*>(busId), &device_)) {
    device_ = nullptr;
  }
  // Under MIG, CUDA's device is a slice of the card, while NVML would speak of the whole.
  unsigned isSliced = 0, willBeSliced = 0;
  if (device_ != nullptr && call("nvmlDeviceGetMigMode", device_, &isSliced, &willBeSliced) && isSliced != 0)
    device_ = nullptr;
}

DriverMonitor::~DriverMonitor() { call("nvmlShutdown"); }

std::optional<Index> DriverMonitor::freeBytes() const {
  struct {
    unsigned long long total, free, used;
  } memory{};
  if (device_ == nullptr || !call("nvmlDeviceGetMemoryInfo", device_, &memory)) return std::nullopt;
  return static_cast<Index>(memory.free);
}

}  // namespace fscope
