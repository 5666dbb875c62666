#include "core/analysis/peaks.h"

#include <algorithm>

#include "core/analysis/profile.h"
#include "core/analysis/rings.h"
#include "core/engine/tables.h"
#include "core/kernels/peaks.h"

namespace fscope {
namespace {

/// White noise passes this in about 2 bins of 100 million.
constexpr double ringRatio = 5.6;
constexpr double rayRatio = 3;
/// Higher than for a ring, since a background of a few dozen bins is itself uncertain.
constexpr double lineRatio = 7;
/// Of the strongest ring. Below lie rounding errors, which stand well above each other.
constexpr double floorShare = 1e-5;

template <class Real>
std::vector<PeakCandidate> findCandidates(Workbench& bench, const Job& job, const Rings& rings,
                                          unsigned capacity) {
  const Geometry geometry = Geometry::ofSpectrum(job.transform());
  void* spectrum = measuredSpectrum(bench, job);
  double strongest = 0;
  for (const RingTotal& ring : sumRings(bench, geometry, rings, RingMeasure::Power, spectrum))
    strongest = std::max(strongest, std::sqrt(ring.sums[0]));
  if (strongest == 0) return {};

  // A line has only a bin and its mirror at each radius, so there the ray is all the background.
  const bool isLine = std::ranges::count(rings.metric.step, 0.0) == maxAxes - 1;
  std::vector<double> background;
  for (const RingTotal& ring :
       sumRings(bench, geometry, rings, RingMeasure::LogMagnitude, spectrum, nullptr, 1 / strongest)) {
    // A ring in the far corner holds little but the lobe of a peak there, so it takes the level further in.
    const bool isInCorner =
        ring.count < 64 && static_cast<double>(background.size()) * rings.width > rings.nyquist;
    background.push_back(isInCorner                  ? background.back()
                         : ring.count > 0 && !isLine ? strongest * std::exp(ring.sums[0] / ring.count)
                                                     : 0);
  }

  auto* found = bench.exchange<PeakCandidate>();
  auto* levels = reinterpret_cast<double*>(found + capacity);
  auto* count = reinterpret_cast<unsigned*>(levels + rings.count);
  bench.upload(levels, background);
  FindPeaks<Real> kernel{geometry.spectrum<Complex<Real>>(spectrum),
                         rings.metric,
                         levels,
                         ringRatio,
                         isLine ? lineRatio : rayRatio,
                         isLine ? 24 : 6,
                         floorShare * strongest,
                         found,
                         capacity,
                         count};
  while (true) {
    bench.upload(count, std::vector{0U});
    bench.run(kernel);
    const unsigned total = bench.fetch(count, 1).front();
    std::vector<PeakCandidate> candidates = bench.fetch(found, std::min(total, capacity));
    if (total <= capacity) return candidates;
    // Too many to list: look again for the stronger half.
    std::ranges::nth_element(candidates, candidates.begin() + capacity / 2, {}, &PeakCandidate::magnitude);
    const double median = candidates[capacity / 2].magnitude * 0.999;
    if (median <= kernel.floor) return candidates;
    kernel.floor = median;
  }
}

Peak refine(const PeakCandidate& candidate, const Job& job, double windowTotal) {
  const Transform& transform = job.transform();
  const Grid grid = Geometry::ofSpectrum(transform).grid;
  std::vector<double> bin;
  double response = 1;
  int side = 0;  // Of the mirror pair: the sign of the last bin that is not 0.
  for (int axis = grid.firstAxis; axis < maxAxes; ++axis) {
    const int whole = signedBin(candidate.bin[axis], grid.extents[axis]);
    const double offset = std::clamp(candidate.offset[axis], -0.5, 0.5);
    bin.push_back(whole + offset);
    if (offset != 0)
      response *= std::sin(pi<double> * offset) / (pi<double> * offset) / (1 - offset * offset);
    side = whole != 0 ? whole : side;
  }
  if (transform.real && side < 0)
    std::ranges::transform(bin, bin.begin(), [](double value) { return 0 - value; });
  const bool hasMirror = transform.real && grid.mirror(candidate.bin) != candidate.bin;
  return {job.frequencyOfBin(bin), (hasMirror ? 2 : 1) * candidate.magnitude / windowTotal / response,
          candidate.contrast};
}

/// Two bins of equal height, or a bin and its mirror, each make a candidate.
bool isSamePeak(const Peak& a, const Peak& b, const Transform& transform) {
  const auto liesAt = [&](double sign) {
    for (std::size_t index = 0; index < transform.axes.size(); ++index) {
      const auto length = static_cast<double>(transform.paddedShape[transform.axes[index]]);
      if (std::abs(std::remainder(a.frequency.bin[index] - sign * b.frequency.bin[index], length)) > 1)
        return false;
    }
    return true;
  };
  return liesAt(1) || (transform.real && liesAt(-1));
}

std::vector<Peak> findPeaksOfInverse(Engine& engine, const Job& job, int count, const Progress& progress) {
  Recipe recipe = job.recipe();
  recipe.output = {.layer = Layer::Image};
  const Job image(engine.output(Job(job.data(), recipe), progress),
                  Recipe().add(TransformStep{.axes = job.transform().axes}));
  const ForgetOnExit cleanUp(engine, image.data());
  return findPeaks(engine, image, count, progress);
}

}  // namespace

Job forPeakFinding(const Job& job) {
  Job measuring = forMeasuring(job);
  if (job.transform().stored) return measuring;
  Recipe recipe = measuring.recipe();
  recipe.remove<PadStep>()
      .add(WindowStep{WindowKind::Hann})
      .add(AverageStep{job.transform().average.tile, true});
  if (recipe.findOr<DetrendStep>().trend == Trend::None) recipe.add(DetrendStep{Trend::Mean});
  Job finding(job.data(), recipe);
  finding.provisional = job.provisional;
  return finding;
}

std::vector<Peak> findPeaks(Engine& engine, const Job& original, int count, const Progress& progress) {
  if (count < 1 || count > mostPeaks) fail<UsageError>("the number of peaks must be from 1 to {}", mostPeaks);
  if (original.transform().stored) return findPeaksOfInverse(engine, original, count, progress);
  const Job job = forPeakFinding(original);
  requireVariation(job);
  const Rings rings(job);
  const unsigned capacity = std::max(1024U, 16U * count);
  std::vector<PeakCandidate> candidates;
  engine.run({.transform = job.transform(),
              .exchangeBytes = rings.sumBytes() + capacity * Index{sizeof(PeakCandidate)},
              .provisional = job.provisional},
             progress, [&](Workbench& bench) {
               candidates = visitPrecision(job.transform().precision, [&]<class Real>(Real) {
                 return findCandidates<Real>(bench, job, rings, capacity);
               });
             });

  // The kernel lists them in no order, and ties should fall the same way every time.
  std::ranges::sort(candidates, {}, &PeakCandidate::bin);
  const double windowTotal = windowSum(job.transform(), 1);
  std::vector<Peak> all(candidates.size());
  std::ranges::transform(candidates, all.begin(),
                         [&](const PeakCandidate& each) { return refine(each, job, windowTotal); });
  std::ranges::stable_sort(all, std::greater<>(), &Peak::amplitude);
  std::vector<Peak> peaks;
  for (const Peak& peak : all) {
    if (std::ssize(peaks) == count) break;
    if (std::ranges::none_of(peaks,
                             [&](const Peak& known) { return isSamePeak(peak, known, job.transform()); }))
      peaks.push_back(peak);
  }
  return peaks;
}

Table toTable(const std::vector<Peak>& peaks, const Job& job) {
  const std::vector<int>& axes = job.transform().axes;
  const std::string unit = job.frequencyOfBin(std::vector(axes.size(), 0.0)).unit;
  Table table{{fmt::format("period ({})", unit), "angle (degrees)", "amplitude (value)", "contrast"}};
  for (const int axis : axes)
    table.headers.push_back(fmt::format("k{} (bins)", axisName(axis, job.data().rank())));
  for (const int axis : axes)
    table.headers.push_back(fmt::format("f{} (cycles/{})", axisName(axis, job.data().rank()), unit));
  for (const Peak& peak : peaks) {
    auto& row = table.rows.emplace_back(
        std::vector<Table::Cell>{peak.period(), peak.frequency.angle, peak.amplitude, peak.contrast});
    row.insert(row.end(), peak.frequency.bin.begin(), peak.frequency.bin.end());
    row.insert(row.end(), peak.frequency.cycles.begin(), peak.frequency.cycles.end());
  }
  return table;
}

SpotStep spotAt(const Peak& peak, const Job& job, double soft) {
  SpotStep spot{.centre = job.spacingIn(peak.frequency.unit), .unit = "px", .style = {false, soft}};
  double distance = 0;
  for (const double bin : peak.frequency.bin) distance = std::hypot(distance, bin);
  spot.radius = std::clamp(distance - std::max(soft / 2, 0.5), 0.0, spot.radius);
  std::ranges::transform(spot.centre, peak.frequency.cycles, spot.centre.begin(), std::multiplies<>());
  return spot;
}

}  // namespace fscope
