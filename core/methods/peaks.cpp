#include "core/kernels/peaks.h"

#include <algorithm>

#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/peak_lattice.h"
#include "core/pipeline/rings.h"

namespace fscope {
namespace {

/// White noise passes this in about 2 bins of 100 million.
constexpr double ringRatio = 5.6;
constexpr double rayRatio = 3;
/// Higher than for a ring, since a background of a few dozen bins is itself uncertain.
constexpr double lineRatio = 7;
/// Of the strongest ring. Below lie rounding errors, which stand well above each other.
constexpr double floorShare = 1e-5;

/// What the search works with.
struct PeakSearch {
  PeakSearch(Demand& demand, const Job& job, Index count)
      : spectrum(demand, job.data(), job.transform()),
        rings(job),
        summer(demand, rings),
        found(demand.buffer<PeakCandidate>(std::max<Index>(1024, 16 * count))),
        levels(demand.buffer<double>(rings.count)),
        total(demand.buffer<unsigned>(1)) {}

  Spectrum spectrum;
  Rings rings;
  RingSummer summer;
  Demand::Piece<PeakCandidate> found;
  Demand::Piece<double> levels;
  Demand::Piece<unsigned> total;
};

template <class Real>
std::vector<PeakCandidate> findCandidates(Workbench& bench, const PeakSearch& search,
                                          const std::vector<double>& at, double reach) {
  const Rings& rings = search.rings;
  const auto capacity = static_cast<unsigned>(search.found.count());
  double strongest = 0;
  for (const RingTotal& ring : search.summer.sum(bench, RingMeasure::Power, search.spectrum))
    strongest = std::max(strongest, std::sqrt(ring.sums[0]));
  if (strongest == 0) return {};

  // A line has only a bin and its mirror at each radius, so there the ray is all the background.
  const bool isLine = std::ranges::count(rings.metric.step, 0.0) == maxAxes - 1;
  std::vector<double> background;
  for (const RingTotal& ring :
       search.summer.sum(bench, RingMeasure::LogMagnitude, search.spectrum, nullptr, 1 / strongest)) {
    // A ring in the far corner holds little but the lobe of a peak there, so it takes the level further in.
    const bool isInCorner =
        ring.count < 64 && static_cast<double>(background.size()) * rings.width > rings.nyquist;
    background.push_back(isInCorner                  ? background.back()
                         : ring.count > 0 && !isLine ? strongest * std::exp(ring.sums[0] / ring.count)
                                                     : 0);
  }

  PeakCandidate* found = bench[search.found];
  double* levels = bench[search.levels];
  unsigned* count = bench[search.total];
  bench.upload(levels, background);
  FindPeaks<Real> kernel{search.spectrum.geometry().spectrum<Complex<Real>>(search.spectrum.on(bench)),
                         rings.metric,
                         levels,
                         ringRatio,
                         isLine ? lineRatio : rayRatio,
                         isLine ? 24 : 6,
                         floorShare * strongest,
                         found,
                         capacity,
                         count};
  if (!at.empty()) {
    const Grid& grid = kernel.spectrum.grid;
    kernel.corner.emplace();
    kernel.box = {1, 1, 1, 1};
    for (int axis = grid.firstAxis; axis < maxAxes; ++axis) {
      const auto around = static_cast<int>(std::min<double>(std::ceil(reach), grid.extents[axis] / 2.0));
      (*kernel.corner)[axis] = static_cast<int>(std::lround(at[axis - grid.firstAxis])) - around;
      kernel.box[axis] = std::min(2 * around + 1, grid.extents[axis]);
    }
  }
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

/// Strongest first; of real data, one for each mirror pair.
std::vector<Peak> distinctPeaks(std::vector<PeakCandidate> candidates, const Job& job, double windowTotal,
                                Index count) {
  // The kernel lists them in no order, and ties should fall the same way every time.
  std::ranges::sort(candidates, {}, &PeakCandidate::bin);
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

Table peakTable(const std::vector<Peak>& peaks, const Job& job, const std::string& unit) {
  Table table{"peaks"};
  const auto add = [&](const char* key, const std::string& title, const std::string& ownUnit,
                       bool isComponent, const std::function<double(const Peak&)>& valueOf) {
    std::vector<double> cells(peaks.size());
    std::ranges::transform(peaks, cells.begin(), valueOf);
    table.columns.push_back({key, title, ownUnit, cells, isComponent});
  };
  add("period", "period", unit, false, &Peak::period);
  add("angle", "angle", "degrees", false, [](const Peak& peak) { return peak.frequency.angle; });
  add("amplitude", "amplitude", "value", false, &Peak::amplitude);
  add("contrast", "contrast", "", false, &Peak::contrast);
  const std::vector<std::string> names = axisNamesOf(job);
  for (std::size_t index = 0; index < names.size(); ++index)
    add("bin", "k" + names[index], "bins", true, [=](const Peak& peak) { return peak.frequency.bin[index]; });
  for (std::size_t index = 0; index < names.size(); ++index)
    add("frequency", "f" + names[index], "cycles/" + unit, true,
        [=](const Peak& peak) { return peak.frequency.cycles[index]; });
  if (names.size() > 2)
    add("elevation", "elevation", "degrees", false,
        [](const Peak& peak) { return peak.frequency.elevation; });
  return table;
}

/// As forMeasuring, but always under Hann, unpadded, and with the frames of a stack averaged.
Job forPeakFinding(const Job& job) {
  Recipe recipe = forMeasuring(job).recipe();
  recipe.remove<PadStep>().add(WindowStep{WindowKind::Hann}).add(AverageStep{job.transform().tile, true});
  if (recipe.findOr<DetrendStep>().trend == Trend::None) recipe.add(DetrendStep{Trend::Mean});
  return job.with(recipe);
}

struct Peaks {
  static constexpr MethodInfo info{
      .about = {"peaks", "Peaks", "List the strongest peaks with period, angle and amplitude"},
      .example = "peaks lattice.dm3 --count 6",
      .takes = MethodInfo::Takes::Signal,
      .stepFlags = "--axes --roi --detrend --tile"};

  Index count = 10;
  std::vector<double> at;
  double reach = 3;

  void parameters(Parameters& declare) {
    declare("count", count,
            {.range = {1, RemovePeaksStep::mostPeaks}, .help = "How many at most", .example = "6"});
    declare("at", at,
            {.unit = "bins",
             .range = {-maxAxisLength, maxAxisLength},
             .none = "",
             .help = "Measure only the strongest spot near these signed bins, however weak, such as 12,-30"});
    declare("reach", reach, {.unit = "bins", .range = {1, 1000}, .help = "How far from there to look"});
  }

  Work plan(const MethodInputs& inputs, Demand& demand) const {
    const Job job = forPeakFinding(*inputs.job);
    requireVariation(job);
    const std::vector<double> place = at.empty() ? at : job.binsOf(at, "bin");
    return [=, this, &inputs, search = PeakSearch(demand, job, count)](Workbench& bench) {
      const auto candidates = visitPrecision(job.transform().precision, [&]<class Real>(Real) {
        return findCandidates<Real>(bench, search, place, reach);
      });
      const std::vector<Peak> peaks =
          distinctPeaks(candidates, job, search.spectrum.windowSums(bench).weights, at.empty() ? count : 1);
      Report report = reportOn(*inputs.job, search.rings.lengths.unit);
      if (peaks.empty()) report.notices.emplace_back("no peak stands above the background");
      if (!at.empty() && !peaks.empty() && peaks.front().contrast < ringRatio)
        report.notices.push_back(fmt::format("the spot is only {:.1f} times its background, and may be noise",
                                             peaks.front().contrast));
      report.table = peakTable(peaks, job, search.rings.lengths.unit);
      for (const Peak& peak : peaks) report.marks.push_back(spotAt(peak, job).centre);
      return report;
    };
  }
};

}  // namespace

Method peaksMethod() { return methodOf<Peaks>(); }

}  // namespace fscope
