#include "core/methods/base/spots/spot_search.h"

#include <algorithm>

#include "core/methods/base/measuring.h"

namespace fscope {
namespace {

/// The arithmetic over the geometric mean of powers that are each the mean of so many independent ones.
double meanOverGeometric(double terms) { return std::exp(1 / (2 * terms) + 0.0772 / (terms * terms)); }

/// The magnitude, over the geometric mean, that such noise passes in about 2 bins of 100 million, and in a
/// large spectrum in fewer. This is Wilson and Hilferty's form of the tail of the gamma distribution.
double noiseRatio(double terms, double bins) {
  const double spread = 1 / (9 * terms), sigmas = std::max(5.15, std::sqrt(2 * std::log(4 * bins)));
  return std::max(2.0,
                  std::sqrt(std::pow(1 - spread + sigmas * std::sqrt(spread), 3) * meanOverGeometric(terms)));
}

double medianOf(std::vector<double> values) {
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

std::vector<SpotSearch::Level> levelsOf(Demand& demand, const Job& job, double widest) {
  constexpr Index leastLength = 48;
  std::vector<SpotSearch::Level> levels;
  Transform transform = job.transform();
  std::vector<int> factors(transform.axes.size(), 1);
  for (Index offset = 0;;) {
    const Rings rings(FrequencyGrid(transform, job.calibration()));
    levels.push_back({overFourAxes(factors, 1), Geometry::ofSpectrum(transform), rings,
                      RingSummer(demand, rings), offset});
    if (levels.size() > 1) offset += roundUp(levels.back().geometry.bytes(), bufferAlignment);
    const Index longest = std::ranges::max(alongAxes(transform.paddedShape, transform.axes));
    if (longest < (factors.size() == 1 ? 4 : 2) * leastLength || 6 * std::ranges::max(factors) > widest)
      return levels;
    for (std::size_t index = 0; index < factors.size(); ++index) {
      Index& length = transform.paddedShape[transform.axes[index]];
      if (2 * length <= longest) continue;
      length = ceilDiv(length, 2);
      factors[index] *= 2;
    }
  }
}

}  // namespace

Position Patch::binOf(Index index) const {
  Position bin =
      movedTo(rowAt(index / box[lastAxis], box), lastAxis, static_cast<int>(index % box[lastAxis]));
  std::ranges::transform(bin, corner, bin.begin(), std::plus<>());
  return bin;
}

double SpotSearch::Finding::meanPower(const PeakCandidate& candidate, bool isBroad) const {
  const double skirts = isBroad ? 0.2 : 0.01;
  // The few bins of the ray are the poorer measure, and hold a strong peak's own skirts.
  const bool followsRay = candidate.ring == 0 || (candidate.ray > 2 * candidate.ring &&
                                                  candidate.ray > skirts * candidate.magnitude);
  return power(followsRay ? candidate.ray : candidate.ring) * meanOverGeometric(terms);
}

SpotSearch::SpotSearch(Demand& demand, const Job& job, Index count, double widest)
    : spectrum_(demand, job.data(), job.transform()),
      levels_(levelsOf(demand, job, widest)),
      coarser_(
          demand.scratch(levels_.size() > 1 ? levels_.back().offset + levels_.back().geometry.bytes() : 0)),
      found_(demand.buffer<PeakCandidate>(std::max<Index>(1024, 16 * count))),
      background_(demand.buffer<double>(
          std::ranges::max(levels_, {}, [](const Level& level) { return level.rings.count; }).rings.count)),
      patches_(demand.buffer<double>(Index{1} << (job.transform().axes.size() > 2 ? 17 : 15))),
      corners_(demand.buffer<Position>(1024)),
      total_(demand.buffer<unsigned>(1)) {}

void* SpotSearch::valuesOf(Workbench& bench, std::size_t level) const {
  return level == 0 ? spectrum_.on(bench) : bench[coarser_] + levels_[level].offset;
}

/// A line has only a bin and its mirror at each radius, so there the ray is all the background.
bool SpotSearch::isLine() const {
  return std::ranges::count(levels_[0].rings.metric.step, 0.0) == maxAxes - 1;
}

std::vector<RingTotal> SpotSearch::ringsOf(Workbench& bench, std::size_t level, double unit) const {
  const Level& own = levels_[level];
  return own.summer.sum(bench, RingMeasure::LogMagnitude, own.geometry, valuesOf(bench, level), nullptr,
                        1 / unit);
}

std::pair<SpotSearch::Background, double> SpotSearch::firstBackground(Workbench& bench) const {
  // A guess at the unit mostly spares a pass for the powers alone.
  double unit =
      std::max(spectrum_.data().bounds().magnitude(), 1e-30) * std::sqrt(levels_[0].geometry.transformSize());
  std::vector<RingTotal> rings = ringsOf(bench, 0, unit);
  const double strongest =
      std::sqrt(std::ranges::max(rings, {}, [](const RingTotal& ring) { return ring.sums[1]; }).sums[1]);
  if (strongest == 0) return {};
  if (strongest < 1e-5 * unit) rings = ringsOf(bench, 0, unit = strongest);
  return {backgroundOf(0, rings, unit), strongest};
}

SpotSearch::Background SpotSearch::backgroundOf(std::size_t level, const std::vector<RingTotal>& rings,
                                                double unit) const {
  const Level& own = levels_[level];
  Background background;
  std::vector<double> logs, spreads;
  for (const RingTotal& ring : rings) {
    logs.push_back(ring.count > 0 ? ring.sums[0] / ring.count : 0);
    // A ring in the far corner holds little but the lobe of a peak there, so it takes the level further in.
    const bool isInCorner =
        ring.count < 64 && static_cast<double>(background.rings.size()) * own.rings.width > own.rings.nyquist;
    background.rings.push_back(isInCorner                    ? background.rings.back()
                               : ring.count > 0 && !isLine() ? unit * std::exp(logs.back())
                                                             : 0);
    if (isLine() && logs.size() > 3) spreads.push_back(std::abs(logs.back() - logs.end()[-4]));
    if (!isLine() && ring.count >= 64 && ring.sums[1] > 0)
      spreads.push_back(std::log(ring.sums[1] / ring.count / unit / unit) - 2 * logs.back());
  }

  // Frames and tiles need not be independent, so the scatter says how many count.
  double most = spectraAveragedBy(spectrum_.transform());
  for (const int factor : own.factor) most *= factor > 1 ? 0.8 * factor : 1;
  if (spreads.size() < 8) return background;
  const double spread = std::max(medianOf(spreads), 1e-9);
  background.isUneven = !isLine() && spread > 0.75;
  background.terms = std::clamp(isLine() ? 0.11 / (spread * spread) + 0.3 : 0.5 / spread + 0.14, 1.0, most);
  return background;
}

template <class Real>
FindPeaks<Real> SpotSearch::finder(Workbench& bench, std::size_t level, const Background& background,
                                   double strongest) const {
  // Below lie rounding errors, which stand well above each other.
  constexpr double floorShare = 1e-5;
  bench.upload(bench[background_], background.rings);
  return {.spectrum = levels_[level].geometry.spectrum<Complex<Real>>(valuesOf(bench, level)),
          .metric = levels_[level].rings.metric,
          .ringBackground = bench[background_],
          .rayReach = isLine() ? 24 : 6,
          .floor = floorShare * strongest,
          .found = bench[found_],
          .capacity = static_cast<unsigned>(found_.count()),
          .count = bench[total_]};
}

template <class Real>
std::vector<PeakCandidate> SpotSearch::list(Workbench& bench, FindPeaks<Real> kernel) const {
  while (true) {
    bench.upload(kernel.count, std::vector{0U});
    bench.run(kernel);
    const unsigned total = bench.fetch(kernel.count, 1).front();
    std::vector<PeakCandidate> candidates = bench.fetch(kernel.found, std::min(total, kernel.capacity));
    // The kernel lists them in no order, and ties should fall the same way every time.
    std::ranges::sort(candidates, {},
                      [](const PeakCandidate& each) { return std::pair(-each.magnitude, each.bin); });
    if (total <= kernel.capacity) return candidates;
    // Too many to list: look again for the stronger half.
    const double median = candidates[kernel.capacity / 2].magnitude * 0.999;
    if (median <= kernel.floor) return candidates;
    kernel.floor = median;
  }
}

std::vector<SpotSearch::Finding> SpotSearch::search(Workbench& bench, double sensitivity) const {
  std::vector<Finding> findings(levels_.size());
  const auto first = firstBackground(bench);
  const double strongest = first.second;
  bool isUneven = false;
  for (std::size_t level = 0; level < levels_.size() && strongest > 0; ++level) {
    visitPrecision(spectrum_.transform().precision, [&]<class Real>(Real) {
      const auto blockOf = [&](std::size_t index) {
        return levels_[index].geometry.spectrum<Complex<Real>>(valuesOf(bench, index));
      };
      if (level > 0) bench.run(ShrinkPower<Real>{blockOf(level - 1), blockOf(level)});
      const Background background =
          level == 0 ? first.first : backgroundOf(level, ringsOf(bench, level, strongest), strongest);
      const double bins = levels_[level].geometry.transformSize();
      // The far tail of a mean with unequal weights is that of fewer terms than its scatter says.
      double inTail = background.terms;
      for (const int factor : levels_[level].factor)
        inTail = std::max(1.0, factor > 1 ? 0.75 * inTail : inTail);
      // A background of a few dozen bins is itself uncertain.
      constexpr double ofFewBins = 1.13;
      const double ratio = std::pow(noiseRatio(inTail, bins), (isLine() ? ofFewBins : 1) / sensitivity);
      FindPeaks<Real> kernel = finder<Real>(bench, level, background, strongest);
      kernel.ringRatio = ratio;
      kernel.rayRatio = isLine() ? ratio : std::min(ratio, std::pow(3, 1 / sensitivity));
      const double alongRidge =
          std::min(inTail, findings[0].terms * std::ranges::max(levels_[level].factor) * 0.8);
      kernel.ridgeRatio = isLine() ? ratio
                                   : std::pow(noiseRatio(level == 0 ? background.terms : alongRidge, bins),
                                              ofFewBins / sensitivity);
      isUneven = isUneven || background.isUneven;
      kernel.surroundRatio = isLine() ? 0 : isUneven ? kernel.ridgeRatio : std::pow(ratio, 0.83);
      findings[level] = {list(bench, kernel), ratio, background.terms};
    });
  }
  return findings;
}

std::vector<PeakCandidate> SpotSearch::near(Workbench& bench, const std::vector<double>& bins,
                                            double reach) const {
  const auto first = firstBackground(bench);
  if (first.second == 0) return {};
  return visitPrecision(spectrum_.transform().precision, [&]<class Real>(Real) {
    FindPeaks<Real> kernel = finder<Real>(bench, 0, first.first, first.second);
    const Grid& grid = kernel.spectrum.grid;
    kernel.corner.emplace();
    kernel.box = {1, 1, 1, 1};
    for (int axis = grid.firstAxis; axis < maxAxes; ++axis) {
      const auto around = static_cast<int>(std::min<double>(std::ceil(reach), grid.extents[axis] / 2.0));
      (*kernel.corner)[axis] = static_cast<int>(std::lround(bins[axis - grid.firstAxis])) - around;
      kernel.box[axis] = std::min(2 * around + 1, grid.extents[axis]);
    }
    return list(bench, kernel);
  });
}

std::vector<Patch> SpotSearch::patches(Workbench& bench, std::size_t level,
                                       const std::vector<Position>& centres, int radius) const {
  const Geometry& geometry = levels_[level].geometry;
  Position box{1, 1, 1, 1};
  for (int axis = geometry.grid.firstAxis; axis < maxAxes; ++axis)
    box[axis] = 2 * std::min(radius, (geometry.grid.extents[axis] - 1) / 2) + 1;
  const Index size = Domain{box}.totalCost(), atOnce = std::min(corners_.count(), patches_.count() / size);
  std::vector<Patch> result;
  for (Index first = 0; first < std::ssize(centres); first += atOnce) {
    std::vector<Position> corners(centres.begin() + first,
                                  centres.begin() + std::min(first + atOnce, std::ssize(centres)));
    for (Position& corner : corners)
      std::ranges::transform(corner, box, corner.begin(),
                             [](int centre, int side) { return centre - side / 2; });
    bench.upload(bench[corners_], corners);
    visitPrecision(geometry.precision, [&]<class Real>(Real) {
      bench.run(GatherPatches<Real>{geometry.spectrum<Complex<Real>>(valuesOf(bench, level)), bench[corners_],
                                    static_cast<int>(corners.size()), box, bench[patches_]});
    });
    const std::vector<double> powers = bench.fetch(bench[patches_], size * std::ssize(corners));
    for (Index index = 0; index < std::ssize(corners); ++index)
      result.push_back(
          {corners[index], box, {powers.begin() + index * size, powers.begin() + (index + 1) * size}});
  }
  return result;
}

}  // namespace fscope
