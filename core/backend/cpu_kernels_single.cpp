#include "core/backend/cpu_backend.h"
#include "core/backend/cpu_loop.h"

namespace fscope {

void CpuBackend::run(const Kernel<float>& kernel) {
  std::visit([&](const auto& chosen) { runOnCpu(chosen, pool_); }, kernel);
}

}  // namespace fscope
