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
  for (Index row = 0; row < shape.planes * shape.rows; ++row)
    std::memcpy(static_cast<std::byte*>(device) + shape.onDevice(row),
                static_cast<const std::byte*>(host) + row * shape.hostPitch, shape.rowBytes);
}

void CpuBackend::download(void* host, const void* device, const CopyShape& shape) {
  for (Index row = 0; row < shape.planes * shape.rows; ++row)
    std::memcpy(static_cast<std::byte*>(host) + row * shape.hostPitch,
                static_cast<const std::byte*>(device) + shape.onDevice(row), shape.rowBytes);
}

void CpuBackend::run(const KernelCall& call, const Progress& progress) {
  CpuTasks tasks(pool_, progress);
  call.onCpu(call.kernel, tasks);
}

std::unique_ptr<FftPlan> CpuBackend::makePlan(const FftLayout& layout) { return makeCpuPlan(layout, pool_); }

}  // namespace fscope
