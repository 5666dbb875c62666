#include "core/engine/dispatcher.h"

#include <algorithm>
#include <chrono>

#include "core/backend/cpu_backend.h"
#include "core/data/text.h"
#include "core/engine/time_estimate.h"
#include "core/engine/workbench.h"

namespace fscope {
namespace {

constexpr Index noCeiling = std::numeric_limits<Index>::max();

void checkDeviceName(const std::string& name) {
  const bool isNumbered = name.starts_with("cuda:") && parseInteger(name.substr(5)).value_or(-1) >= 0;
  if (name != "auto" && name != "cpu" && name != "cuda" && !isNumbered)
    fail<UsageError>("'{}' is no device; choose auto, cpu, cuda or cuda:N", name);
}

[[noreturn]] void refuseGpu(const std::string& name, const std::string& reason) {
  fail("the device {} cannot be used: {}; try --device cpu", name, reason);
}

}  // namespace

Dispatcher::Dispatcher(EngineOptions options)
    : options_(std::move(options)),
      cpu_(std::make_shared<Device>(std::make_unique<CpuBackend>(options_.threads))) {
  checkDeviceName(options_.device);
  if (!options_.gpus) options_.gpus = cudaProvider();
  if (options_.threads == 0) options_.threads = availableThreads();
  lastRun_.device = cpu_->backend->info();
  if (options_.interactive || isNamed()) startGpu();
}

void Dispatcher::setDevice(const std::string& device, Index memoryLimit) {
  checkDeviceName(device);
  std::shared_ptr<GpuStarter> next = device == "cpu" ? nullptr : starter();
  if (device.starts_with("cuda")) {
    if (!loss_.empty()) refuseGpu(device, loss_);
    const auto current = next ? next->waitForDevice({}) : nullptr;
    if (!current || pickGpu(options_.gpus->list(), device).id != current->backend->info().id)
      next = std::make_shared<GpuStarter>(options_.gpus, device);
    if (!next->waitForDevice({})) refuseGpu(device, next->failure());
  }
  forgetAll();
  {
    const std::scoped_lock lock(mutex_);
    options_.device = device;
    options_.memoryLimit = memoryLimit;
    starter_.swap(next);
  }
  if (options_.interactive) startGpu();
}

DeviceList Dispatcher::devices() {
  DeviceList list{{cpu_->backend->info()}, loss_};
  list.devices.front().memory = hostMemory();
  try {
    if (loss_.empty()) std::ranges::copy(options_.gpus->list(), std::back_inserter(list.devices));
  } catch (const Error& error) {
    list.whyNoGpu = error.what();
  }
  return list;
}

std::shared_ptr<GpuStarter> Dispatcher::starter() const {
  const std::scoped_lock lock(mutex_);
  return starter_;
}

std::shared_ptr<Device> Dispatcher::openGpu() const {
  const auto current = starter();
  return current ? current->device() : nullptr;
}

GpuStarter* Dispatcher::startGpu() {
  const std::scoped_lock lock(mutex_);
  if (!starter_ && options_.device != "cpu" && loss_.empty())
    starter_ = std::make_shared<GpuStarter>(options_.gpus, options_.device);
  return starter_.get();
}

std::shared_ptr<Device> Dispatcher::waitForGpu(const Progress& progress) {
  GpuStarter* gpus = startGpu();
  auto gpu = gpus != nullptr ? gpus->waitForDevice(progress) : nullptr;
  if (!gpu && isNamed() && (gpus != nullptr || !options_.interactive))
    refuseGpu(options_.device, gpus != nullptr ? gpus->failure() : loss_);
  return gpu;
}

bool Dispatcher::isSmall(const Demand& demand) const {
  return cpuSeconds(demand.transform, options_.threads) < gpuPlanSeconds;
}

bool Dispatcher::gpuIsSooner(const Demand& demand) {
  const double saved = cpuSeconds(demand.transform, options_.threads) - transferSeconds(demand.transform);
  return saved * static_cast<double>(options_.expectedJobs) >
             (starter() ? gpuPlanSeconds : gpuStartSeconds) ||
         (options_.memoryLimit > 0 && !scheduleFor({cpu_}, demand, noCeiling).canRun());
}

void Dispatcher::anticipate(const Demand& demand) {
  if (options_.device == "cpu" || !(options_.interactive || isNamed() || gpuIsSooner(demand))) return;
  const Needs needs(demand);
  const bool mayFit = options_.memoryLimit == 0 || needs.totalBytes <= options_.memoryLimit;
  if (GpuStarter* gpus = startGpu(); gpus != nullptr && mayFit) gpus->plan(wholeLayouts(needs));
}

Dispatcher::Choice Dispatcher::choose(const Demand& demand, const Progress& progress) {
  if (options_.device == "cpu") return {cpu_};
  if (options_.interactive && !demand.needsChosenDevice) return chooseForWindow(demand, progress);
  const auto gpu =
      isNamed() || demand.needsChosenDevice || gpuIsSooner(demand) ? waitForGpu(progress) : nullptr;
  return {gpu ? gpu : cpu_};
}

Dispatcher::Choice Dispatcher::chooseForWindow(const Demand& demand, const Progress& progress) {
  GpuStarter* gpus = startGpu();
  if (gpus == nullptr) return {cpu_};

  const bool waits = isNamed() || gpus->device() || !gpus->failure().empty() || !isSmall(demand);
  const auto gpu = waits ? waitForGpu(progress) : nullptr;
  if (waits && !gpu) return {cpu_};

  const Needs needs(demand);
  const std::vector<FftLayout> layouts = wholeLayouts(needs);
  const bool isPlanned = gpu && std::ranges::all_of(layouts, [&](const FftLayout& layout) {
                           return demand.provisional ? gpu->plans.holds(layout)
                                                     : gpu->plans.knows(layout) || gpus->failedToPlan(layout);
                         });
  if (isPlanned) return {gpu};
  if (demand.provisional) return {cpu_, false};
  if (gpu && (!isSmall(demand) || (options_.memoryLimit > 0 && needs.totalBytes > options_.memoryLimit)))
    return {gpu};
  gpus->plan(layouts);
  return {cpu_, false, true};
}

Capacity Dispatcher::capacityOf(const Choice& choice, const Demand& demand, bool forRun) const {
  Device& device = *choice.device;
  const MemoryUse onHost = cpu_->budget.use();
  const Index hostBytes = hostMemory().freeBytes + onHost.current - onHost.of(Purpose::Data) +
                          (demand.isLoaded ? Needs(demand).inputBytes : 0);
  const Index free =
      choice.device == cpu_ ? hostBytes : device.backend->allocatableBytes() + device.budget.use().current;
  const bool isLimited = choice.isLimited && options_.memoryLimit > 0 && options_.memoryLimit < free;
  return {.device = device.backend->info().id,
          .name = device.backend->info().name,
          .budgetBytes = isLimited ? options_.memoryLimit : free,
          .isLimited = isLimited,
          .hostBytes = hostBytes,
          .workBytes = [&device,
                        forRun](const FftLayout& layout) { return device.plans.workBytes(layout, forRun); },
          .isThorough = !forRun};
}

Schedule Dispatcher::scheduleFor(const Choice& choice, const Demand& demand, Index ceiling) {
  // Asking what is free costs more than a frame's work, so a schedule holds until it fails.
  for (const KnownSchedule& known : known_) {
    if (known.device == choice.device.get() && known.isLimited == choice.isLimited && known.demand == demand)
      return known.schedule;
  }
  Capacity capacity = capacityOf(choice, demand, true);
  capacity.isLimited = capacity.isLimited && capacity.budgetBytes <= ceiling;
  capacity.budgetBytes = std::min(capacity.budgetBytes, ceiling);
  Schedule schedule = makeSchedule(demand, capacity);
  if (schedule.canRun()) known_.push_front({demand, choice.device.get(), choice.isLimited, schedule});
  if (known_.size() > 16) known_.pop_back();
  return schedule;
}

Schedule Dispatcher::predict(const Demand& demand, Index describedGpuBytes) {
  try {
    const bool hurries = demand.isForecast && options_.interactive && isSmall(demand);
    const auto gpu = options_.device == "cpu" ? nullptr : hurries && !isNamed() ? openGpu() : waitForGpu({});
    Capacity capacity = capacityOf({gpu ? gpu : cpu_}, demand, false);
    const auto isKnown = [&](const FftLayout& layout) { return gpu->plans.knows(layout); };
    if (gpu && hurries && !std::ranges::all_of(wholeLayouts(Needs(demand)), isKnown))
      capacity.workBytes = nullptr;
    if (describedGpuBytes > 0) {
      const Index limit = options_.memoryLimit > 0 ? options_.memoryLimit : noCeiling;
      capacity = {.device = "described",
                  .name = "a card of " + formatBytes(describedGpuBytes),
                  .budgetBytes = std::min(describedGpuBytes, limit),
                  .hostBytes = noCeiling,
                  .workBytes = gpu ? capacity.workBytes : nullptr,
                  .isThorough = true};
    }
    if (capacity.workBytes) {
      // cuFFT allocates tables for some sizes, and may find no room for those of one far too large.
      capacity.workBytes = [ask = capacity.workBytes](const FftLayout& layout) -> std::optional<Index> {
        try {
          return ask(layout);
        } catch (const OutOfMemory&) {
          return std::nullopt;
        }
      };
    }
    return makeSchedule(demand, capacity);
  } catch (const DeviceLost& error) {
    loseGpu(error);
    return predict(demand, describedGpuBytes);
  }
}

void Dispatcher::run(const Demand& demand, const Progress& progress,
                     const std::function<void(Workbench&)>& work) {
  runOn(choose(demand, progress), demand, progress, work);
}

void Dispatcher::runBesideSource(const Array& data, const Demand& demand, const Progress& progress,
                                 const std::function<void(Workbench&)>& work) {
  auto gpu = openGpu();
  const bool isOnGpu = gpu && gpu->residents.holdsSource(data);
  runOn({isOnGpu ? std::move(gpu) : cpu_, isOnGpu}, demand, progress, work);
}

void Dispatcher::runOn(Choice choice, const Demand& demand, const Progress& progress,
                       const std::function<void(Workbench&)>& work) {
  constexpr int mostAttempts = 6;
  const auto start = std::chrono::steady_clock::now();
  Index ceiling = noCeiling;
  for (int attempt = 1;; ++attempt) {
    Device& device = *choice.device;
    const bool isCpu = choice.device == cpu_;
    Index peak = 0;
    try {
      const Schedule schedule = scheduleFor(choice, demand, ceiling);
      if (!schedule.canRun() && !isCpu && !isNamed()) {
        choice = {cpu_};
        ceiling = noCeiling;
        continue;
      }
      if (!schedule.canRun()) {
        attempt = mostAttempts;
        throw OutOfMemory(schedule.whyNot);
      }
      peak = schedule.peakBytes;
      cpu_->budget.setLimit(0);
      // A GPU refuses what it lacks, but the host promises memory and kills the process later.
      device.budget.setLimit(isCpu ? schedule.budgetBytes : options_.memoryLimit);
      Workbench bench(*cpu_, device, schedule, progress);
      work(bench);
      bench.finish();
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      lastRun_ = {device.backend->info(),   schedule.slabs, schedule.peakBytes,
                  device.budget.use().peak, taken.count(),  choice.standsIn};
      standIns_ += choice.standsIn ? 1 : 0;
      holdsStandIns_ = holdsStandIns_ || choice.standsIn || (isCpu && demand.provisional);
      if (!isCpu && schedule.fits && demand.spectrum && std::exchange(holdsStandIns_, false))
        cpu_->residents.clear();
      return;
    } catch (const OutOfMemory&) {
      if (attempt >= (isCpu ? 2 : mostAttempts)) throw;
      forgetAll();
      if (attempt == 1) continue;
      // What is reported as free cannot be had, so ask for less.
      device.plans.clear();
      ceiling = std::min(ceiling, peak > 0 ? peak : Needs(demand).totalBytes) / 2;
    } catch (const DeviceLost& error) {
      loseGpu(error);
      choice = {cpu_};
      ceiling = noCeiling;
    }
  }
}

void Dispatcher::loseGpu(const DeviceLost& error) {
  known_.clear();
  std::shared_ptr<GpuStarter> lost;
  const std::scoped_lock lock(mutex_);
  lost.swap(starter_);
  loss_ = error.what();
  if (isNamed() && !options_.interactive) throw error;
}

void Dispatcher::forget(const Array& data) {
  known_.clear();
  cpu_->residents.forget(data);
  if (const auto gpu = openGpu()) gpu->residents.forget(data);
}

void Dispatcher::forgetAll() {
  known_.clear();
  cpu_->residents.clear();
  if (const auto gpu = openGpu()) gpu->residents.clear();
}

MemoryReport Dispatcher::memory() const {
  MemoryReport report;
  std::unique_lock lock(mutex_);
  const auto gpus = starter_;
  report.limitBytes = options_.memoryLimit;
  report.gpuLost = !loss_.empty();
  report.whyNoGpu = report.gpuLost             ? loss_
                    : options_.device == "cpu" ? "the CPU was chosen"
                                               : "the CPU is done sooner than a GPU would start";
  lock.unlock();

  const auto gpu = gpus ? gpus->device() : nullptr;
  if (gpus) report.whyNoGpu = gpu ? "" : gpus->failure().empty() ? "the GPU is starting" : gpus->failure();
  const Device& device = gpu ? *gpu : *cpu_;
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

bool Dispatcher::isWarmingUp() const {
  const auto gpus = starter();
  return gpus && gpus->isBusy();
}

}  // namespace fscope
