#include "core/engine/sizes.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <random>

#include "core/engine/layers.h"
#include "core/engine/spectrum.h"

namespace fscope {
namespace {

SampleType storedTypeOf(const SizeQuery& query) {
  return query.storedType.value_or(floatingType(query.precision, query.complex));
}

Recipe recipeOf(const SizeQuery& query) {
  TransformStep step{.basis = query.basis, .axes = query.axes, .precision = query.precision};
  for (int axis = 0; query.axes.empty() && axis < std::ssize(query.shape); ++axis) step.axes.push_back(axis);
  return Recipe().add(step);
}

Demand demandOf(const SizeQuery& query, const Shape& shape) {
  return {.transform =
              resolveTransform(shape, storedTypeOf(query), Calibration(shape.size()), {}, recipeOf(query)),
          .roundTrip = query.verify,
          .isLoaded = false};
}

SizeReport reportOf(const Schedule& schedule) {
  const Needs& needs = schedule.needs;
  return {.device = schedule.device,
          .deviceName = schedule.deviceName,
          .inputBytes = needs.inputBytes,
          .spectrumBytes = needs.spectrumBytes,
          .workBytes = schedule.wholeWorkBytes,
          .wholeBytes = needs.totalBytes + schedule.wholeWorkBytes,
          .peakBytes = schedule.peakBytes,
          .hostBytes = schedule.device == "cpu" ? 0 : schedule.hostBytes(),
          .budgetBytes = schedule.budgetBytes,
          .fits = schedule.fits,
          .canRun = schedule.canRun(),
          .slabs = schedule.slabs,
          .estimated = schedule.estimated,
          .whyNot = schedule.whyNot};
}

Index previousFastLength(Index length) {
  Index low = 1;
  for (Index high = length; low < high;) {
    const Index middle = (low + high + 1) / 2;
    if (nextFastLength(middle) <= length)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

/// Each question costs cuFFT up to half a second, so this tries the longest side that the data allow, then
/// the next fast one below it, and goes on with that one's work area as a guide.
Index largestCube(Engine& engine, const SizeQuery& query, Index budget, const Progress& progress) {
  const auto cube = [&](Index side) {
    Demand demand = demandOf(query, Shape(query.shape.size(), side));
    demand.inOnePiece = true;
    return demand;
  };
  const double mostBySize =
      std::pow(static_cast<double>(maxElements), 1 / static_cast<double>(query.shape.size()));
  Index most = std::min(maxAxisLength, static_cast<Index>(mostBySize - 1e-6));
  for (double workShare = 0; most > 0;) {
    Index side = 0;
    while (side < most) {
      const Index middle = (side + most + 1) / 2;
      const Needs needs(cube(middle));
      if (needs.totalBytes + static_cast<Index>(workShare * static_cast<double>(needs.spectrumBytes)) <=
          budget)
        side = middle;
      else
        most = middle - 1;
    }
    if (side == 0) break;
    for (const Index candidate : {side, previousFastLength(side)}) {
      progress.report("Finding the largest cube", 0.5);
      const Schedule schedule = engine.predict(cube(candidate), query.gpuMemory);
      if (schedule.fits) return candidate;
      workShare =
          static_cast<double>(schedule.wholeWorkBytes) / static_cast<double>(schedule.needs.spectrumBytes);
      most = candidate - 1;
    }
  }
  return 0;
}

std::vector<ShapeCost> fasterShapes(Engine& engine, const SizeQuery& query, const Schedule& own,
                                    const Progress& progress) {
  const auto nearPowerOfTwo = [](Index length) {
    const auto power = static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(length)));
    return 4 * power <= 5 * length ? power : nextFastLength(length);
  };
  const std::vector<int> axes = demandOf(query, query.shape).transform.axes;
  const bool isFast =
      std::ranges::all_of(axes, [&](int axis) { return largestPrimeFactor(query.shape[axis]) <= 7; });
  std::vector<ShapeCost> found;
  for (const auto& nearby :
       {std::function(nextFastLength), std::function(previousFastLength), std::function(nearPowerOfTwo)}) {
    Shape shape = query.shape;
    for (const int axis : axes) shape[axis] = nearby(shape[axis]);
    if (shape == query.shape || elementCount(shape) > maxElements ||
        std::ranges::find(found, shape, &ShapeCost::shape) != found.end())
      continue;
    progress.report("Trying nearby shapes", 0.25);
    Demand demand = demandOf(query, shape);
    demand.inOnePiece = true;
    const Schedule schedule = engine.predict(demand, query.gpuMemory);
    if (!isFast || schedule.wholeWorkBytes < own.wholeWorkBytes)
      found.push_back({shape, schedule.wholeWorkBytes, schedule.needs.totalBytes + schedule.wholeWorkBytes});
  }
  return found;
}

/// Noise, since a GPU runs faster on zeros.
Array noiseArray(const SizeQuery& query) {
  const SampleType type = storedTypeOf(query);
  Array pattern({4099}, SampleType::Complex128);
  std::mt19937 generator(1);
  std::uniform_real_distribution<double> uniform(0, 100);
  for (auto& value : pattern.values<std::complex<double>>()) value = {uniform(generator), uniform(generator)};
  pattern = pattern.converted(type);
  Array noise(query.shape, type);
  for (Index done = 0; done < noise.bytes(); done += pattern.bytes())
    std::copy_n(pattern.data(), std::min(pattern.bytes(), noise.bytes() - done), noise.data() + done);
  return noise;
}

}  // namespace

SizeReport planSize(Engine& engine, const SizeQuery& query, const Progress& progress) {
  progress.report("Planning", 0);
  const Schedule schedule = engine.predict(demandOf(query, query.shape), query.gpuMemory);
  SizeReport report = reportOf(schedule);
  report.fasterShapes = fasterShapes(engine, query, schedule, progress);
  report.largestCube = largestCube(engine, query, schedule.budgetBytes, progress);
  return report;
}

SizeReport planJob(Engine& engine, const Job& job) {
  Demand demand = viewingDemand(job);
  demand.isForecast = true;
  return reportOf(engine.predict(demand));
}

Timing timeSize(Engine& engine, const SizeQuery& query, const Progress& progress) {
  Demand demand = demandOf(query, query.shape);
  const Schedule schedule = engine.predict(demand);
  if (!schedule.canRun()) throw OutOfMemory(schedule.whyNot);
  const Job job(noiseArray(query), recipeOf(query));
  demand.isLoaded = true;
  demand.needsChosenDevice = true;
  const ForgetOnExit cleanUp(engine, job.data());

  std::vector<double> times;
  const Progress quiet{progress.stop};
  engine.run(demand, quiet, [&](Workbench& bench) {
    constexpr double enoughSeconds = 0.3;
    bench.source(job.data());
    times.clear();
    for (double total = 0; times.size() < 4 || (total < enoughSeconds && times.size() < 200);) {
      progress.report("Timing", std::min(1.0, total / enoughSeconds));
      bench.residents().invalidate();
      const auto start = std::chrono::steady_clock::now();
      spectrumOf(bench, job.data(), job.transform(), Role::Viewed);
      bench.finish();
      times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
      if (times.size() > 1) total += times.back();
    }
  });
  const double first = times.front();
  std::sort(times.begin() + 1, times.end());
  const double median = times[(times.size() + 1) / 2];
  return {.shape = query.shape,
          .device = engine.lastRun().device.id,
          .seconds = median,
          .planSeconds = std::max(0.0, first - median),
          .nanosecondsPerSample = median * 1e9 / static_cast<double>(job.data().size()),
          .workBytes = schedule.workBytes,
          .slabs = engine.lastRun().slabs};
}

}  // namespace fscope
