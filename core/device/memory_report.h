#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/backend/device_info.h"

namespace fscope {

enum class Purpose {
  Data,     ///< Sources, in their stored type.
  Spectra,  ///< Spectra, results and slabs.
  Work,     ///< The plans' shared work area.
  Tables,   ///< Windows, masks, sums and the buffer through which pictures and exports leave.
};
inline constexpr int purposeCount = 4;

struct MemoryUse {
  std::array<Index, purposeCount> byPurpose{};
  Index current = 0;
  Index peak = 0;
  Index onDisk = 0;       ///< In scratch files, and not among the rest.
  Index allocations = 0;  ///< How many were ever made.

  Index of(Purpose purpose) const { return byPurpose[static_cast<int>(purpose)]; }
};

struct PlanReport {
  std::string description;  ///< Such as "real 8192x8192, single".
  Index workBytes = 0;
  Index hits = 0;  ///< Runs after the first.
};

/// The GPU's memory where one is in use, else the host's.
struct MemoryReport {
  DeviceInfo device;
  MemoryUse ours;
  Index driverBytes = 0;          ///< What the driver holds for this process: its context and plans.
  Index otherBytes = 0;           ///< Other programs.
  Index limitBytes = 0;           ///< The user's limit, or 0.
  std::vector<PlanReport> plans;  ///< Most recently used first.
  Index plansMade = 0;
  /// Why the device is not a GPU, in plain words: none found, still starting, lost, or the user's choice.
  std::string whyNoGpu;
  bool gpuLost = false;
};

}  // namespace fscope
