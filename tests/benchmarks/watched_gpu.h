#pragma once

#include <cxxabi.h>

#include <map>
#include <mutex>

#include "core/backend/backend.h"
#include "core/data/array.h"
#include "tests/benchmarks/stopwatch.h"

namespace fscope::benchmarks {

/// What a GPU was asked to do, and how long that took.
struct GpuLog {
  struct Copy {
    const void* host;
    double seconds;
  };

  struct Entry {
    Index calls = 0;
    double seconds = 0;
  };

  /// Of the large copies to or from these samples.
  double secondsCopying(const Array& array) const {
    double total = 0;
    for (const Copy& copy : copies) {
      if (!array.empty() && copy.host >= array.data() && copy.host < array.data() + array.bytes())
        total += copy.seconds;
    }
    return total;
  }

  std::vector<Copy> copies;
  /// These are not uploaded again to a buffer that holds them, as a peer's are not. Kernels only read such a
  /// buffer.
  std::vector<Array> residentInputs;
  std::function<void()> finish;  ///< Waits for the GPU.
  /// Waits after every call, and enters it in the profile.
  bool isProfiling = false;
  std::map<std::string, Entry> profile;
  std::mutex mutex;
};

/// Passes everything on to a GPU, and keeps the log.
class WatchedGpu final : public Backend {
 public:
  WatchedGpu(std::unique_ptr<Backend> gpu, GpuLog& log) : gpu_(std::move(gpu)), log_(log) {
    log.finish = [this] { finish(); };
  }

  const DeviceInfo& info() const override { return gpu_->info(); }
  DeviceStatus status() const override { return gpu_->status(); }
  bool isHost() const override { return false; }
  void finish() override { gpu_->finish(); }

  Index allocatableBytes() const override {
    Index bytes = 0;
    watch("free memory", [&] { bytes = gpu_->allocatableBytes(); });
    return bytes;
  }

  void* allocate(Index bytes) override {
    void* memory = nullptr;
    watch("allocate", [&] { memory = gpu_->allocate(bytes); });
    return memory;
  }

  void release(void* memory) noexcept override {
    held_.erase(memory);
    watch("release", [&] { gpu_->release(memory); });
  }

  void upload(void* device, const void* host, const CopyShape& shape) override {
    const auto isInput = [&](const Array& input) { return input.data() == host; };
    if (held_[device] == host && std::ranges::any_of(log_.residentInputs, isInput)) return;
    copy("upload", host, shape, [&] { gpu_->upload(device, host, shape); });
    held_[device] = host;
  }

  void download(void* host, const void* device, const CopyShape& shape) override {
    copy("download", host, shape, [&] { gpu_->download(host, device, shape); });
  }

  void run(const KernelCall& call, const Progress& progress) override {
    watch(log_.isProfiling ? shortName(call.name) : "", [&] { gpu_->run(call, progress); });
  }

  std::unique_ptr<FftPlan> makePlan(const FftLayout& layout) override {
    return std::make_unique<Plan>(gpu_->makePlan(layout), *this);
  }

 private:
  struct Plan final : FftPlan {
    Plan(std::unique_ptr<FftPlan> plan, WatchedGpu& gpu) : plan(std::move(plan)), gpu(gpu) {}
    Index workBytes() const override { return plan->workBytes(); }
    void execute(const FftCall& call) override {
      gpu.watch("cuFFT", [&] { plan->execute(call); });
    }

    std::unique_ptr<FftPlan> plan;
    WatchedGpu& gpu;
  };

  static std::string shortName(const char* mangled) {
    const std::unique_ptr<char, decltype(&std::free)> name(
        abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), &std::free);
    const std::string_view whole(name.get());
    const std::size_t start = whole.find("::") + 2;
    return std::string(whole.substr(start, whole.find('<') - start));
  }

  void watch(const std::string& name, const std::function<void()>& call) const {
    if (!log_.isProfiling) return call();
    const double seconds = secondsOf([&] {
      call();
      gpu_->finish();
    });
    const std::scoped_lock lock(log_.mutex);
    GpuLog::Entry& entry = log_.profile[name];
    entry = {entry.calls + 1, entry.seconds + seconds};
  }

  void copy(const std::string& name, const void* host, const CopyShape& shape,
            const std::function<void()>& call) {
    if (shape.deviceBytes() < (Index{1} << 20)) return watch("small " + name, call);
    gpu_->finish();
    const double seconds = secondsOf([&] { watch(name, call); });
    const std::scoped_lock lock(log_.mutex);
    log_.copies.push_back({host, seconds});
  }

  std::unique_ptr<Backend> gpu_;
  GpuLog& log_;
  std::map<void*, const void*> held_;  ///< What was last uploaded to each place.
};

class WatchedGpus final : public GpuProvider {
 public:
  explicit WatchedGpus(GpuLog& log) : log_(log) {}

  std::vector<DeviceInfo> list() override { return gpus_->list(); }
  std::unique_ptr<Backend> open(const DeviceInfo& device) override {
    return std::make_unique<WatchedGpu>(gpus_->open(device), log_);
  }

 private:
  std::shared_ptr<GpuProvider> gpus_ = cudaProvider();
  GpuLog& log_;
};

}  // namespace fscope::benchmarks
