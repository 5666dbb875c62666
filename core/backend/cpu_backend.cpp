#include "core/backend/cpu_backend.h"

#include <cstdlib>
#include <cstring>
#include <fstream>

#include "core/backend/cpu_fft.h"
#include "core/backend/cpu_tasks.h"
#include "core/data/text.h"

namespace fscope {
namespace {

std::string processorName() {
  std::ifstream stream("/proc/cpuinfo");
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with("model name")) return std::string(trim(split(line, ':').back()));
  }
  return "CPU";
}

void copyRows(void* to, Index toPitch, const void* from, Index fromPitch, const CopyShape& shape) {
  for (Index row = 0; row < shape.rows; ++row) {
    std::memcpy(static_cast<std::byte*>(to) + row * toPitch,
                static_cast<const std::byte*>(from) + row * fromPitch, shape.rowBytes);
  }
}

}  // namespace

CpuBackend::CpuBackend()
    : info_{"cpu",
            fmt::format("{}, {} thread{}", processorName(), pool_.size(), pool_.size() == 1 ? "" : "s"),
            hostMemory()} {}

void* CpuBackend::allocate(Index bytes) {
  requireHostMemory(bytes, "the next buffer");
  return allocateHost(bytes);
}

void CpuBackend::release(void* memory) noexcept { std::free(memory); }

void CpuBackend::upload(void* device, const void* host, const CopyShape& shape) {
  copyRows(device, shape.devicePitch, host, shape.hostPitch, shape);
}

void CpuBackend::download(void* host, const void* device, const CopyShape& shape) {
  copyRows(host, shape.hostPitch, device, shape.devicePitch, shape);
}

void CpuBackend::run(const KernelCall& call, const Progress& progress) {
  CpuTasks tasks(pool_, progress);
  call.onCpu(call.kernel, tasks);
}

std::unique_ptr<FftPlan> CpuBackend::makePlan(const FftLayout& layout) { return makeCpuPlan(layout, pool_); }

}  // namespace fscope
