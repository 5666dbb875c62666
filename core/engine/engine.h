#pragma once

#include <complex>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/data/progress.h"
#include "core/engine/memory_report.h"
#include "core/engine/picture.h"
#include "core/recipe/job.h"

namespace fscope {

class GpuProvider;
class Dispatcher;
class Workbench;
struct Demand;
struct Schedule;

struct EngineOptions {
  /// "auto", "cpu", "cuda" or "cuda:N". A device asked for by name never falls back.
  std::string device = "auto";
  /// The most memory to use on the chosen device, or 0 for what is free.
  Index memoryLimit = 0;
  /// CPU threads, or 0 for all.
  int threads = 0;
  /// For the window. `auto` then always takes a usable GPU; the CPU stands in for small jobs while the
  /// GPU starts or plans a new size; and after a fatal GPU error the work moves to the CPU.
  bool interactive = false;
  /// How many jobs like the first will follow, over which `auto` spreads the cost of starting a GPU.
  Index expectedJobs = 1;
  /// Where GPUs come from. Null means the CUDA module.
  std::shared_ptr<GpuProvider> gpus;
};

struct DeviceList {
  std::vector<DeviceInfo> devices;  ///< The CPU, then the GPUs.
  std::string whyNoGpu;             ///< Empty if there is one.
};

struct FilterReport {
  double energyKept = 1;  ///< Zero frequency left out.
  double psnr = 0;        ///< In dB, against the region's max - min. Infinite if nothing changed.
};

struct Verification {
  double error = 0;  ///< Relative L2.
  double tolerance = 0;
  bool passed() const { return error <= tolerance; }
};

/// Where the last call ran.
struct RunReport {
  DeviceInfo device;
  Index slabs = 1;
  Index predictedPeakBytes = 0;  ///< Of that call alone, as if nothing else were resident.
  Index recordedPeakBytes = 0;   ///< By that device's budget, since it was opened.
  double seconds = 0;
  /// The CPU stood in for a GPU that is getting ready. Ask again to move the job there.
  bool stoodIn = false;
};

/// Runs jobs. It keeps sources, spectra and results where they were made and reuses them, so asking
/// again, or for another view of the same job, computes only what changed.
/// Synchronous and for one thread at a time, except where a member says otherwise.
/// Every call may throw Error or Cancelled, and the engine stays usable.
class Engine {
 public:
  explicit Engine(EngineOptions options = {});
  ~Engine();

  /// Frees what the old device held. Throws, and changes nothing, if a named device cannot be used.
  void setDevice(const std::string& device, Index memoryLimit = 0);

  DeviceList devices();

  /// Starts the GPU and plans this transform in the background, if it would run there. Call it while a
  /// file is still being read.
  void anticipate(const Transform& transform);

  /// The same where only the size of the file is known: it starts the GPU, and plans nothing.
  void anticipate(Index fileBytes);

  Picture picture(const Job& job, const PictureRequest& request, const Progress& progress = {});

  /// True values, in the job's precision, at positions as in PictureRequest.
  std::vector<std::complex<double>> valuesAt(const Job& job, Layer layer,
                                             const std::vector<std::vector<Index>>& positions,
                                             bool centredPhase = false, const Progress& progress = {});

  /// What Recipe::output describes, at full resolution, with its calibration and, for a spectrum, its
  /// record. `box` limits it to some ranges of the last axes.
  Array output(const Job& job, const Progress& progress = {}, const std::vector<Range>& box = {});

  FilterReport filterReport(const Job& job, const Progress& progress = {});

  /// Transforms there and back, and compares.
  Verification verify(const Job& job, const Progress& progress = {});

  /// Frees all that was made from these samples.
  void forget(const Array& data);

  /// Frees all data, spectra and work areas. Plans stay.
  void forgetAll();

  const RunReport& lastRun() const;

  /// How many calls have had RunReport::stoodIn.
  Index standIns() const;

  /// What a demand would need on the chosen device, where `auto` means a GPU if there is one, or on a card
  /// of the described size. Allocates nothing.
  Schedule predict(const Demand& demand, Index describedGpuBytes = 0);

  /// Runs `work` where the demand fits, as the members above do. If memory runs out it evicts,
  /// reschedules and calls `work` again. For analyses.
  void run(const Demand& demand, const Progress& progress, const std::function<void(Workbench&)>& work);

  /// Safe on any thread, also during a job.
  MemoryReport memory() const;

  /// True while the GPU starts or plans in the background. Safe on any thread.
  bool isWarmingUp() const;

 private:
  std::unique_ptr<Dispatcher> dispatcher_;
};

/// Calls Engine::forget when it goes out of scope, for an array that does not outlive it.
class ForgetOnExit {
 public:
  ForgetOnExit(Engine& engine, Array data) : engine_(engine), data_(std::move(data)) {}
  ForgetOnExit(const ForgetOnExit&) = delete;
  ForgetOnExit& operator=(const ForgetOnExit&) = delete;
  ~ForgetOnExit() { engine_.forget(data_); }

 private:
  Engine& engine_;
  Array data_;
};

/// The shape and type that Engine::output gives, known before it runs. Throws if the output cannot be made.
std::pair<Shape, SampleType> outputLayout(const Job& job);

}  // namespace fscope
