#include "tests/support/fake_gpu.h"

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "core/backend/cpu_backend.h"

namespace fscope::testing {
namespace {

void requireAlive(const FakeGpu& gpu) {
  if (gpu.lost)
    fail<DeviceLost>("the GPU could not finish its work: an illegal memory access was encountered");
}

Index freeBytesOf(const FakeGpu& gpu) {
  return std::max<Index>(0, gpu.capacity - gpu.takenByOthers - gpu.liveBytes);
}

class FakeBackend final : public Backend {
 public:
  FakeBackend(std::shared_ptr<FakeGpu> gpu, DeviceInfo info) : gpu_(std::move(gpu)), info_(std::move(info)) {}

  const DeviceInfo& info() const override { return info_; }
  DeviceStatus status() const override { return {{freeBytesOf(*gpu_), gpu_->capacity}}; }
  Index allocatableBytes() const override { return freeBytesOf(*gpu_); }
  bool isHost() const override { return false; }

  void* allocate(Index bytes) override {
    requireAlive(*gpu_);
    const Index number = ++gpu_->allocations;
    if (number == gpu_->seizeAtAllocation) gpu_->takenByOthers += gpu_->seizeBytes;
    if (number == gpu_->failAllocation || bytes > freeBytesOf(*gpu_))
      fail<OutOfMemory>("the GPU could not allocate a buffer: out of memory");
    void* memory = allocateHost(bytes);
    // NaN in either precision, so that reading what was never written shows.
    std::memset(memory, 0xff, bytes);
    const std::scoped_lock lock(mutex_);
    blocks_[static_cast<const std::byte*>(memory)] = bytes;
    gpu_->liveBytes += bytes;
    gpu_->peakBytes = std::max<Index>(gpu_->peakBytes, gpu_->liveBytes);
    return memory;
  }

  void release(void* memory) noexcept override {
    const std::scoped_lock lock(mutex_);
    gpu_->liveBytes -= blocks_.extract(static_cast<const std::byte*>(memory)).mapped();
    std::free(memory);
  }

  void upload(void* device, const void* host, const CopyShape& shape) override {
    requireOwn(device, shape.deviceBytes());
    cpu_.upload(device, host, shape);
  }

  void download(void* host, const void* device, const CopyShape& shape) override {
    requireOwn(device, shape.deviceBytes());
    cpu_.download(host, device, shape);
  }

  std::shared_ptr<void> pin(void* host, Index) override {
    ++gpu_->pins;
    ++gpu_->livePins;
    return {host, [gpu = gpu_](void*) { --gpu->livePins; }};
  }

  void run(const KernelCall& call, const Progress& progress) override {
    requireAlive(*gpu_);
    cpu_.run(call, progress);
  }

  std::unique_ptr<FftPlan> makePlan(const FftLayout& layout) override {
    requireAlive(*gpu_);
    if (layout.lengths.size() > 3) throw std::logic_error("a plan has more than three axes");
    if (++gpu_->plansMade == gpu_->failPlan)
      fail<OutOfMemory>("the GPU could not plan {}: out of memory", layout.describe());
    if (gpu_->cannotPlan) fail<GpuFailure>("the GPU could not plan {}: internal error", layout.describe());
    return std::make_unique<Plan>(*this, layout);
  }

  void finish() override { requireAlive(*gpu_); }

 private:
  class Plan final : public FftPlan {
   public:
    Plan(FakeBackend& backend, const FftLayout& layout)
        : backend_(backend),
          bytes_(layout.bytes()),
          workBytes_(bytes_ / 2),
          plan_(backend.cpu_.makePlan(layout)) {
      ++backend_.gpu_->livePlans;
    }
    ~Plan() override { --backend_.gpu_->livePlans; }

    Index workBytes() const override { return workBytes_; }

    void execute(const FftCall& call) override {
      backend_.requireOwn(call.data, bytes_);
      if (call.source != nullptr) backend_.requireOwn(call.source, 1);
      if (workBytes_ > 0) {
        backend_.requireOwn(call.work, workBytes_);
        std::memset(call.work, 0xff, workBytes_);
      }
      ++backend_.gpu_->transforms;
      const std::unique_ptr<void, decltype(&std::free)> lines(allocateHost(plan_->workBytes()), std::free);
      plan_->execute({call.data, lines.get(), call.direction, call.source});
    }

   private:
    FakeBackend& backend_;
    Index bytes_;
    Index workBytes_;
    std::unique_ptr<FftPlan> plan_;
  };

  void requireOwn(const void* memory, Index bytes) {
    requireAlive(*gpu_);
    const auto* first = static_cast<const std::byte*>(memory);
    const std::scoped_lock lock(mutex_);
    const auto after = blocks_.upper_bound(first);
    if (after == blocks_.begin() || first + bytes > std::prev(after)->first + std::prev(after)->second)
      throw std::logic_error("an address lies outside the GPU's memory");
  }

  std::shared_ptr<FakeGpu> gpu_;
  DeviceInfo info_;
  CpuBackend cpu_;
  std::mutex mutex_;
  std::map<const std::byte*, Index> blocks_;
};

class FakeProvider final : public GpuProvider {
 public:
  explicit FakeProvider(std::vector<std::shared_ptr<FakeGpu>> gpus) : gpus_(std::move(gpus)) {}

  std::vector<DeviceInfo> list() override {
    std::vector<DeviceInfo> devices(gpus_.size());
    for (std::size_t index = 0; index < gpus_.size(); ++index)
      devices[index] = {
          fmt::format("cuda:{}", index), "Fake GPU", {freeBytesOf(*gpus_[index]), gpus_[index]->capacity}, 1};
    return devices;
  }

  std::unique_ptr<Backend> open(const DeviceInfo& device) override {
    const auto& gpu = gpus_[(device.id.back() - '0') % gpus_.size()];
    requireAlive(*gpu);
    return std::make_unique<FakeBackend>(gpu, device);
  }

 private:
  std::vector<std::shared_ptr<FakeGpu>> gpus_;
};

}  // namespace

std::shared_ptr<FakeGpu> FakeGpu::make(Index capacity) {
  auto gpu = std::make_shared<FakeGpu>();
  gpu->capacity = capacity;
  return gpu;
}

EngineOptions FakeGpu::options(const std::string& device) {
  return optionsWith({shared_from_this()}, device);
}

EngineOptions FakeGpu::optionsWith(const std::vector<std::shared_ptr<FakeGpu>>& gpus,
                                   const std::string& device) {
  return {.device = device, .gpus = std::make_shared<FakeProvider>(gpus)};
}

}  // namespace fscope::testing
