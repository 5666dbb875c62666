#include "core/engine/dispatcher.h"

#include <algorithm>
#include <chrono>

#include "core/data/host_room.h"
#include "core/data/text.h"
#include "core/schedule/workbench.h"

namespace fscope {
namespace {

constexpr Index noCeiling = std::numeric_limits<Index>::max();

}  // namespace

Dispatcher::Dispatcher(EngineOptions options) : devices_(std::move(options)) { forgetRuns(); }

void Dispatcher::forgetRuns() {
  lastRun_ = allRuns_ = {devices_.cpu()->backend->info()};
  devices_.cpu()->budget.forgetPeak();
  if (const auto gpu = devices_.gpu()) gpu->budget.forgetPeak();
}

Capacity Dispatcher::capacityOf(const DeviceChoice& choice, const Needs& needs, bool forRun) const {
  Device& device = *choice.device;
  const Index limit = devices_.options().memoryLimit;
  const MemoryUse onHost = devices_.cpu()->budget.use();
  const Index hostBytes =
      hostMemory().freeBytes + onHost.current - onHost.of(Purpose::Data) + needs.loadedBytes;
  const Index free = choice.device == devices_.cpu()
                         ? hostBytes
                         : device.backend->allocatableBytes() + device.budget.use().current;
  const bool isLimited = choice.isLimited && limit > 0 && limit < free;
  return {.device = device.backend->info().id,
          .name = device.backend->info().name,
          .budgetBytes = isLimited ? limit : free,
          .isLimited = isLimited,
          .hostBytes = hostBytes,
          .diskBytes = freeScratchBytes() + onHost.onDisk,
          .workBytes = [&device,
                        forRun](const FftLayout& layout) { return device.plans.workBytes(layout, forRun); },
          .isThorough = !forRun};
}

Schedule Dispatcher::scheduleFor(const DeviceChoice& choice, const Needs& needs, Index ceiling) {
  // Asking what is free costs more than a frame's work, so a schedule holds until it fails.
  for (const KnownSchedule& known : known_) {
    if (known.device == choice.device.get() && known.isLimited == choice.isLimited &&
        known.schedule.needs == needs)
      return known.schedule;
  }
  Capacity capacity = capacityOf(choice, needs, true);
  capacity.isLimited = capacity.isLimited && capacity.budgetBytes <= ceiling;
  capacity.budgetBytes = std::min(capacity.budgetBytes, ceiling);
  Schedule schedule = makeSchedule(needs, capacity);
  if (schedule.canRun()) known_.push_front({choice.device.get(), choice.isLimited, schedule});
  if (known_.size() > 16) known_.pop_back();
  return schedule;
}

Schedule Dispatcher::predict(const Demand& demand, const RunPolicy& policy) {
  const EngineOptions& options = devices_.options();
  const Needs needs = demand.needs();
  try {
    const bool hurries = policy.isForecast && options.interactive && isSmallJob(needs);
    const auto gpu = options.device == "cpu"          ? nullptr
                     : hurries && !devices_.isNamed() ? devices_.gpu()
                                                      : devices_.waitForGpu({});
    Capacity capacity = capacityOf({gpu ? gpu : devices_.cpu()}, needs, false);
    const auto isKnown = [&](const FftLayout& layout) { return gpu->plans.knows(layout); };
    if (gpu && hurries && !std::ranges::all_of(wholeLayouts(needs), isKnown)) capacity.workBytes = nullptr;
    if (policy.describedGpuBytes > 0) {
      capacity = {.device = "described",
                  .name = "a card of " + formatBytes(policy.describedGpuBytes),
                  .budgetBytes = std::min(policy.describedGpuBytes,
                                          options.memoryLimit > 0 ? options.memoryLimit : noCeiling),
                  .hostBytes = noCeiling,
                  .diskBytes = noCeiling,
                  .workBytes = gpu ? capacity.workBytes : nullptr,
                  .isThorough = true};
    }
    if (capacity.workBytes) {
      // For a size that is far too large, cuFFT may find no room for its tables.
      capacity.workBytes = [ask = capacity.workBytes](const FftLayout& layout) -> std::optional<Index> {
        try {
          return ask(layout);
        } catch (const OutOfMemory&) {
          return std::nullopt;
        }
      };
    }
    capacity.allowsSlabs = !policy.inOnePiece;
    return makeSchedule(needs, capacity);
  } catch (const GpuFailure& error) {
    loseGpu(error);
    return predict(demand, policy);
  }
}

Schedule Dispatcher::run(const Demand& demand, const RunPolicy& policy, const Progress& progress,
                         const std::function<void(Workbench&)>& work) {
  constexpr int mostAttempts = 6;
  const Needs needs = demand.needs();
  const std::shared_ptr<Device>& cpu = devices_.cpu();
  DeviceChoice choice = chooseDevice(devices_, demand, needs, policy, progress);
  const auto start = std::chrono::steady_clock::now();
  Index ceiling = noCeiling;
  const auto moveToCpu = [&] {
    choice = {cpu};
    ceiling = noCeiling;
  };
  for (int attempt = 1;; ++attempt) {
    Device& device = *choice.device;
    const bool isCpu = choice.device == cpu;
    Index peak = needs.totalBytes;
    try {
      Schedule schedule = scheduleFor(choice, needs, ceiling);
      if (!schedule.canRun() && !isCpu && !devices_.isNamed()) {
        moveToCpu();
        continue;
      }
      if (!schedule.canRun()) {
        attempt = mostAttempts;
        throw OutOfMemory(schedule.whyNot);
      }
      peak = schedule.peakBytes;
      cpu->budget.setLimit(0);
      // A GPU refuses what it lacks, but the host promises memory and kills the process later.
      device.budget.setLimit(isCpu ? schedule.budgetBytes : devices_.options().memoryLimit);
      Workbench bench(*cpu, device, demand, schedule, progress);
      work(bench);
      bench.finish();
      record(choice, schedule, policy,
             std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
      return schedule;
    } catch (const OutOfMemory& error) {
      const bool givesUp = attempt >= (isCpu ? 2 : mostAttempts);
      if (givesUp && (isCpu || devices_.isNamed())) throw;
      forgetAll();
      if (givesUp) {
        devices_.addNotice(std::string(error.what()) + "; the CPU does the work instead");
        moveToCpu();
      } else if (attempt > 1) {
        // What is reported as free cannot be had, so ask for less.
        device.plans.clear();
        ceiling = std::min(ceiling, peak) / 2;
      }
    } catch (const GpuFailure& error) {
      loseGpu(error);
      moveToCpu();
    }
  }
}

void Dispatcher::record(const DeviceChoice& choice, const Schedule& schedule, const RunPolicy& policy,
                        double seconds) {
  const Device& device = *choice.device;
  lastRun_ = {device.backend->info(),
              schedule.slabs,
              schedule.peakBytes,
              std::max(device.budget.use().peak, device.budget.use().current),
              seconds,
              choice.standsIn,
              schedule.diskBytes};
  allRuns_ = {lastRun_.device,
              std::max(allRuns_.slabs, lastRun_.slabs),
              std::max(allRuns_.predictedPeakBytes, lastRun_.predictedPeakBytes),
              std::max(allRuns_.recordedPeakBytes, lastRun_.recordedPeakBytes),
              allRuns_.seconds + seconds,
              false,
              std::max(allRuns_.diskBytes, schedule.diskBytes)};
  standIns_ += choice.standsIn ? 1 : 0;
  const bool isCpu = choice.device == devices_.cpu();
  holdsStandIns_ = holdsStandIns_ || choice.standsIn || (isCpu && policy.provisional);
  if (!isCpu && schedule.fits && !policy.staysWithSource && std::exchange(holdsStandIns_, false))
    devices_.cpu()->residents.clear();
}

void Dispatcher::loseGpu(const GpuFailure& error) {
  known_.clear();
  devices_.loseGpu(error);
}

void Dispatcher::changeResidents(const std::function<void(Residents&)>& change) {
  known_.clear();
  change(devices_.cpu()->residents);
  if (const auto gpu = devices_.gpu()) change(gpu->residents);
}

void Dispatcher::retireAllBut(std::string_view name) {
  devices_.cpu()->residents.retireAllBut(name);
  if (const auto gpu = devices_.gpu()) gpu->residents.retireAllBut(name);
}

void Dispatcher::forgetAll() { changeResidents(&Residents::clear); }

}  // namespace fscope
