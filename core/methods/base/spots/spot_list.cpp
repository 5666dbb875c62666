#include "core/methods/base/spots/spot_list.h"

#include <algorithm>

namespace fscope {
namespace {

double lengthOf(const std::array<double, maxAxes>& vector) {
  return std::hypot(std::hypot(vector[0], vector[1]), std::hypot(vector[2], vector[3]));
}

Position nearestBin(const std::array<double, maxAxes>& place, const Position& factor) {
  Position bin{};
  std::ranges::transform(place, factor, bin.begin(),
                         [](double own, int cell) { return static_cast<int>(std::lround(own / cell)); });
  return bin;
}

/// The full width at half of a magnitude's height, in the σ of the power.
constexpr double widthInSigmas = 2 / Spot::sharpSigma;

}  // namespace

SpotList::SpotList(Workbench& bench, const SpotSearch& search, double sensitivity, Index count,
                   const std::vector<double>& at, double reach)
    : bench_(bench),
      search_(search),
      grid_(search.levels()[0].geometry.grid),
      isReal_(search.spectrum().transform().real),
      at_(at),
      reach_(reach),
      findings_(search.search(bench, sensitivity)) {
  for (std::size_t level = 0; level < findings_.size(); ++level) {
    const double cell = std::ranges::max(search.levels()[level].factor);
    std::vector<PeakCandidate> chosen;
    Index rank = 0;
    for (const PeakCandidate& candidate : findings_[level].candidates) {
      const bool isNear =
          !at.empty() &&
          lengthOf(between(overFourAxes(at, 0.0), placeOf(level, candidate.bin))) < 2 * reach + 4 * cell;
      if ((++rank <= 4 * count + 64 || isNear) && !isExplained(level, candidate)) chosen.push_back(candidate);
    }
    for (const Found& found : measure(level, chosen)) add(found);
  }
  std::ranges::stable_sort(found_, std::greater<>(), [&](const Found& found) {
    return found.spot.height * (isReal_ && !found.spot.isOwnMirror ? 2 : 1);
  });
  dropSideLobes();
}

SpotList::Place SpotList::between(const Place& from, const Place& to) const {
  Place direct{}, mirrored{};
  for (int axis = grid_.firstAxis; axis < maxAxes; ++axis) {
    direct[axis] = std::remainder(to[axis] - from[axis], grid_.extents[axis]);
    mirrored[axis] = std::remainder(to[axis] + from[axis], grid_.extents[axis]);
  }
  return isReal_ && lengthOf(mirrored) < lengthOf(direct) ? mirrored : direct;
}

double SpotList::distance(const Spot& spot, const Place& place) const {
  Place offset = between(spot.centre, place);
  std::ranges::transform(offset, spot.sigma, offset.begin(), std::divides<>());
  return lengthOf(offset);
}

SpotList::Place SpotList::placeOf(std::size_t level, const Position& bin) const {
  const SpotSearch::Level& own = search_.levels()[level];
  Place place{};
  for (int axis = 0; axis < maxAxes; ++axis)
    place[axis] = signedBin(bin[axis], own.geometry.grid.extents[axis]) * own.factor[axis];
  return place;
}

SpotNoise SpotList::noiseAt(std::size_t level, const PeakCandidate& candidate, bool isBroad) const {
  return {findings_[level].meanPower(candidate, isBroad), findings_[0].terms};
}

bool SpotList::isExplained(std::size_t level, const PeakCandidate& candidate) const {
  if (level == 0) return false;
  const Position& factor = search_.levels()[level].factor;
  double explained = 0;
  for (const Found& found : found_) {
    Spot blurred = found.spot;
    for (int axis = 0; axis < maxAxes; ++axis)
      blurred.sigma[axis] = std::sqrt(power(blurred.sigma[axis]) + (power(factor[axis]) - 1) / 6.0);
    const bool overlapsMirror = isReal_ && !blurred.isOwnMirror && distance(blurred, Place{}) > 3 &&
                                meetsItsMirror(candidate.bin, search_.levels()[level].geometry.grid);
    explained += (overlapsMirror ? 4 : 1) * blurred.peakPower(grid_) *
                 std::exp(-power(distance(blurred, placeOf(level, candidate.bin))) / 2);
  }
  return explained >= 0.6 * (power(candidate.magnitude) - noiseAt(level, candidate).power);
}

std::vector<SpotList::Found> SpotList::measure(std::size_t level,
                                               const std::vector<PeakCandidate>& candidates) const {
  std::vector<Found> found, broad;
  for (const PeakCandidate& candidate : candidates) {
    const SpotNoise noise = noiseAt(level, candidate, false);
    const Place place = placeOf(level, candidate.bin);
    std::optional<Spot> spot;
    if (level == 0 && isReal_ && meetsItsMirror(candidate.bin, grid_))
      spot = spotAtNyquist(search_.patches(bench_, 0, {nearestBin(place, {1, 1, 1, 1})}, 2).front(), grid_,
                           noise);
    if (level == 0 && !spot) spot = sharpSpot(candidate, grid_, noise);
    (spot ? found : broad).push_back({spot.value_or(Spot{place}), level, candidate});
  }
  // A level finer than it was found at, a spot has enough bins for its moments.
  std::ranges::copy(measureBroad(level == 0 ? 0 : level - 1, broad), std::back_inserter(found));
  std::ranges::stable_sort(found, std::greater<>(), [](const Found& each) { return each.spot.height; });
  return found;
}

std::vector<SpotList::Found> SpotList::measureBroad(std::size_t patchLevel,
                                                    std::vector<Found> guesses) const {
  std::vector<Found> found;
  for (; !guesses.empty(); --patchLevel) {
    const Position& factor = search_.levels()[patchLevel].factor;
    std::vector<Position> centres(guesses.size());
    std::ranges::transform(guesses, centres.begin(),
                           [&](const Found& guess) { return nearestBin(guess.spot.centre, factor); });
    const std::vector<Patch> patches =
        search_.patches(bench_, patchLevel, centres, grid_.firstAxis < 2 ? 8 : 10);
    std::vector<Found> narrow;
    for (std::size_t index = 0; index < patches.size(); ++index) {
      bench_.progress().check();
      const auto& [guess, level, candidate] = guesses[index];
      auto spot = broadSpot(patches[index], factor, grid_, noiseAt(level, candidate));
      // Its moments led to a stronger neighbour.
      if (!spot && level == 0) spot = sharpSpot(candidate, grid_, noiseAt(level, candidate), true);
      const bool isNarrow =
          spot && patchLevel > 0 && spot->width(grid_) < 0.8 * widthInSigmas * std::ranges::max(factor);
      if (spot || !guess.isSharp)
        (isNarrow ? narrow : found).push_back({spot.value_or(guess), level, candidate});
    }
    guesses = narrow;
  }
  return found;
}

void SpotList::add(const Found& found) {
  const Spot& spot = found.spot;
  // A sinusoid on top of a broad spot is one of its own, and a grain of its speckle is not.
  const auto holds = [&](const Spot& wide, const Spot& other) {
    return distance(wide, other.centre) < (wide.isSharp ? 2.4 : 3) &&
           other.peakPower(grid_) < 10 * wide.peakPower(grid_);
  };
  for (const Found& known : found_) {
    const bool isSame = holds(known.spot, spot) && known.spot.width(grid_) > 0.7 * spot.width(grid_);
    // What remains beside a spot is no second one.
    if (isSame || (distance(spot, known.spot.centre) < 1 && known.spot.height > 0.8 * spot.height)) return;
  }
  std::erase_if(found_, [&](const Found& known) { return holds(spot, known.spot); });
  found_.push_back(found);
}

std::vector<std::pair<Position, double>> SpotList::innerLobesOf(const Found& found) const {
  std::vector<std::pair<Position, double>> places;
  const auto addTowards = [&](const Place& from, double spacing, double share) {
    const Place ray = between(from, found.spot.centre);
    const double length = lengthOf(ray);
    // Far out, where noise may hide one lobe, the next two are tried as well.
    for (int step = 0; step < (length > 8 * spacing && share < 1 ? 12 : 4); ++step) {
      const double lobes = 0.9 + 0.25 * step;
      Place place = found.spot.centre;
      for (int axis = 0; axis < maxAxes; ++axis)
        place[axis] -= ray[axis] * std::min(1.0, lobes * spacing / length);
      places.emplace_back(nearestBin(place, search_.levels()[found.level].factor), share);
    }
  };
  int parents = 0;
  for (const Found* parent = found_.data(); parent != &found && parents < 4; ++parent) {
    if (parent->spot.isSharp) continue;
    const double widths = distance(parent->spot, found.spot.centre) / widthInSigmas;
    // The lobes of a body with sharp edges fall as one over the distance, and all others faster.
    if (widths == 0 ||
        found.spot.peakPower(grid_) > parent->spot.peakPower(grid_) * power(std::min(0.35, 0.9 / widths)))
      continue;
    addTowards(parent->spot.centre, 0.7 * lengthOf(between(parent->spot.centre, found.spot.centre)) / widths,
               0.3);
    ++parents;
  }
  // The outline of a body has lobes about zero frequency too.
  const double ownWidths = distance(found.spot, Place{}) / widthInSigmas;
  if (!found.spot.isSharp && ownWidths > 0)
    addTowards(Place{}, 1.5 * lengthOf(found.spot.centre) / ownWidths, 1);
  return places;
}

void SpotList::dropSideLobes() {
  std::vector<bool> isLobe(found_.size());
  for (std::size_t level = 0; level < findings_.size(); ++level) {
    std::vector<Position> places;
    std::vector<std::pair<std::size_t, double>> least;
    for (std::size_t index = 0; index < found_.size(); ++index) {
      if (found_[index].level != level) continue;
      const double noise = noiseAt(level, found_[index].candidate).power;
      for (const auto& [place, share] : innerLobesOf(found_[index])) {
        places.push_back(place);
        least.emplace_back(index, 2 * noise + share * (power(found_[index].candidate.magnitude) - noise));
      }
    }
    const std::vector<Patch> samples = search_.patches(bench_, level, places, 0);
    for (std::size_t index = 0; index < samples.size(); ++index) {
      if (samples[index].powers[0] >= least[index].second) isLobe[least[index].first] = true;
    }
  }
  std::erase_if(found_, [&](const Found& found) -> bool { return isLobe[&found - found_.data()]; });
}

SpotList::Entry SpotList::entryOf(const Found& found) const {
  const PeakCandidate& candidate = found.candidate;
  const double contrast =
      candidate.magnitude / std::max({candidate.ring, candidate.ray, candidate.magnitude * 1e-16});
  return {found.spot, contrast, true};
}

std::vector<SpotList::Entry> SpotList::entries() const {
  std::vector<Entry> all(found_.size());
  std::ranges::transform(found_, all.begin(), [&](const Found& found) { return entryOf(found); });
  return all;
}

std::optional<SpotList::Entry> SpotList::nearest() const {
  const Place at = overFourAxes(at_, 0.0);
  const auto farthestAlongAnAxis = [&](const Found& found) {
    const Place offset = between(at, found.spot.centre);
    return std::abs(*std::ranges::max_element(offset, {}, [](double part) { return std::abs(part); })) -
           found.spot.width(grid_) / 2;
  };
  const auto best = std::ranges::min_element(found_, {}, farthestAlongAnAxis);
  if (best != found_.end() && farthestAlongAnAxis(*best) <= reach_) return entryOf(*best);
  const std::vector<PeakCandidate> weak = search_.near(bench_, at_, reach_);
  if (weak.empty()) return std::nullopt;
  Entry entry =
      entryOf({sharpSpot(weak[0], grid_, noiseAt(0, weak[0], false), true).value_or(Spot{}), 0, weak[0]});
  entry.isSignificant = entry.contrast >= findings_[0].ratio;
  return entry;
}

}  // namespace fscope
