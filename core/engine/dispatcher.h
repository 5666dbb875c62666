#pragma once

#include <deque>

#include "core/engine/device_choice.h"

namespace fscope {

class Workbench;

/// Schedules each demand on the device that is chosen for it, and recovers when memory or the GPU gives out.
class Dispatcher {
 public:
  explicit Dispatcher(EngineOptions options);

  Devices& devices() { return devices_; }
  const Devices& devices() const { return devices_; }

  /// As in Lab.
  Schedule predict(const Demand& demand, const RunPolicy& policy);
  Schedule run(const Demand& demand, const RunPolicy& policy, const Progress& progress,
               const std::function<void(Workbench&)>& work);

  /// Calls `change` for the residents of each device.
  void changeResidents(const std::function<void(Residents&)>& change);
  void forgetAll();
  void retireAllBut(std::string_view name);

  void forgetRuns();
  const RunReport& lastRun() const { return lastRun_; }
  const RunReport& allRuns() const { return allRuns_; }
  Index standIns() const { return standIns_; }

 private:
  struct KnownSchedule {
    const Device* device;
    bool isLimited;
    Schedule schedule;
  };

  Capacity capacityOf(const DeviceChoice& choice, const Needs& needs, bool forRun) const;
  Schedule scheduleFor(const DeviceChoice& choice, const Needs& needs, Index ceiling);
  void record(const DeviceChoice& choice, const Schedule& schedule, const RunPolicy& policy, double seconds);
  void loseGpu(const GpuFailure& error);

  Devices devices_;
  std::deque<KnownSchedule> known_;
  RunReport lastRun_;
  RunReport allRuns_;
  Index standIns_ = 0;
  bool holdsStandIns_ = false;  ///< The host has spectra that are of no use once the GPU has taken over.
};

}  // namespace fscope
