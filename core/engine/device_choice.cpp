#include "core/engine/device_choice.h"

#include <algorithm>
#include <cmath>

#include "core/data/thread_pool.h"

namespace fscope {
namespace {

/// Loading cuFFT, creating the context and making a first plan.
constexpr double gpuStartSeconds = 0.8;

/// Planning a size for the first time.
constexpr double gpuPlanSeconds = 0.25;

double cpuSeconds(const Needs& needs) { return needs.cpuSeconds / std::pow(availableThreads(), 0.75); }

/// The copies to a GPU and back, beside which its own work is short.
double transferSeconds(const Needs& needs) {
  constexpr double bytesPerSecond = 12e9;
  return static_cast<double>(needs.inputBytes + needs.spectrumBytes) / bytesPerSecond;
}

bool exceedsLimit(const Devices& devices, const Needs& needs) {
  return devices.options().memoryLimit > 0 && needs.totalBytes > devices.options().memoryLimit;
}

DeviceChoice chooseForWindow(Devices& devices, const Needs& needs, const RunPolicy& policy,
                             const Progress& progress) {
  GpuStarter* gpus = devices.startGpu();
  if (gpus == nullptr) return {devices.cpu()};

  const bool waits = devices.isNamed() || gpus->device() || !gpus->failure().empty() || !isSmallJob(needs);
  const auto gpu = waits ? devices.waitForGpu(progress) : nullptr;
  if (waits && !gpu) return {devices.cpu()};

  const std::vector<FftLayout> layouts = wholeLayouts(needs);
  const bool isPlanned = gpu && std::ranges::all_of(layouts, [&](const FftLayout& layout) {
                           return policy.provisional ? gpu->plans.holds(layout)
                                                     : gpu->plans.knows(layout) || gpus->failedToPlan(layout);
                         });
  if (isPlanned) return {gpu};
  if (policy.provisional) return {devices.cpu(), false};
  if (gpu && (!isSmallJob(needs) || exceedsLimit(devices, needs))) return {gpu};
  gpus->plan(layouts);
  return {devices.cpu(), false, true};
}

}  // namespace

bool isSmallJob(const Needs& needs) { return cpuSeconds(needs) < gpuPlanSeconds; }

bool isGpuSooner(const Devices& devices, const Needs& needs) {
  const double saved =
      (cpuSeconds(needs) - transferSeconds(needs)) * static_cast<double>(devices.options().expectedJobs);
  return saved > (devices.starter() ? gpuPlanSeconds : gpuStartSeconds) || exceedsLimit(devices, needs);
}

DeviceChoice chooseDevice(Devices& devices, const Demand& demand, const Needs& needs, const RunPolicy& policy,
                          const Progress& progress) {
  if (policy.staysWithSource) {
    const auto gpu = devices.gpu();
    const bool isOnGpu = gpu && demand.isHeldBy(gpu->residents);
    return {isOnGpu ? gpu : devices.cpu(), isOnGpu};
  }
  if (devices.options().device == "cpu") return {devices.cpu()};
  if (devices.options().interactive && !policy.needsChosenDevice)
    return chooseForWindow(devices, needs, policy, progress);
  const bool wantsGpu = devices.isNamed() || policy.needsChosenDevice || isGpuSooner(devices, needs);
  const auto gpu = wantsGpu ? devices.waitForGpu(progress) : nullptr;
  return {gpu ? gpu : devices.cpu()};
}

}  // namespace fscope
