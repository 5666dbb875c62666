#pragma once

#include "core/engine/device.h"
#include "core/engine/geometry.h"
#include "core/engine/schedule.h"

namespace fscope {

/// The memory, loops and FFT of one run, under one schedule. Whether the job runs on the CPU, on a GPU or in
/// slabs is hidden here. Pointers are to the memory in which kernels run, and hold until the run ends.
class Workbench {
 public:
  /// `device` is the host for a job on the CPU.
  Workbench(Device& host, Device& device, const Schedule& schedule, const Progress& progress);

  const Progress& progress() const { return progress_; }
  Residents& residents() { return home_.residents; }

  /// Kernels can read and write any host memory.
  bool isOnHost() const { return home_.backend->isHost(); }

  /// The array's samples in their stored type, uploaded if need be.
  const std::byte* source(const Array& data);

  std::byte* scratch() {
    return shared(home_, Role::Scratch, schedule_.needs.scratchBytes, Purpose::Spectra);
  }

  /// The buffer through which pictures, exports and sums leave.
  template <class T>
  T* exchange() const {
    return reinterpret_cast<T*>(exchange_);
  }
  template <class T>
  Index exchangeLength() const {
    return schedule_.needs.exchangeBytes / Index{sizeof(T)};
  }

  template <class AnyKernel>
  void run(const AnyKernel& kernel) {
    progress_.check();
    home_.backend->run(KernelCall(kernel), progress_);
  }

  /// Runs a kernel with `count` sums in the exchange buffer, and returns them.
  template <Summing AnyKernel>
  std::vector<double> sum(AnyKernel kernel, Index count) {
    kernel.sums = {exchange<double>(), count};
    run(kernel);
    return fetch(exchange<double>(), count);
  }

  /// Unnormalised and in place. With isOnHost(), the input may come from a dense `source` instead.
  void fft(const Geometry& geometry, Direction direction, void* data, const void* source = nullptr);

  template <class T>
  void upload(T* target, const std::vector<T>& values) {
    if (!values.empty())
      home_.backend->upload(target, values.data(), {std::ssize(values) * Index{sizeof(T)}});
  }

  void download(void* host, const void* from, Index bytes) { home_.backend->download(host, from, {bytes}); }

  template <class T>
  std::vector<T> fetch(const T* from, Index count) {
    std::vector<T> values(count);
    if (count > 0) download(values.data(), from, count * Index{sizeof(T)});
    return values;
  }

  void finish() { device_.backend->finish(); }

 private:
  static std::byte* shared(Device& device, Role role, Index bytes, Purpose purpose);

  Device& device_;
  Device& home_;
  const Schedule& schedule_;
  const Progress& progress_;
  std::byte* exchange_ = nullptr;
};

}  // namespace fscope
