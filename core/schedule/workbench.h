#pragma once

#include "core/device/device.h"
#include "core/kernels/base/grid.h"
#include "core/schedule/schedule.h"

namespace fscope {

/// The memory, loops and FFTs that one demand reserved. Whether the work runs on the CPU, on a GPU or in
/// slabs is hidden here. Pointers are to the memory in which kernels run, and hold until the run ends.
class Workbench {
 public:
  /// Allocates all that is not resident. `device` is the host for work on the CPU.
  Workbench(Device& host, Device& device, const Demand& demand, const Schedule& schedule,
            const Progress& progress);

  const Progress& progress() const { return progress_; }

  /// Kernels can read and write any host memory.
  bool isOnHost() const { return home_.backend->isHost(); }

  /// Uploads the samples if need be.
  const std::byte* operator[](const Demand::Source& source);

  template <class T>
  T* operator[](const Demand::Piece<T>& piece) const {
    return reinterpret_cast<T*>(residents_[piece.claim_]->values.data() + piece.offset_);
  }

  /// Calls `make(resident)` unless the resident holds what was reserved already.
  template <class Make>
  Resident& provide(Demand::Kept kept, const Make& make) {
    Resident& resident = *residents_[kept.claim_];
    if (isCurrent(kept)) return resident;
    resident.identity = {};
    make(resident);
    resident.identity = claims_[kept.claim_].identity;
    return resident;
  }

  bool isCurrent(Demand::Kept kept) const {
    return residents_[kept.claim_]->identity == claims_[kept.claim_].identity;
  }

  /// Before its values are overwritten, or to have them computed again.
  void outdate(Demand::Kept kept) { residents_[kept.claim_]->identity = {}; }

  template <class Kernel>
  void run(const Kernel& kernel) {
    progress_.check();
    home_.backend->run(KernelCall(kernel), progress_);
    if (schedule_.leavesInputs) requireSoundFiles();
  }

  /// Runs a kernel with the first `count` of `sums`, and returns them.
  template <Summing Kernel>
  std::vector<double> sum(Kernel kernel, const Demand::Piece<double>& sums, Index count) {
    if (count > sums.count()) throw std::logic_error("more sums were asked for than were reserved");
    kernel.sums = {(*this)[sums], count};
    run(kernel);
    return fetch(kernel.sums.values, count);
  }

  /// Unnormalised and in place. The input of a forward one may come from a dense `source` instead.
  void fft(const Demand::Fft& fft, void* data, const void* source = nullptr);

  template <class T>
  void upload(T* target, const std::vector<T>& values) {
    if (!values.empty())
      home_.backend->upload(target, values.data(), {std::ssize(values) * Index{sizeof(T)}});
  }

  /// Some of an array's samples, which need not be at hand.
  void load(std::byte* target, const Array& data, Range samples);

  /// The array that `write(memory)` fills with kernels: in `buffer`, or on the host in the array itself.
  Array bring(const Shape& shape, SampleType type, void* buffer, const std::function<void(void*)>& write);

  void download(void* host, const void* from, const CopyShape& shape) {
    home_.backend->download(host, from, shape);
  }

  template <class T>
  std::vector<T> fetch(const T* from, Index count) {
    std::vector<T> values(count);
    if (count > 0) download(values.data(), from, {count * Index{sizeof(T)}});
    return values;
  }

  /// Waits for the device, and throws if a file that the work used as memory has failed.
  void finish();

 private:
  void requireSoundFiles() const;

  Device& device_;
  Device& home_;
  const Schedule& schedule_;
  const Progress& progress_;
  std::vector<Claim> claims_;
  std::vector<Resident*> residents_;  ///< For each claim.
  std::byte* workArea_ = nullptr;
  std::byte* slabs_ = nullptr;
  std::vector<std::byte> loaded_;  ///< On their way to a device.
};

}  // namespace fscope
