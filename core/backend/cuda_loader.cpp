#include <dlfcn.h>

#include <mutex>

#include "core/backend/backend.h"
#include "core/data/module.h"

namespace fscope {
namespace {

class CudaLoader final : public GpuProvider {
 public:
  std::vector<DeviceInfo> list() override { return module().list(); }
  std::unique_ptr<Backend> open(const DeviceInfo& device) override { return module().open(device); }

 private:
  GpuProvider& module() {
    const std::scoped_lock lock(mutex_);
    if (module_) return *module_;
    if (const auto reason = whyNoModule("cuda")) fail("this build has no CUDA module, since {}", *reason);
    // Asked first, because cuFFT is slow to load and of no use without a driver.
    if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) fail("no NVIDIA driver is installed");
    try {
      using Factory = GpuProvider* (*)();
      module_.reset(reinterpret_cast<Factory>(loadModuleSymbol("cuda", "fscopeMakeGpuProvider"))());
    } catch (const Error& error) {
      fail("cuFFT is missing; install it or add its folder to LD_LIBRARY_PATH ({})", error.what());
    }
    return *module_;
  }

  std::mutex mutex_;
  std::unique_ptr<GpuProvider> module_;
};

}  // namespace

std::shared_ptr<GpuProvider> cudaProvider() { return std::make_shared<CudaLoader>(); }

}  // namespace fscope
