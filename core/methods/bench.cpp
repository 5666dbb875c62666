#include <algorithm>
#include <chrono>
#include <random>

#include "core/methods/base/definition.h"
#include "core/methods/base/described_transform.h"
#include "core/pipeline/spectrum.h"

namespace fscope {
namespace {

/// Noise, since a GPU runs faster on zeros.
Array noiseArray(const Shape& shape, SampleType type) {
  Array pattern({4099}, SampleType::Complex128);
  std::mt19937 generator(1);
  std::uniform_real_distribution<double> uniform(0, 100);
  for (auto& value : pattern.values<std::complex<double>>()) value = {uniform(generator), uniform(generator)};
  pattern = pattern.converted(type);
  Array noise(shape, type);
  for (Index done = 0; done < noise.bytes(); done += pattern.bytes())
    std::copy_n(pattern.data(), std::min(pattern.bytes(), noise.bytes() - done), noise.data() + done);
  return noise;
}

/// The first time, then the others in rising order.
std::vector<double> timeForward(Workbench& bench, const Spectrum& spectrum, const Progress& progress) {
  constexpr double enoughSeconds = 0.3;
  bench[spectrum.source()];
  std::vector<double> times;
  for (double total = 0; times.size() < 4 || (total < enoughSeconds && times.size() < 200);) {
    progress.report("Timing", std::min(1.0, total / enoughSeconds));
    spectrum.outdate(bench);
    const auto start = std::chrono::steady_clock::now();
    spectrum.on(bench);
    bench.finish();
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (times.size() > 1) total += times.back();
  }
  std::sort(times.begin() + 1, times.end());
  return times;
}

/// One forward transform of resident random data: the median after a warm-up.
struct Timings {
  static constexpr MethodInfo info{.about = {"bench", "Timings", "Time shapes side by side"},
                                   .example = "bench 256x64x256 160x64x224 224x64x160",
                                   .takes = MethodInfo::Takes::Nothing,
                                   .aim = MethodInfo::Aim::Check};

  std::vector<Shape> shapes{{256, 64, 256}, {160, 64, 224}, {224, 64, 160}, {4096, 4096}, {4093, 4093}};
  DescribedTransform kind;

  void parameters(Parameters& declare) {
    declare("shapes", shapes, {.help = "Default: a few common ones", .example = "16x12"});
    kind.parameters(declare);
  }

  void check() const { kind.check(); }

  Report run(Lab& lab) const {
    std::vector<double> seconds, relative, perSample, planning;
    std::vector<Index> work, slabs;
    for (const Shape& shape : shapes) {
      Demand described;
      const Job empty = kind.jobOn(Array(shape, kind.type(), nullptr));
      static_cast<void>(Spectrum(described, empty.data(), empty.transform()));
      if (const Schedule forecast = lab.predict(described, {}); !forecast.canRun())
        throw OutOfMemory(forecast.whyNot);

      Demand demand;
      const Spectrum spectrum(demand, noiseArray(shape, kind.type()), empty.transform());
      std::vector<double> times;
      const Schedule schedule = lab.run(demand, {.needsChosenDevice = true}, [&](Workbench& bench) {
        times = timeForward(bench, spectrum, lab.progress());
      });
      seconds.push_back(times[(times.size() + 1) / 2]);
      relative.push_back(seconds.back() / seconds.front());
      perSample.push_back(seconds.back() * 1e9 / static_cast<double>(elementCount(shape)));
      planning.push_back(std::max(0.0, times.front() - seconds.back()));
      work.push_back(schedule.workBytes);
      slabs.push_back(schedule.slabs);
    }
    return {.table = Table{"results",
                           {{"shape", "shape", "", shapes},
                            {"seconds", "time", "s", seconds},
                            {"relative", "relative", "", relative},
                            {"nanoseconds_per_sample", "per sample", "ns", perSample},
                            {"plan_seconds", "first run adds", "s", planning},
                            {"work_bytes", "work area", "B", work},
                            {"slabs", "slabs", "", slabs}}}};
  }
};

}  // namespace

Method benchMethod() { return methodOf<Timings>(); }

}  // namespace fscope
