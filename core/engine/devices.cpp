#include "core/engine/devices.h"

#include <algorithm>

#include "core/backend/cpu_backend.h"
#include "core/data/text.h"

namespace fscope {
namespace {

void checkDeviceName(const std::string& name) {
  const bool isNumbered = name.starts_with("cuda:") && parseInteger(name.substr(5)).value_or(-1) >= 0;
  if (name != "auto" && name != "cpu" && name != "cuda" && !isNumbered)
    fail<UsageError>("'{}' is no device; choose auto, cpu, cuda or cuda:N", name);
}

[[noreturn]] void refuseGpu(const std::string& name, const std::string& reason) {
  fail("the device {} cannot be used: {}; try --device cpu", name, reason);
}

/// The driver would start under such a cap, and then leave no room for the job.
std::string whyTooTightForGpu() {
  constexpr Index least = 1'000'000'000;
  const Index cap = reservationCap().value_or(least);
  return cap >= least ? ""
                      : fmt::format("the process is capped at {} (ulimit), and a GPU's driver needs {}",
                                    formatBytes(cap), formatBytes(least));
}

}  // namespace

Devices::Devices(EngineOptions options)
    : options_(std::move(options)), cpu_(std::make_shared<Device>(std::make_unique<CpuBackend>())) {
  checkDeviceName(options_.device);
  loss_ = whyTooTightForGpu();
  lossIsFinal_ = !loss_.empty();
  if (!options_.gpus) options_.gpus = cudaProvider();
  if (options_.interactive || isNamed()) startGpu();
}

void Devices::select(const std::string& device, Index memoryLimit) {
  checkDeviceName(device);
  std::shared_ptr<GpuStarter> next = device == "cpu" ? nullptr : starter();
  if (device.starts_with("cuda")) {
    if (lossIsFinal_) refuseGpu(device, loss_);
    const auto current = next ? next->waitForDevice({}) : nullptr;
    if (!current || (device != "cuda" && device != current->backend->info().id))
      next = std::make_shared<GpuStarter>(options_.gpus, device);
    if (!next->waitForDevice({})) refuseGpu(device, next->failure());
  }
  {
    const std::scoped_lock lock(mutex_);
    options_.device = device;
    options_.memoryLimit = memoryLimit;
    starter_.swap(next);
    if (!lossIsFinal_) loss_.clear();
  }
  if (options_.interactive) startGpu();
}

DeviceList Devices::list() const {
  DeviceList list{{cpu_->backend->info()}, lossIsFinal_ ? loss_ : ""};
  list.devices.front().memory = hostMemory();
  try {
    if (!lossIsFinal_) std::ranges::copy(options_.gpus->list(), std::back_inserter(list.devices));
  } catch (const Error& error) {
    list.whyNoGpu = error.what();
  }
  return list;
}

std::shared_ptr<GpuStarter> Devices::starter() const {
  const std::scoped_lock lock(mutex_);
  return starter_;
}

std::shared_ptr<Device> Devices::gpu() const {
  const auto current = starter();
  return current ? current->device() : nullptr;
}

GpuStarter* Devices::startGpu() {
  const std::scoped_lock lock(mutex_);
  if (!starter_ && options_.device != "cpu" && loss_.empty())
    starter_ = std::make_shared<GpuStarter>(options_.gpus, options_.device);
  return starter_.get();
}

std::shared_ptr<Device> Devices::waitForGpu(const Progress& progress) {
  GpuStarter* gpus = startGpu();
  auto device = gpus != nullptr ? gpus->waitForDevice(progress) : nullptr;
  if (!device && isNamed() && (gpus != nullptr || !options_.interactive))
    refuseGpu(options_.device, gpus != nullptr ? gpus->failure() : loss_);
  if (gpus != nullptr && !gpus->detour().empty() && !std::exchange(hasToldOfDetour_, true))
    addNotice(
        fmt::format("{} is used, since {}", device ? device->backend->info().id : "the CPU", gpus->detour()));
  return device;
}

void Devices::loseGpu(const GpuFailure& error) {
  const bool isFinal = dynamic_cast<const DeviceLost*>(&error) != nullptr;
  const bool mustStay = isNamed() && !options_.interactive;
  if (mustStay && !isFinal) throw error;
  std::shared_ptr<GpuStarter> lost;
  const std::scoped_lock lock(mutex_);
  lost.swap(starter_);
  loss_ = error.what();
  lossIsFinal_ = isFinal;
  if (mustStay) throw DeviceLost(loss_);
  addNotice(loss_ + "; the CPU does the work instead" +
            (!options_.interactive ? ""
             : isFinal             ? ", until FourierScope is started again. Your files and steps are kept"
                                   : ". Choose the GPU under Memory to try it again"));
}

MemoryReport Devices::memory() const {
  MemoryReport report;
  std::unique_lock lock(mutex_);
  const auto gpus = starter_;
  report.limitBytes = options_.memoryLimit;
  report.gpuLost = !loss_.empty();
  report.whyNoGpu = report.gpuLost             ? loss_
                    : options_.device == "cpu" ? "the CPU was chosen"
                                               : "the CPU is done sooner than a GPU would start";
  lock.unlock();

  const auto open = gpus ? gpus->device() : nullptr;
  if (gpus) report.whyNoGpu = open ? "" : gpus->failure().empty() ? "the GPU is starting" : gpus->failure();
  const Device& device = open ? *open : *cpu_;
  report.device = device.backend->info();
  report.ours = device.budget.use();
  device.plans.describe(report);
  try {
    const DeviceStatus status = device.backend->status();
    report.device.memory = status.memory;
    report.driverBytes = status.driverBytes;
  } catch (const Error& error) {
    report.whyNoGpu = error.what();
  }
  const MemoryLevel& level = report.device.memory;
  report.otherBytes =
      std::max<Index>(0, level.totalBytes - level.freeBytes - report.ours.current - report.driverBytes);
  return report;
}

}  // namespace fscope
