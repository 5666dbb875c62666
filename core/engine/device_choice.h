#pragma once

#include "core/engine/devices.h"
#include "core/schedule/run_policy.h"
#include "core/schedule/schedule.h"

// Which device gets a demand, by rough times that are good to a factor of two or three.
namespace fscope {

struct DeviceChoice {
  std::shared_ptr<Device> device;
  bool isLimited = true;  ///< The user's limit is for the chosen device, not for a CPU that helps out.
  bool standsIn = false;
};

DeviceChoice chooseDevice(Devices& devices, const Demand& demand, const Needs& needs, const RunPolicy& policy,
                          const Progress& progress);

/// The CPU would be done before a GPU had its plan.
bool isSmallJob(const Needs& needs);

/// Whether `auto` on the command line would take the GPU.
bool isGpuSooner(const Devices& devices, const Needs& needs);

}  // namespace fscope
