#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/backend/device_info.h"

namespace fscope {

class GpuProvider;

struct EngineOptions {
  /// "auto", "cpu", "cuda" or "cuda:N". A device asked for by name never falls back to the CPU.
  std::string device = "auto";
  /// The most memory to use on the chosen device, or 0 for what is free.
  Index memoryLimit = 0;
  /// For the window. `auto` then always takes a usable GPU; the CPU stands in for small jobs while the GPU
  /// starts or plans a new size; and after a GPU error the work moves to the CPU, whichever device was asked
  /// for.
  bool interactive = false;
  /// How many jobs like the first will follow, over which `auto` spreads the cost of starting a GPU.
  Index expectedJobs = 1;
  /// Where GPUs come from. Null means the CUDA module.
  std::shared_ptr<GpuProvider> gpus;
};

struct DeviceList {
  std::vector<DeviceInfo> devices;  ///< The CPU, then the GPUs.
  std::string whyNoGpu;             ///< Empty if there is one.
};

/// Where work ran, and what it took.
struct RunReport {
  DeviceInfo device;
  Index slabs = 1;
  Index predictedPeakBytes = 0;  ///< Of one run alone, as if nothing else were resident.
  Index recordedPeakBytes = 0;   ///< By that device's budget, since Engine::beginCommand.
  double seconds = 0;
  /// The CPU stood in for a GPU that is getting ready. Ask again to move the job there.
  bool stoodIn = false;
  Index diskBytes = 0;  ///< Of scratch files.
};

}  // namespace fscope
