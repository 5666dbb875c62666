#pragma once

#include <complex>
#include <functional>
#include <memory>

#include "core/data/progress.h"
#include "core/device/memory_report.h"
#include "core/engine/engine_options.h"
#include "core/methods/base/peak_lattice.h"
#include "core/methods/methods.h"
#include "core/pipeline/picture.h"
#include "core/recipe/output_layout.h"

namespace fscope {

class Demand;
class Dispatcher;
class Workbench;
struct RunPolicy;
struct Schedule;

/// What a window's views of a job will take.
struct Forecast {
  Index peakBytes = 0;  ///< On the device: in slabs if need be.
  Index budgetBytes = 0;
  bool fits = false;  ///< In one piece.
  Index slabs = 1;
  Index diskBytes = 0;
  bool estimated = false;  ///< cuFFT could not be asked for its work area.
  std::string whyNot;      ///< Empty if it can run.
};

/// Runs jobs and methods. It keeps sources, spectra and results where they were made and reuses them, so
/// asking again, or for another view of the same job, computes only what changed. Synchronous and for one
/// thread at a time, except where a member says otherwise. Every call may throw Error or Cancelled, and the
/// engine stays usable. No result that it gives is NaN or infinite.
class Engine {
 public:
  explicit Engine(EngineOptions options = {});
  ~Engine();

  /// Frees what the old device held. Throws, and changes nothing, if a named device cannot be used.
  void setDevice(const std::string& device, Index memoryLimit = 0);

  DeviceList devices();

  const EngineOptions& options() const;

  /// As Backend::pin, once there is a GPU.
  std::shared_ptr<void> pin(void* host, Index bytes) const;

  /// Starts the GPU in the background, if a file of this size would run there. Call it before reading the
  /// file.
  void anticipate(Index fileBytes);

  Picture picture(const Job& job, const PictureRequest& request, const Progress& progress = {});

  /// True values, in the job's precision, at positions as in PictureRequest.
  std::vector<std::complex<double>> valuesAt(const Job& job, Layer layer,
                                             const std::vector<std::vector<Index>>& positions,
                                             bool centredPhase = false, const Progress& progress = {});

  /// What Recipe::output describes, at full resolution, with its calibration and placement and, for a
  /// spectrum, its record. `box` limits it to some ranges of the last axes.
  Array output(const Job& job, const Progress& progress = {}, const std::vector<Range>& box = {});

  /// As output(), but a large one is supplied: computed piece by piece as it is read. Until then the engine
  /// must live, and serve nobody else. The frames that a filter finishes in order are added to `report`.
  Array outputInPieces(const Job& job, const Progress& progress = {}, FilterReport* report = nullptr);

  /// Goes on from the frames that `begun` has.
  FilterReport filterReport(const Job& job, const Progress& progress = {}, FilterReport begun = {});

  /// Of that frame of the result alone if the job is a long stack that comes apart, and else of all.
  FilterReport filterReportAt(const Job& job, Index frame, const Progress& progress = {});

  /// Further inputs are first brought into the job's order of axes. The report gains the precision and the
  /// device. Outside a window, the image of a long stack may be supplied, as outputInPieces() is.
  Report measure(const Method& method, MethodInputs inputs, const Progress& progress = {});

  /// Does not wait for a GPU that the job itself would not wait for.
  Forecast forecast(const Job& job, const std::vector<PictureRequest>& pictures = {});

  /// As Lab::run, for benchmarks.
  Schedule run(const Demand& demand, const RunPolicy& policy, const std::function<void(Workbench&)>& work,
               const Progress& progress = {});

  /// Frees all that was made from these samples. That also happens by itself, at the next call after their
  /// last array is gone.
  void forget(const Array& data);

  /// Frees all data, spectra and work areas. Plans stay.
  void forgetAll();

  /// What the user should hear of the calls since the last of these, such as that the work moved to the CPU.
  std::vector<std::string> takeNotices();

  const RunReport& lastRun() const;

  /// The largest figures of all runs so far, and their total time.
  const RunReport& allRuns() const;

  /// For an engine that serves one command after another: allRuns() and the peak of memory start anew.
  void beginCommand(Index expectedJobs);

  /// How many runs have had RunReport::stoodIn.
  Index standIns() const;

  /// Safe on any thread, also during a job.
  MemoryReport memory() const;

  /// True while the GPU starts or plans in the background. Safe on any thread.
  bool isWarmingUp() const;

 private:
  struct Search {
    Identity identity;
    std::vector<Peak> peaks;
  };

  struct KeptFrames {
    ArrayToken stack;
    Range frames;
    Array samples;
  };

  const std::vector<Peak>& peaksOf(const Job& job, Index count, bool isAskedFor, const Progress& progress);
  /// The job with spots in place of its searches for peaks, and with its waves.
  Job withPeaksFound(const Job& job, const Progress& progress);

  /// Does with progress what a demand would do without.
  static void makeReady(const Array& data, bool isReadInPieces, const Progress& progress);

  /// withPeaksFound, if the layer depends on the masks.
  Job resolved(const Job& job, Layer layer, const Progress& progress);

  /// Of a resolved job, the part that gives those frames of the layer. The last few are kept.
  Job partFor(const Job& job, Layer layer, Range frames);

  // These take a resolved job in one piece.
  Picture wholePicture(const Job& job, const PictureRequest& request, const Progress& progress);
  Picture render(const Job& job, const PictureRequest& request, const Progress& progress);
  std::vector<std::complex<double>> wholeValues(const Job& job, Layer layer,
                                                const std::vector<std::vector<Index>>& positions,
                                                bool centredPhase, const Progress& progress);
  Array wholeOutput(const Job& job, const Progress& progress, const std::vector<Range>& box);
  FilterReport wholeReport(const Job& job, const Progress& progress);
  Report measureWhole(const Method& method, const MethodInputs& inputs, const Progress& progress);

  Array outputByFrames(const Job& job, const Progress& progress, const std::vector<Range>& box,
                       FilterReport* report);
  Report measureByFrames(const Method& method, const MethodInputs& inputs, const Progress& progress);

  template <class Work>
  auto runForLayer(const Job& job, Layer layer, Index outputBytes, const Progress& progress,
                   const Work& work);

  std::unique_ptr<Dispatcher> dispatcher_;
  std::vector<Search> searches_;  ///< The last few.
  std::vector<KeptFrames> keptFrames_;
};

}  // namespace fscope
