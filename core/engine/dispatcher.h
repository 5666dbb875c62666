#pragma once

#include <atomic>

#include "core/engine/engine.h"
#include "core/engine/gpu_starter.h"
#include "core/engine/schedule.h"

namespace fscope {

/// Chooses the device for each demand, schedules it there, and recovers when memory or the GPU gives out.
/// Its members are those of Engine.
class Dispatcher {
 public:
  explicit Dispatcher(EngineOptions options);

  bool isInteractive() const { return options_.interactive; }
  void setDevice(const std::string& device, Index memoryLimit);
  DeviceList devices();
  void anticipate(const Demand& demand);
  Schedule predict(const Demand& demand, Index describedGpuBytes);
  void run(const Demand& demand, const Progress& progress, const std::function<void(Workbench&)>& work);

  /// For work that reads only the source: on the GPU if that holds it, and else where the samples are.
  void runBesideSource(const Array& data, const Demand& demand, const Progress& progress,
                       const std::function<void(Workbench&)>& work);

  void forget(const Array& data);
  void forgetAll();
  const RunReport& lastRun() const { return lastRun_; }
  Index standIns() const { return standIns_; }
  MemoryReport memory() const;
  bool isWarmingUp() const;

 private:
  struct Choice {
    std::shared_ptr<Device> device;
    bool isLimited = true;  ///< The user's limit is for the chosen device, not for a CPU that helps out.
    bool standsIn = false;
  };
  struct KnownSchedule {
    Demand demand;
    const Device* device;
    bool isLimited;
    Schedule schedule;
  };

  bool isNamed() const { return options_.device.starts_with("cuda"); }
  std::shared_ptr<GpuStarter> starter() const;
  std::shared_ptr<Device> openGpu() const;
  GpuStarter* startGpu();
  std::shared_ptr<Device> waitForGpu(const Progress& progress);
  /// The CPU would be done before a GPU had its plan.
  bool isSmall(const Demand& demand) const;
  bool gpuIsSooner(const Demand& demand);
  Choice choose(const Demand& demand, const Progress& progress);
  Choice chooseForWindow(const Demand& demand, const Progress& progress);
  Capacity capacityOf(const Choice& choice, const Demand& demand, bool forRun) const;
  Schedule scheduleFor(const Choice& choice, const Demand& demand, Index ceiling);
  void runOn(Choice choice, const Demand& demand, const Progress& progress,
             const std::function<void(Workbench&)>& work);
  void loseGpu(const DeviceLost& error);

  mutable std::mutex mutex_;  ///< For what memory() reads: the options, the starter and the loss.
  EngineOptions options_;
  std::shared_ptr<Device> cpu_;
  std::shared_ptr<GpuStarter> starter_;
  std::string loss_;
  std::deque<KnownSchedule> known_;
  RunReport lastRun_;
  Index standIns_ = 0;
  bool holdsStandIns_ = false;  ///< The host has spectra that are of no use once the GPU has taken over.
};

}  // namespace fscope
