#pragma once

#include <functional>
#include <string>

#include "core/schedule/demand.h"

namespace fscope {

/// What a device offers.
struct Capacity {
  std::string device;
  std::string name;
  Index budgetBytes = 0;
  bool isLimited = false;  ///< The budget is the user's limit, not what is free.
  Index hostBytes = 0;     ///< For the arrays of a job that runs in slabs.
  Index diskBytes = 0;     ///< For those that the host's memory cannot hold.
  /// Nothing where the device does not support the size. Null stands for a guess at cuFFT's.
  std::function<std::optional<Index>(const FftLayout&)> workBytes;
  /// Ask for the whole transform's work area even where the data alone are too large.
  bool isThorough = false;
  bool allowsSlabs = true;
};

/// How a demand runs on a device. The same value makes the prediction and steers the run.
struct Schedule {
  /// Slabs are uploaded, transformed and downloaded at the same time.
  static constexpr int slabBuffers = 3;

  Needs needs;
  std::string device;
  std::string deviceName;
  Index budgetBytes = 0;
  Index wholeWorkBytes = 0;
  bool estimated = false;

  /// In one piece. Else the arrays stay on the host, which runs the kernels, and only the FFT goes through
  /// the device.
  bool fits = false;
  Index slabLimit = 0;  ///< For splitIntoPasses.
  Index slabBytes = 0;
  Index slabs = 1;  ///< In the pass that has most.
  Index workBytes = 0;
  Index peakBytes = 0;
  /// The inputs that lie in files are read there, and count as no memory.
  bool leavesInputs = false;
  /// The arrays of a job in slabs are in scratch files. The CPU then takes its FFT in slabs too.
  bool isOnDisk = false;
  Index diskBytes = 0;  ///< Of scratch files, with the output's.
  std::string whyNot;   ///< Empty if it can run.

  bool canRun() const { return whyNot.empty(); }
  Index wholeBytes() const { return needs.totalBytes + wholeWorkBytes; }
  Index hostBytes() const {
    return (fits || isOnDisk ? needs.inputBytes : needs.totalBytes) - (leavesInputs ? needs.filedBytes : 0);
  }
};

/// A pure function of its arguments.
Schedule makeSchedule(const Needs& needs, const Capacity& capacity);

/// The layouts that a demand runs when it fits in one piece.
std::vector<FftLayout> wholeLayouts(const Needs& needs);

}  // namespace fscope
