#include "core/cuda/cuda_backend.h"

#include <algorithm>
#include <map>

#include "core/cuda/cufft_plan.h"
#include "core/cuda/driver_monitor.h"
#include "core/cuda/launch.h"
#include "core/cuda/staged_copy.h"

namespace fscope {
namespace {

/// Adds what a plan holds on the card to the driver's share, for as long as the plan lives.
class CountedPlan final : public FftPlan {
 public:
  CountedPlan(std::unique_ptr<FftPlan> plan, Index bytes, std::atomic<Index>& share)
      : plan_(std::move(plan)), bytes_(bytes), share_(share) {
    share_ += bytes_;
  }
  ~CountedPlan() override { share_ -= bytes_; }

  Index workBytes() const override { return plan_->workBytes(); }
  void execute(const FftCall& call) override { plan_->execute(call); }

 private:
  std::unique_ptr<FftPlan> plan_;
  Index bytes_;
  std::atomic<Index>& share_;
};

class CudaBackend final : public Backend {
 public:
  CudaBackend(DeviceInfo info, int device)
      : info_(std::move(info)),
        device_(device),
        monitor_(device),
        uploads_(device, cudaMemcpyHostToDevice),
        downloads_(device, cudaMemcpyDeviceToHost) {
    const std::optional<Index> freeBefore = monitor_.freeBytes();
    select();
    stream_ = makeStream();
    loadCommonKernels();
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device),
          "describe itself");
    uploads_.prepare();
    downloads_.prepare();
    info_.memory = cudaMemoryLevel();
    if (freeBefore)
      driverBytes_ = std::max<Index>(0, *freeBefore - monitor_.freeBytes().value_or(*freeBefore));
  }

  ~CudaBackend() override { cudaSetDevice(device_); }

  const DeviceInfo& info() const override { return info_; }

  DeviceStatus status() const override { return {{freeBytes(), info_.memory.totalBytes}, driverBytes_}; }

  Index allocatableBytes() const override {
    select();
    return std::max<Index>(0, cudaMemoryLevel().freeBytes - roomForPlans);
  }

  bool isHost() const override { return false; }

  void* allocate(Index bytes) override {
    select();
    void* memory = nullptr;
    const std::scoped_lock lock(allocating_);
    check(cudaMalloc(&memory, bytes), "allocate a buffer");
    buffers_[memory] = bytes;
    return memory;
  }

  void release(void* memory) noexcept override {
    // A failure here means a lost context, which the next checked call reports.
    cudaSetDevice(device_);
    const std::scoped_lock lock(allocating_);
    cudaFree(memory);
    buffers_.erase(memory);
  }

  void upload(void* device, const void* host, const CopyShape& shape) override {
    select();
    if (isSmall(shape))
      return check(cudaMemcpyAsync(device, host, shape.rowBytes, cudaMemcpyHostToDevice, stream_.get()),
                   "copy data");
    finish();
    uploads_.run(static_cast<std::byte*>(const_cast<void*>(host)), static_cast<std::byte*>(device), shape);
  }

  void download(void* host, const void* device, const CopyShape& shape) override {
    select();
    if (isSmall(shape)) return downloads_.fetch(host, device, shape.rowBytes, stream_.get());
    finish();
    downloads_.run(static_cast<std::byte*>(host), static_cast<std::byte*>(const_cast<void*>(device)), shape);
  }

  std::shared_ptr<void> pin(void* host, Index bytes) override {
    if (cudaSetDevice(device_) != cudaSuccess ||
        cudaHostRegister(host, bytes, cudaHostRegisterPortable) != cudaSuccess) {
      cudaGetLastError();
      return nullptr;
    }
    return {host, [device = device_](void* memory) {
              cudaSetDevice(device);
              cudaHostUnregister(memory);
            }};
  }

  void run(const KernelCall& call, const Progress& progress) override {
    select();
    launch(call, stream_.get(), multiprocessors_, progress);
  }

  std::unique_ptr<FftPlan> makePlan(const FftLayout& layout) override {
    select();
    const Index before = unexplainedBytes();
    auto plan = makeCufftPlan(layout, device_, stream_.get());
    return std::make_unique<CountedPlan>(std::move(plan), std::max<Index>(0, unexplainedBytes() - before),
                                         driverBytes_);
  }

  void finish() override {
    select();
    check(cudaStreamSynchronize(stream_.get()), "finish its work");
  }

 private:
  /// Plans hold a few megabytes each beyond their work area, and kernels are loaded on first use.
  static constexpr Index roomForPlans = Index{128} << 20;

  static bool isSmall(const CopyShape& shape) {
    return shape.isOnePiece() && shape.rowBytes <= (Index{512} << 10);
  }

  /// The current device belongs to the calling thread.
  void select() const { check(cudaSetDevice(device_), "be selected"); }

  Index freeBytes() const {
    if (const auto free = monitor_.freeBytes()) return *free;
    select();
    return cudaMemoryLevel().freeBytes;
  }

  /// In use on the card, but not by our buffers, which another thread may allocate while a plan is made.
  Index unexplainedBytes() {
    const std::scoped_lock lock(allocating_);
    Index bytes = info_.memory.totalBytes - cudaMemoryLevel().freeBytes;
    for (const auto& buffer : buffers_) bytes -= buffer.second;
    return bytes;
  }

  DeviceInfo info_;
  int device_;
  int multiprocessors_ = 1;
  DriverMonitor monitor_;
  std::atomic<Index> driverBytes_ = 0;
  std::mutex allocating_;
  std::map<void*, Index> buffers_;
  Stream stream_;
  StagedCopy uploads_;
  StagedCopy downloads_;
};

}  // namespace

MemoryLevel cudaMemoryLevel() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "report its memory");
  return {static_cast<Index>(free), static_cast<Index>(total)};
}

std::unique_ptr<Backend> makeCudaBackend(const DeviceInfo& info, int device) {
  return std::make_unique<CudaBackend>(info, device);
}

}  // namespace fscope
