// The members of Engine that search for the peaks which a job's masks depend on.
#include <algorithm>
#include <cmath>

#include "core/data/statistics.h"
#include "core/engine/dispatcher.h"
#include "core/engine/engine.h"
#include "core/recipe/edges.h"

namespace fscope {
namespace {

/// Between two frequencies in cycles per sample, or one and the other's mirror, in the bins of the job's
/// masks.
double binsApart(const Job& job, const std::vector<double>& one, const std::vector<double>& other) {
  const Transform transform = job.transform().forFiltering();
  double direct = 0, mirrored = 0;
  for (std::size_t index = 0; index < one.size(); ++index) {
    const auto length = static_cast<double>(transform.paddedShape[transform.axes[index]]);
    direct = std::hypot(direct, length * std::remainder(one[index] - other[index], 1));
    mirrored = std::hypot(mirrored, length * std::remainder(one[index] + other[index], 1));
  }
  return transform.real ? std::min(direct, mirrored) : direct;
}

bool removesWhole(const Job& job, const SpotStep& notch, const std::vector<double>& cycles) {
  const FrequencyGrid grid(job.transform().forFiltering(), job.calibration());
  std::vector<double> centre = grid.binsOf(notch.centre, notch.unit);
  for (std::size_t index = 0; index < centre.size(); ++index)
    centre[index] /= grid.binsPerCycle(grid.transform().axes[index]);
  return binsApart(job, centre, cycles) <= std::max(0.75, notch.radius - notch.style.soft / 2);
}

/// The job's region and axes, without a calibration, whose units need not go together.
Job inPixels(const Job& job) {
  Array data = job.data();
  data.calibration = Calibration(data.rank());
  const Transform& transform = job.transform();
  Job plain(data, Recipe()
                      .add(TransformStep{.axes = transform.axes, .precision = transform.precision})
                      .add(RegionStep{transform.region}));
  plain.provisional = job.provisional;
  return plain;
}

}  // namespace

const std::vector<Peak>& Engine::peaksOf(const Job& job, Index count, bool isAskedFor,
                                         const Progress& progress) {
  constexpr std::size_t mostSearches = 8;
  // A filter is after stripes, and should leave the broad spots of the specimen.
  const Method peaks = methodNamed("peaks").with("count", std::to_string(count)).with("widest", "6");
  const Identity identity = identityOf(peaks, {job});
  if (const auto known = std::ranges::find(searches_, identity, &Search::identity); known != searches_.end())
    return known->peaks;
  if (searches_.size() == mostSearches) searches_.erase(searches_.begin());
  searches_.push_back({identity, peaksIn(measure(peaks, {job}, progress))});
  if (const auto found = std::ssize(searches_.back().peaks); isAskedFor && found < count)
    dispatcher_->devices().addNotice(fmt::format("only {} peaks stand above the background", found));
  // Outside a window the search's spectrum is of no more use, and would add to the peak.
  if (!options().interactive) dispatcher_->retireAllBut(Demand::sourceName);
  return searches_.back().peaks;
}

Job Engine::withPeaksFound(const Job& job, const Progress& progress) {
  constexpr Index mostWaves = 256;
  const Transform& transform = job.transform();
  Recipe recipe = Recipe(job.recipe()).remove<RemovePeaksStep>();
  std::vector<std::vector<double>> waves;
  const auto addWave = [&](const Peak& peak, const Job& searched) {
    const std::vector<double> cycles = spotAt(peak, searched).centre;
    const auto isIt = [&](const std::vector<double>& known) { return binsApart(job, known, cycles) < 1; };
    if (peak.isSharp() && std::ssize(waves) < mostWaves && std::ranges::none_of(waves, isIt))
      waves.push_back(cycles);
  };
  std::vector<SpotStep> notches;
  for (const Operation& mask : job.recipe().masks()) {
    if (const auto* spot = std::get_if<SpotStep>(&mask); spot != nullptr && !spot->style.keep)
      notches.push_back(*spot);
    const auto* step = std::get_if<RemovePeaksStep>(&mask);
    if (step == nullptr) continue;
    for (const Peak& peak : peaksOf(job, step->count, true, progress)) {
      recipe.add(spotAt(peak, job, step->soft));
      addWave(peak, job);
    }
  }
  // A mirror image would turn the stripes that a notch is for, and so let them through at the borders.
  if (!notches.empty() && extendsEdges(job) && !isConstant(job.data(), transform.region)) {
    const Job searched = inPixels(job);
    for (const Peak& peak : peaksOf(searched, mostWaves, false, progress)) {
      const std::vector<double> cycles = spotAt(peak, searched).centre;
      if (std::ranges::any_of(notches,
                              [&](const SpotStep& notch) { return removesWhole(job, notch, cycles); }))
        addWave(peak, searched);
    }
  }
  if (waves.empty() && job.recipe().find<RemovePeaksStep>() == nullptr) return job;
  Job found = job.with(recipe);
  // Tiles do not give a frequency well enough to follow its wave across the whole.
  if (transform.basis == Basis::Fourier && !transform.stored &&
      (transform.tile == 0 || job.recipe().find<RemovePeaksStep>() == nullptr))
    found.waves = waves;
  return found;
}

}  // namespace fscope
