#pragma once

#include "core/backend/backend.h"
#include "core/data/thread_pool.h"

namespace fscope {

/// FFTW, threads, and SIMD chosen at run time. Every call has finished when it returns.
class CpuBackend : public Backend {
 public:
  CpuBackend();

  const DeviceInfo& info() const override { return info_; }
  DeviceStatus status() const override { return {hostMemory()}; }
  Index allocatableBytes() const override { return hostMemory().freeBytes; }
  bool isHost() const override { return true; }
  void* allocate(Index bytes) override;
  void release(void* memory) noexcept override;
  void upload(void* device, const void* host, const CopyShape& shape) override;
  void download(void* host, const void* device, const CopyShape& shape) override;
  void run(const KernelCall& call, const Progress& progress) override;
  std::unique_ptr<FftPlan> makePlan(const FftLayout& layout) override;
  void finish() override {}

 private:
  ThreadPool pool_;
  DeviceInfo info_;
};

}  // namespace fscope
