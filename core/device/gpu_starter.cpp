#include "core/device/gpu_starter.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace fscope {

std::vector<DeviceInfo> candidateGpus(const std::vector<DeviceInfo>& gpus, const std::string& wanted) {
  if (gpus.empty()) fail("no GPU was found");
  if (!wanted.starts_with("cuda:")) {
    std::vector<DeviceInfo> ranked = gpus;
    std::ranges::stable_sort(ranked, std::greater<>(), [](const DeviceInfo& gpu) {
      return std::pair(gpu.capability, gpu.memory.freeBytes);
    });
    return ranked;
  }
  std::string names;
  for (const DeviceInfo& gpu : gpus) {
    if (gpu.id == wanted) return {gpu};
    names += fmt::format("{}{} ({})", names.empty() ? "" : ", ", gpu.id, gpu.name);
  }
  fail("there is no such GPU, only {}", names);
}

GpuStarter::GpuStarter(std::shared_ptr<GpuProvider> provider, std::string wanted)
    : provider_(std::move(provider)),
      wanted_(std::move(wanted)),
      thread_([this](const std::stop_token& closing) { serve(closing); }) {}

std::shared_ptr<Device> GpuStarter::device() const {
  const std::scoped_lock lock(mutex_);
  return device_;
}

std::shared_ptr<Device> GpuStarter::waitForDevice(const Progress& progress) {
  std::unique_lock lock(mutex_);
  if (isStarting_) {
    lock.unlock();
    progress.report("Starting the GPU", 0);
    lock.lock();
  }
  if (!changed_.wait(lock, progress.stop, [this] { return !isStarting_; })) throw Cancelled();
  return device_;
}

std::string GpuStarter::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

std::string GpuStarter::detour() const {
  const std::scoped_lock lock(mutex_);
  return detour_;
}

void GpuStarter::plan(const std::vector<FftLayout>& layouts) {
  const std::scoped_lock lock(mutex_);
  if (isStarting_ || device_) pending_.assign(layouts.begin(), layouts.end());
  changed_.notify_all();
}

bool GpuStarter::failedToPlan(const FftLayout& layout) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::find(failed_, layout) != failed_.end();
}

bool GpuStarter::isBusy() const {
  const std::scoped_lock lock(mutex_);
  return isStarting_ || isPlanning_ || !pending_.empty();
}

void GpuStarter::serve(const std::stop_token& closing) {
  std::shared_ptr<Device> device;
  std::vector<std::string> failures;
  std::string noGpu;
  try {
    const std::vector<DeviceInfo> gpus = candidateGpus(provider_->list(), wanted_);
    for (auto gpu = gpus.begin(); !device && gpu != gpus.end(); ++gpu) {
      try {
        device = std::make_shared<Device>(provider_->open(*gpu));
      } catch (const Error& error) {
        failures.push_back(gpus.size() > 1 ? fmt::format("{} ({}): {}", gpu->id, gpu->name, error.what())
                                           : error.what());
      }
    }
  } catch (const std::exception& error) {
    noGpu = messageOf(error);
  }
  std::unique_lock lock(mutex_);
  device_ = device;
  detour_ = fmt::format("{}", fmt::join(failures, "; "));
  if (!device) failure_ = noGpu.empty() ? detour_ : noGpu;
  isStarting_ = false;
  changed_.notify_all();
  if (!device) return pending_.clear();

  while (changed_.wait(lock, closing, [this] { return !pending_.empty(); }) && !closing.stop_requested()) {
    const FftLayout layout = pending_.front();
    pending_.pop_front();
    isPlanning_ = true;
    lock.unlock();
    bool succeeded = true;
    try {
      device->plans.workBytes(layout, true);
    } catch (const std::exception&) {
      succeeded = false;
    }
    lock.lock();
    if (!succeeded) failed_.push_back(layout);
    isPlanning_ = false;
  }
}

}  // namespace fscope
