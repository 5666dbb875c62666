#include "core/engine/engine.h"

#include "core/data/fast_lengths.h"
#include "core/engine/dispatcher.h"
#include "core/pipeline/extraction.h"
#include "core/pipeline/filter_report.h"
#include "core/pipeline/frames.h"
#include "core/pipeline/pooling.h"
#include "core/pipeline/rendering.h"

namespace fscope {

void Engine::makeReady(const Array& data, bool isReadInPieces, const Progress& progress) {
  if (!isReadInPieces) data.fetch(progress);
  if (!data.empty()) data.bounds(progress);
}

Engine::Engine(EngineOptions options) : dispatcher_(std::make_unique<Dispatcher>(std::move(options))) {}

Engine::~Engine() = default;

void Engine::setDevice(const std::string& device, Index memoryLimit) {
  dispatcher_->devices().select(device, memoryLimit);
  forgetAll();
}

DeviceList Engine::devices() { return dispatcher_->devices().list(); }

const EngineOptions& Engine::options() const { return dispatcher_->devices().options(); }

std::shared_ptr<void> Engine::pin(void* host, Index bytes) const {
  const auto gpu = dispatcher_->devices().gpu();
  return gpu ? gpu->backend->pin(host, bytes) : nullptr;
}

void Engine::anticipate(Index fileBytes) {
  const auto side = static_cast<Index>(std::cbrt(static_cast<double>(fileBytes) / sizeof(float)));
  const Job cube(Array(Shape(3, std::min<Index>(nextFastLength(side), 8192)), SampleType::Float32, nullptr),
                 {});
  Demand demand;
  reserveViews(demand, cube);
  if (isGpuSooner(dispatcher_->devices(), demand.needs())) dispatcher_->devices().startGpu();
}

template <class Work>
auto Engine::runForLayer(const Job& job, Layer layer, Index outputBytes, const Progress& progress,
                         const Work& work) {
  const bool readsSource = job.isSource(layer);
  const bool isMean = layer == Layer::Spectrum && averagesLongStack(job.data(), job.transform());
  makeReady(job.data(), isMean, progress);
  Demand demand;
  const LayerView view(demand, job, layer);
  if (options().interactive && !readsSource && !isMean) reserveViews(demand, job, layer);
  demand.output(outputBytes);
  const auto exchange = demand.exchange<std::byte>();
  std::invoke_result_t<Work, Workbench&, decltype(exchange), LayerView> result;
  dispatcher_->run(demand, {.provisional = job.provisional, .staysWithSource = readsSource}, progress,
                   [&](Workbench& bench) { result = work(bench, exchange, view); });
  return result;
}

Picture Engine::render(const Job& job, const PictureRequest& request, const Progress& progress) {
  makeReady(job.data(), false, progress);
  Demand demand;
  const LayerView view(demand, job, request.layer);
  const Rendering rendering(demand, job, request);
  if (options().interactive) reserveViews(demand, job, request.layer);
  const auto exchange = demand.exchange<std::byte>();
  Picture picture;
  dispatcher_->run(demand, {.provisional = job.provisional}, progress,
                   [&](Workbench& bench) { picture = rendering.on(bench, exchange, view); });
  return picture;
}

Picture Engine::wholePicture(const Job& job, const PictureRequest& request, const Progress& progress) {
  if (request.camera) return render(job, request, progress);
  return runForLayer(job, request.layer, 0, progress,
                     [&](Workbench& bench, const auto& exchange, const LayerView& view) {
                       return drawPicture(bench, exchange, view, request);
                     });
}

std::vector<std::complex<double>> Engine::wholeValues(const Job& job, Layer layer,
                                                      const std::vector<std::vector<Index>>& positions,
                                                      bool centredPhase, const Progress& progress) {
  return runForLayer(job, layer, 0, progress,
                     [&](Workbench& bench, const auto& exchange, const LayerView& view) {
                       return gatherValues(bench, exchange, view, positions, centredPhase);
                     });
}

Array Engine::wholeOutput(const Job& job, const Progress& progress, const std::vector<Range>& box) {
  const auto [shape, type] = outputLayout(job);
  const Index bytes = elementCount(lengthsOfBox(resolveRanges(box, shape))) * sampleBytes(type);
  return runForLayer(job, job.outputLayer(), bytes, progress,
                     [&](Workbench& bench, const auto& exchange, const LayerView& view) {
                       return extractOutput(bench, exchange, view, box);
                     });
}

FilterReport Engine::wholeReport(const Job& job, const Progress& progress) {
  makeReady(job.data(), false, progress);
  const Layer layer = job.outputLayer() == Layer::Removed ? Layer::Removed : Layer::Result;
  Demand demand;
  const FilterMeter meter(demand, job, layer);
  if (options().interactive) reserveViews(demand, job, layer);
  FilterReport report;
  dispatcher_->run(demand, {.provisional = job.provisional}, progress,
                   [&](Workbench& bench) { report = meter.on(bench); });
  return report;
}

Forecast Engine::forecast(const Job& whole, const std::vector<PictureRequest>& pictures) {
  Job job = whole;
  if (const Array& data = whole.data(); comesApart(whole, Layer::Result)) {
    job = partFor(whole, Layer::Result, {0, 1});
  } else if (data.isSupplied()) {
    Array unread(data.shape(), data.type(), nullptr);
    unread.calibration = data.calibration;
    unread.spectrum = data.spectrum;
    job = Job(unread, whole.recipe());
  }
  Demand demand;
  reserveViews(demand, job);
  for (const PictureRequest& request : pictures) {
    if (request.camera) const Rendering reserved(demand, job, request);
  }
  const Schedule schedule = dispatcher_->predict(demand, {.isForecast = true});
  return {schedule.peakBytes, schedule.budgetBytes, schedule.fits,  schedule.slabs,
          schedule.diskBytes, schedule.estimated,   schedule.whyNot};
}

Schedule Engine::run(const Demand& demand, const RunPolicy& policy,
                     const std::function<void(Workbench&)>& work, const Progress& progress) {
  return dispatcher_->run(demand, policy, progress, work);
}

void Engine::forget(const Array& data) {
  for (const KeptFrames& kept : keptFrames_) {
    if (kept.stack == data.token())
      dispatcher_->changeResidents([&](Residents& residents) { residents.forget(kept.samples.token()); });
  }
  std::erase_if(keptFrames_, [&](const KeptFrames& kept) { return kept.stack == data.token(); });
  dispatcher_->changeResidents([&](Residents& residents) { residents.forget(data.token()); });
}

void Engine::forgetAll() {
  keptFrames_.clear();
  dispatcher_->forgetAll();
}

std::vector<std::string> Engine::takeNotices() { return dispatcher_->devices().takeNotices(); }

const RunReport& Engine::lastRun() const { return dispatcher_->lastRun(); }

const RunReport& Engine::allRuns() const { return dispatcher_->allRuns(); }

void Engine::beginCommand(Index expectedJobs) {
  takeNotices();
  dispatcher_->devices().expectJobs(expectedJobs);
  dispatcher_->forgetRuns();
}

Index Engine::standIns() const { return dispatcher_->standIns(); }

MemoryReport Engine::memory() const { return dispatcher_->devices().memory(); }

bool Engine::isWarmingUp() const {
  const auto gpus = dispatcher_->devices().starter();
  return gpus && gpus->isBusy();
}

}  // namespace fscope
