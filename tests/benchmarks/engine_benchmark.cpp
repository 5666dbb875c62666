// The engine's side of benchmark.py. Each mode prints one JSON object.
//
//   rows DEVICE FOLDER                        times the work on FOLDER/input.npy, and saves what came out
//   growth DEVICE SHAPE                       time and memory to view a float array
//   slabs SHAPE LIMIT                         a transform in slabs beside its copies alone
//   memory SHAPE TYPE fft|dct AXES [LIMIT]    a verified transform's predicted and measured memory
#include <fstream>
#include <future>
#include <iostream>
#include <nlohmann/json.hpp>

#include "core/data/axes.h"
#include "core/data/text.h"
#include "core/data/thread_pool.h"
#include "core/device/gpu_starter.h"
#include "core/engine/engine.h"
#include "core/parameters/parameters_json.h"
#include "core/pipeline/pooling.h"
#include "core/schedule/passes.h"
#include "core/schedule/run_policy.h"
#include "tests/benchmarks/stopwatch.h"

namespace fscope::benchmarks {
namespace {

using Words = std::vector<std::string>;

Array noise(const Shape& shape, SampleType type) {
  Array array(shape, type);
  visitPrecision(isDouble(type) ? Precision::Double : Precision::Single, [&]<class Real>(Real) {
    const Index count = array.bytes() / Index{sizeof(Real)};
    parallelFor(64, [&](Index part) {
      std::uint64_t state = part + 1;
      for (Index index = count * part / 64; index < count * (part + 1) / 64; ++index) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        reinterpret_cast<Real*>(array.data())[index] = static_cast<Real>(state >> 40) / (1 << 23) - 1;
      }
    });
  });
  return array;
}

Job viewingJob(const Array& data) { return {data, Recipe().add(DetrendStep{}).add(WindowStep{})}; }

PictureRequest wholePlane(const Array& data) {
  const int rank = data.rank();
  return {Layer::Spectrum, rank - 2, rank - 1, {0, data.shape()[rank - 2]}, {0, data.shape()[rank - 1]}};
}

/// `work` through Engine::run, as every call of the window and the command line goes.
double timeOnDevice(Engine& engine, const Demand& demand, const std::function<void(Workbench&)>& work,
                    const std::function<void(Workbench&)>& reset) {
  return medianSeconds([&] { engine.run(demand, {}, work); }, [&] { engine.run(demand, {}, reset); });
}

/// The job's spectrum from resident data. SciPy allocates its result each time, so on the CPU we do too.
double timeSpectrum(Engine& engine, const Job& job, bool allocates) {
  Demand demand;
  const Spectrum spectrum(demand, job.data(), job.transform(), SpectrumUse::Viewing);
  const auto compute = [&](Workbench& bench) { spectrum.on(bench); };
  if (allocates) return medianSeconds([&] { engine.run(demand, {}, compute); }, [&] { engine.forgetAll(); });
  return timeOnDevice(engine, demand, compute, [&](Workbench& bench) { spectrum.outdate(bench); });
}

void outdateSpectrum(Engine& engine, const Job& job) {
  Demand demand;
  const Spectrum spectrum(demand, job.data(), job.transform(), SpectrumUse::Viewing);
  engine.run(demand, {}, [&](Workbench& bench) { spectrum.outdate(bench); });
}

Json timeRows(const std::string& device, const std::filesystem::path& folder) {
  const Array data = readFile(folder / "input.npy").array;
  const std::vector<Range> corner(data.rank(), Range{0, 64});
  Engine engine({.device = device});
  const bool isCpu = device == "cpu";
  Json seconds;
  for (const Basis basis : {Basis::Fourier, Basis::Cosine}) {
    const std::string row = basis == Basis::Fourier ? "transform" : "dct";
    const Job job(data, Recipe().add(TransformStep{basis}));
    seconds[row] = timeSpectrum(engine, job, isCpu);
    writeFile(folder / (row + ".npy"), engine.output(job, {}, corner));
  }

  const Job viewed = viewingJob(data);
  const Picture picture = engine.picture(viewed, wholePlane(data));
  Array view({picture.height, picture.width}, SampleType::Float32);
  std::ranges::transform(picture.cells, view.values<float>().begin(), &PictureCell::value);
  writeFile(folder / "view.npy", view);
  if (isCpu) {
    seconds["view"] = medianSeconds([&] { Engine({.device = "cpu"}).picture(viewed, wholePlane(data)); });
    return {{"device", engine.lastRun().device.name}, {"seconds", seconds}};
  }
  Demand viewing;
  const LayerView layer(viewing, viewed, Layer::Spectrum);
  const auto exchange = viewing.exchange<std::byte>();
  const auto pool = [&](Workbench& bench) {
    poolPicture(bench, exchange, layer, wholePlane(data), [](const Cells&) {});
  };
  seconds["view"] =
      medianSeconds([&] { engine.run(viewing, {}, pool); }, [&] { outdateSpectrum(engine, viewed); });

  Report profile;
  const Method method = methodNamed("profile");
  seconds["profile"] = medianSeconds([&] { profile = engine.measure(method, {viewed}); });
  Array density({profile.table->rows()}, SampleType::Float64);
  std::ranges::copy(profile.table->numbers("psd"), density.values<double>().begin());
  writeFile(folder / "profile.npy", density);

  const Job filtered(data, Recipe().add(RingStep{4}));
  Demand filtering, otherwise;
  const Filtered result(filtering, filtered, Layer::Result);
  const Filtered another(otherwise, Job(data, Recipe().add(RingStep{5})), Layer::Result);
  seconds["filter"] =
      medianSeconds([&] { engine.run(filtering, {}, [&](Workbench& bench) { result.on(bench); }); },
                    [&] { engine.run(otherwise, {}, [&](Workbench& bench) { another.on(bench); }); });
  writeFile(folder / "filter.npy", engine.output(filtered, {}, corner));

  Demand uploading;
  const Demand::Source source = uploading.source(data);
  seconds["upload"] = timeOnDevice(
      engine, uploading, [&](Workbench& bench) { bench[source]; },
      [&](Workbench& bench) { bench.outdate(source.kept); });
  return {{"device", engine.lastRun().device.name}, {"seconds", seconds}};
}

/// Not from getrusage, whose figure starts at that of the process that started this one.
Index peakResidentBytes() {
  std::ifstream status("/proc/self/status");
  Index kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return 1024 * kilobytes;
}

Json measureGrowth(const std::string& device, const Shape& shape) {
  const Job job = viewingJob(noise(shape, SampleType::Float32));
  Engine engine({.device = device});
  const double seconds = medianSeconds([&] { engine.picture(job, wholePlane(job.data())); },
                                       [&] { outdateSpectrum(engine, job); });

  return {{"seconds", seconds},
          {"data_bytes", job.data().bytes()},
          {"peak_bytes", device == "cpu" ? peakResidentBytes() : engine.memory().ours.peak}};
}

/// Every byte up and down once, both ways at the same time, in large contiguous pieces.
double secondsOfCopies(Index bytes, Index piece) {
  const auto provider = cudaProvider();
  Device gpu(provider->open(candidateGpus(provider->list(), "cuda").front()));
  Array host = noise({ceilDiv(bytes, 4096), 1024}, SampleType::Float32);
  const Buffer buffers = gpu.budget.allocate(2 * piece, Purpose::Spectra);
  const Index pieces = ceilDiv(bytes, piece);
  const auto shapeOf = [&](Index index) { return CopyShape{std::min(piece, bytes - index * piece)}; };
  return medianSeconds([&] {
    auto uploads = std::async(std::launch::async, [&] {
      for (Index index = 0; index < pieces; ++index)
        gpu.backend->upload(buffers.data(), host.data() + index * piece, shapeOf(index));
    });
    for (Index step = 0; step < pieces; ++step) {
      const Index index = (step + pieces / 2) % pieces;
      gpu.backend->download(host.data() + index * piece, buffers.data() + piece, shapeOf(index));
    }
    uploads.get();
  });
}

double roundTripError(Engine& engine, const Job& job) {
  return engine.measure(methodNamed("verify"), {job}).get<double>("round_trip_error");
}

Json timeSlabs(const Shape& shape, Index limit) {
  const Job job(noise(shape, SampleType::Float32), {});
  Engine engine({.device = "cuda", .memoryLimit = limit});
  const double seconds = timeSpectrum(engine, job, false);
  Demand demand;
  const Spectrum spectrum(demand, job.data(), job.transform(), SpectrumUse::Viewing);
  const Schedule schedule = engine.run(demand, {}, [](Workbench&) {});
  const auto passes =
      static_cast<double>(splitIntoPasses(schedule.needs.transforms.at(0), schedule.slabLimit).size());
  const double error = roundTripError(engine, job);
  engine.forgetAll();
  return {{"seconds", seconds},
          {"slabs", schedule.slabs},
          {"round_trip_error", error},
          {"copy_seconds", passes * secondsOfCopies(schedule.needs.spectrumBytes, schedule.slabBytes)}};
}

Json measureMemory(const Words& words) {
  const Job job(noise(parseShape(words.at(1)), fromName<SampleType>(words.at(2))),
                Recipe().add(TransformStep{words.at(3) == "dct" ? Basis::Cosine : Basis::Fourier,
                                           parseAxes(words.at(4))}));
  Engine engine({.device = "cuda", .memoryLimit = words.size() > 5 ? parseBytes(words[5]) : 0});
  while (engine.isWarmingUp()) std::this_thread::yield();
  const Index before = engine.memory().device.memory.freeBytes;
  Index leastFree = before;
  auto running = std::async(std::launch::async, [&] { return roundTripError(engine, job); });
  for (bool isDone = false; !isDone;) {
    isDone = running.wait_for(std::chrono::milliseconds(2)) == std::future_status::ready;
    leastFree = std::min(leastFree, engine.memory().device.memory.freeBytes);
  }
  const double error = running.get();
  const RunReport& run = engine.lastRun();
  return {{"predicted_bytes", run.predictedPeakBytes},
          {"recorded_bytes", run.recordedPeakBytes},
          {"driver_bytes", before - leastFree},
          {"work_bytes", engine.memory().ours.of(Purpose::Work)},
          {"slabs", run.slabs},
          {"round_trip_error", error}};
}

Json measure(const Words& words) {
  if (words.at(0) == "rows") return timeRows(words.at(1), words.at(2));
  if (words.at(0) == "growth") return measureGrowth(words.at(1), parseShape(words.at(2)));
  if (words.at(0) == "slabs") return timeSlabs(parseShape(words.at(1)), parseBytes(words.at(2)));
  if (words.at(0) == "memory") return measureMemory(words);
  fail("there is no mode '{}'", words[0]);
}

}  // namespace
}  // namespace fscope::benchmarks

int main(int count, char** words) {
  try {
    std::cout << fscope::benchmarks::measure({words + 1, words + count}) << '\n';
  } catch (const std::exception& error) {
    std::cerr << "engine_benchmark: " << error.what() << '\n';
    return 1;
  }
}
