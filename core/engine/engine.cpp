#include "core/engine/engine.h"

#include "core/engine/dispatcher.h"
#include "core/engine/extraction.h"
#include "core/engine/fidelity.h"
#include "core/engine/layers.h"
#include "core/engine/pooling.h"

namespace fscope {
namespace {

template <class Work>
auto runForLayer(Dispatcher& dispatcher, const Job& job, Layer layer, const Progress& progress,
                 const Work& work, Index outputBytes = 0) {
  std::invoke_result_t<Work, Workbench&> result;
  const auto keep = [&](Workbench& bench) { result = work(bench); };
  Demand demand = layerDemand(job, layer);
  if (layer == Layer::Image && !job.transform().stored) {
    dispatcher.runBesideSource(job.data(), demand, progress, keep);
    return result;
  }
  // A window asks for the layers in turn, and they should all land on one device.
  if (const Demand all = viewingDemand(job); dispatcher.isInteractive() && all.masks >= demand.masks)
    demand = all;
  demand.outputBytes = outputBytes;
  dispatcher.run(demand, progress, keep);
  return result;
}

}  // namespace

Engine::Engine(EngineOptions options) : dispatcher_(std::make_unique<Dispatcher>(std::move(options))) {}

Engine::~Engine() = default;

void Engine::setDevice(const std::string& device, Index memoryLimit) {
  dispatcher_->setDevice(device, memoryLimit);
}

DeviceList Engine::devices() { return dispatcher_->devices(); }

void Engine::anticipate(const Transform& transform) { dispatcher_->anticipate({transform}); }

void Engine::anticipate(Index fileBytes) {
  const Index side =
      nextFastLength(static_cast<Index>(std::cbrt(static_cast<double>(fileBytes) / sizeof(float))));
  const Shape cube(3, std::min<Index>(side, 8192));
  dispatcher_->anticipate(
      {.transform = resolveTransform(cube, SampleType::Float32, Calibration(3), {}, {}), .spectrum = false});
}

Picture Engine::picture(const Job& job, const PictureRequest& request, const Progress& progress) {
  return runForLayer(*dispatcher_, job, request.layer, progress,
                     [&](Workbench& bench) { return drawPicture(bench, job, request); });
}

std::vector<std::complex<double>> Engine::valuesAt(const Job& job, Layer layer,
                                                   const std::vector<std::vector<Index>>& positions,
                                                   bool centredPhase, const Progress& progress) {
  return runForLayer(*dispatcher_, job, layer, progress, [&](Workbench& bench) {
    return gatherValues(bench, job, layer, positions, centredPhase);
  });
}

Array Engine::output(const Job& job, const Progress& progress, const std::vector<Range>& box) {
  const auto [shape, type] = outputLayout(job);
  Index bytes = sampleBytes(type);
  for (const Range& range : resolveRanges(box, shape)) bytes *= range.length();
  if (job.outputLayer() == Layer::Spectrum && !job.canInvert()) return job.data().cropped(box);
  return runForLayer(
      *dispatcher_, job, job.outputLayer(), progress,
      [&](Workbench& bench) { return extractOutput(bench, job, box); }, bytes);
}

FilterReport Engine::filterReport(const Job& job, const Progress& progress) {
  Demand demand =
      dispatcher_->isInteractive() && job.canInvert() ? viewingDemand(job) : layerDemand(job, Layer::Result);
  // A stored spectrum's range is that of its inverse, which is one more result.
  demand.masks = std::max(demand.masks, 0);
  demand.results = job.transform().stored && job.recipe().hasMasks() ? 2 : 1;
  FilterReport report;
  run(demand, progress, [&](Workbench& bench) { report = measureFilter(bench, job); });
  return report;
}

Verification Engine::verify(const Job& job, const Progress& progress) {
  Verification verification;
  run(roundTripDemand(job), progress, [&](Workbench& bench) { verification = measureRoundTrip(bench, job); });
  return verification;
}

void Engine::forget(const Array& data) { dispatcher_->forget(data); }

void Engine::forgetAll() { dispatcher_->forgetAll(); }

const RunReport& Engine::lastRun() const { return dispatcher_->lastRun(); }

Index Engine::standIns() const { return dispatcher_->standIns(); }

Schedule Engine::predict(const Demand& demand, Index describedGpuBytes) {
  return dispatcher_->predict(demand, describedGpuBytes);
}

void Engine::run(const Demand& demand, const Progress& progress,
                 const std::function<void(Workbench&)>& work) {
  dispatcher_->run(demand, progress, work);
}

MemoryReport Engine::memory() const { return dispatcher_->memory(); }

bool Engine::isWarmingUp() const { return dispatcher_->isWarmingUp(); }

}  // namespace fscope
