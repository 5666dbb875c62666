#pragma once

#include "core/device/gpu_starter.h"
#include "core/engine/engine_options.h"

namespace fscope {

/// The CPU and the GPU that an engine has, and the user's choice between them.
class Devices {
 public:
  explicit Devices(EngineOptions options);

  const EngineOptions& options() const { return options_; }
  bool isNamed() const { return options_.device.starts_with("cuda"); }

  /// Throws, and changes nothing, if a named device cannot be used.
  void select(const std::string& device, Index memoryLimit);

  void expectJobs(Index count) { options_.expectedJobs = count; }

  DeviceList list() const;

  const std::shared_ptr<Device>& cpu() const { return cpu_; }

  /// Null unless it is ready.
  std::shared_ptr<Device> gpu() const;

  /// Null until startGpu() has started one.
  std::shared_ptr<GpuStarter> starter() const;

  /// Null if the CPU was chosen or the GPU is lost.
  GpuStarter* startGpu();

  /// Null if there is none. Throws instead if one was asked for by name.
  std::shared_ptr<Device> waitForGpu(const Progress& progress);

  /// Gives the GPU up. Throws the error on if the work must not move to the CPU.
  void loseGpu(const GpuFailure& error);

  /// What the user has not yet been told of GPUs that failed.
  std::vector<std::string> takeNotices() { return std::exchange(notices_, {}); }
  void addNotice(std::string notice) { notices_.push_back(std::move(notice)); }

  /// Safe on any thread.
  MemoryReport memory() const;

 private:
  mutable std::mutex mutex_;  ///< For what memory() reads: the options, the starter and the loss.
  EngineOptions options_;
  std::shared_ptr<Device> cpu_;
  std::shared_ptr<GpuStarter> starter_;
  std::string loss_;
  bool lossIsFinal_ = false;
  bool hasToldOfDetour_ = false;
  std::vector<std::string> notices_;
};

}  // namespace fscope
