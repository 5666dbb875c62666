#pragma once

#include <memory>
#include <vector>

#include "core/backend/device_info.h"
#include "core/backend/fft_layout.h"
#include "core/backend/kernel_call.h"
#include "core/data/progress.h"

namespace fscope {

struct FftCall {
  void* data = nullptr;
  void* work = nullptr;                      ///< At least the plan's workBytes.
  Direction direction = Direction::Forward;  ///< Real kinds have only one.
  /// Only with stride 1, and not to real values: take the input from this unpadded array, which stays as it
  /// is.
  const void* source = nullptr;
  std::stop_token stop;
};

/// Owns no work area.
class FftPlan {
 public:
  virtual ~FftPlan() = default;
  virtual Index workBytes() const = 0;
  virtual void execute(const FftCall& call) = 0;
};

/// Rows of bytes, spaced differently on the host and on the device. What lies between the rows on the
/// device may be overwritten.
struct CopyShape {
  Index rowBytes = 0;
  Index rows = 1;
  Index hostPitch = rowBytes;
  Index devicePitch = rowBytes;
  Index planes = 1;  ///< Of so many rows each. On the host they follow each other as the rows do.
  Index devicePlanePitch = rows * devicePitch;

  Index deviceBytes() const { return (planes - 1) * devicePlanePitch + (rows - 1) * devicePitch + rowBytes; }
  bool isOnePiece() const { return rows * planes == 1; }

  /// Where a row starts on the device, counting through all planes.
  Index onDevice(Index row) const { return row / rows * devicePlanePitch + row % rows * devicePitch; }
};

struct DeviceStatus {
  MemoryLevel memory;
  Index driverBytes = 0;  ///< What the driver holds for this process besides our allocations.
};

/// A device's memory, loops and FFT. Work takes effect in the order in which it is given, and may still be
/// running when a call returns. Failures throw OutOfMemory, a GpuFailure or, for a size that the device
/// cannot transform, a plain Error.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Its memory level is the one at the start.
  virtual const DeviceInfo& info() const = 0;

  /// Safe on any thread.
  virtual DeviceStatus status() const = 0;

  /// What could be allocated now, with room left for plans.
  virtual Index allocatableBytes() const = 0;

  /// Kernels can use any host pointer.
  virtual bool isHost() const = 0;

  virtual void* allocate(Index bytes) = 0;
  virtual void release(void* memory) noexcept = 0;

  /// Both return once the host memory is no longer needed. One upload and one download may run on other
  /// threads, beside each other and beside further work.
  virtual void upload(void* device, const void* host, const CopyShape& shape) = 0;
  virtual void download(void* host, const void* device, const CopyShape& shape) = 0;

  /// Copies to and from this host memory are faster while the result lives, which must not outlive the
  /// memory. Null if there is nothing to gain, or no more can be pinned. Safe on any thread.
  virtual std::shared_ptr<void> pin(void* /*host*/, Index /*bytes*/) { return nullptr; }

  /// A long kernel heeds the stop token as it goes.
  virtual void run(const KernelCall& call, const Progress& progress) = 0;

  /// Safe on any thread. On a GPU, a size never seen before takes up to a second.
  virtual std::unique_ptr<FftPlan> makePlan(const FftLayout& layout) = 0;

  /// Waits for all work.
  virtual void finish() = 0;
};

/// Finds and opens GPUs. Both members throw an Error that says in plain words why there is none.
class GpuProvider {
 public:
  virtual ~GpuProvider() = default;
  virtual std::vector<DeviceInfo> list() = 0;
  virtual std::unique_ptr<Backend> open(const DeviceInfo& device) = 0;
};

/// Loads the CUDA module on first use.
std::shared_ptr<GpuProvider> cudaProvider();

}  // namespace fscope
