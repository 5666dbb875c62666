#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "core/device/device.h"

namespace fscope {

/// The GPUs that "auto", "cuda" or "cuda:N" may stand for, the best first. Throws if there is none.
std::vector<DeviceInfo> candidateGpus(const std::vector<DeviceInfo>& gpus, const std::string& wanted);

/// Opens the best GPU that can be used, and makes plans on a thread of its own, since each takes tenths of a
/// second. All members are thread-safe.
class GpuStarter {
 public:
  GpuStarter(std::shared_ptr<GpuProvider> provider, std::string wanted);

  /// Null while it starts, and if it failed to.
  std::shared_ptr<Device> device() const;

  /// Null if it failed to start.
  std::shared_ptr<Device> waitForDevice(const Progress& progress);

  /// Empty unless it failed to start.
  std::string failure() const;

  /// Why GPUs that are there were passed over, or nothing.
  std::string detour() const;

  /// Replaces the plans that are still waiting to be made.
  void plan(const std::vector<FftLayout>& layouts);

  /// Planning this in the background went wrong. Whoever plans it again will hear why.
  bool failedToPlan(const FftLayout& layout) const;

  bool isBusy() const;

 private:
  void serve(const std::stop_token& closing);

  std::shared_ptr<GpuProvider> provider_;
  std::string wanted_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  bool isStarting_ = true;
  bool isPlanning_ = false;
  std::shared_ptr<Device> device_;
  std::string failure_;
  std::string detour_;
  std::deque<FftLayout> pending_;
  std::vector<FftLayout> failed_;
  std::jthread thread_;
};

}  // namespace fscope
