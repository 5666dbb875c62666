#include "core/cuda/cuda_backend.h"
#include "core/cuda/cuda_check.h"
#include "core/cuda/driver_monitor.h"

namespace fscope {
namespace {

constexpr std::string_view idPrefix = "cuda:";

DeviceInfo describe(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "describe itself");
  int kilohertz = 0;
  check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device), "describe itself");
  DeviceInfo info{.id = fmt::format("{}{}", idPrefix, device),
                  .name = properties.name,
                  // Transforms are bound by memory bandwidth.
                  .capability = static_cast<double>(kilohertz) * properties.memoryBusWidth};
  if (const auto free = DriverMonitor(device).freeBytes()) {
    info.memory = {*free, static_cast<Index>(properties.totalGlobalMem)};
  } else {
    check(cudaSetDevice(device), "be selected");
    info.memory = cudaMemoryLevel();
  }
  return info;
}

class CudaProvider final : public GpuProvider {
 public:
  std::vector<DeviceInfo> list() override {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver)
      fail("the NVIDIA driver is too old for CUDA {}", CUDART_VERSION / 1000);
    if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0))
      fail("the NVIDIA driver finds no GPU");
    check(status, "be started");
    std::vector<DeviceInfo> devices;
    for (int device = 0; device < count; ++device) {
      try {
        devices.push_back(describe(device));
      } catch (const Error&) {
        // One card that is busy or broken must not hide the others.
        if (devices.empty() && device + 1 == count) throw;
      }
    }
    return devices;
  }

  std::unique_ptr<Backend> open(const DeviceInfo& device) override {
    return makeCudaBackend(device, std::stoi(device.id.substr(idPrefix.size())));
  }
};

}  // namespace
}  // namespace fscope

/// The module's one entry. The caller owns the result.
extern "C" fscope::GpuProvider* fscopeMakeGpuProvider() { return new fscope::CudaProvider; }
