#include "core/analysis/profile.h"

#include <algorithm>

#include "core/analysis/rings.h"
#include "core/engine/spectrum.h"

namespace fscope {
namespace {

/// `sum` adds the spectrum up in rings or in sectors.
template <class Sum>
Profile profileOf(Engine& engine, const Job& job, bool angular, const Progress& progress, const Sum& sum) {
  requireVariation(job);
  const Rings rings(job);
  const Geometry geometry = Geometry::ofSpectrum(job.transform());
  std::vector<RingTotal> totals;
  double scale = 0;
  engine.run(
      {.transform = job.transform(), .exchangeBytes = rings.sumBytes(), .provisional = job.provisional},
      progress, [&](Workbench& bench) {
        Resident& spectrum = spectrumOf(bench, job.data(), job.transform(), Role::Measured);
        scale = psdScale(spectrum, job.calibration());
        totals = sum(bench, geometry, rings, spectrum.values.data());
      });
  Profile profile{.angular = angular,
                  .unit = rings.lengths.unit,
                  .dimensions = static_cast<int>(job.transform().axes.size()),
                  .nyquist = rings.nyquist};
  const double perFrame = 1 / static_cast<double>(geometry.grid.frames());
  const double toPower = scale * perFrame / rings.volume;
  for (auto* values : {&profile.position, &profile.psd, &profile.power}) values->resize(totals.size());
  profile.count.resize(totals.size());
  for (std::size_t index = 0; index < totals.size(); ++index) {
    const auto& [count, sums] = totals[index];
    profile.position[index] = static_cast<double>(index) * (angular ? 1 : rings.width);
    profile.psd[index] = count > 0 ? sums[0] * scale / count : 0;
    profile.power[index] = sums[0] * toPower;
    profile.count[index] = std::llrint(count * perFrame);
  }
  return profile;
}

}  // namespace

Job forMeasuring(const Job& job) {
  Recipe recipe = job.recipe();
  recipe.output = {};
  std::erase_if(recipe.steps, [](const Step& step) { return isMask(step.operation); });
  if (const auto& stored = job.transform().stored) {
    if (stored->basis != Basis::Fourier || (stored->part != Part::Complex && stored->part != Part::Magnitude))
      fail(
          "a saved spectrum can be measured only if it is a complex or magnitude Fourier spectrum; measure "
          "the image");
  } else {
    const Transform& transform = job.transform();
    recipe.add(TransformStep{.axes = transform.axes, .precision = transform.precision});
    recipe.add(recipe.findOr<WindowStep>()).add(recipe.findOr<DetrendStep>());
  }
  Job measuring(job.data(), recipe);
  measuring.provisional = job.provisional;
  return measuring;
}

Profile radialProfile(Engine& engine, const Job& job, const Progress& progress) {
  return profileOf(engine, forMeasuring(job), false, progress,
                   [](Workbench& bench, const Geometry& geometry, const Rings& rings, void* spectrum) {
                     return sumRings(bench, geometry, rings, RingMeasure::Power, spectrum);
                   });
}

Profile angularProfile(Engine& engine, const Job& job, const Progress& progress) {
  if (job.transform().axes.size() < 2) fail("an angular profile needs two transformed axes");
  std::vector<RingTotal> totals(job.transform().real ? 180 : 360);
  return profileOf(
      engine, forMeasuring(job), true, progress,
      [&](Workbench& bench, const Geometry& geometry, const Rings& rings, void* spectrum) {
        const std::vector<double> sums = visitPrecision(geometry.precision, [&]<class Real>(Real) {
          const double reach = rings.nyquist / rings.width * (1 + RingMetric::tieBreak);
          return bench.sum(SectorSums<Real>{geometry.spectrum<Complex<Real>>(spectrum), rings.metric, reach},
                           2 * std::ssize(totals));
        });
        for (std::size_t sector = 0; sector < totals.size(); ++sector)
          totals[sector] = {sums[2 * sector], {sums[2 * sector + 1]}};
        return totals;
      });
}

Table toTable(const Profile& profile) {
  const std::string cell =
      profile.dimensions > 1 ? fmt::format("{}^{}", profile.unit, profile.dimensions) : profile.unit;
  Table table{{profile.angular ? "angle (degrees)" : fmt::format("frequency (cycles/{})", profile.unit),
               fmt::format("psd (value^2 {})", cell), "power (value^2)", "count (bins)"}};
  for (std::size_t row = 0; row < profile.position.size(); ++row) {
    table.rows.push_back({profile.position[row], profile.psd[row], profile.power[row],
                          static_cast<double>(profile.count[row])});
  }
  return table;
}

LineProfile lineProfile(Engine& engine, const Job& job, const std::vector<Index>& from,
                        const std::vector<Index>& to, const Progress& progress) {
  if (std::ssize(from) != job.data().rank() || to.size() != from.size())
    fail("a line's ends need one index for every axis");
  Index steps = 0;
  for (std::size_t axis = 0; axis < from.size(); ++axis)
    steps = std::max(steps, std::abs(to[axis] - from[axis]));
  std::vector<std::vector<Index>> positions(steps + 1, from);
  for (Index step = 1; step <= steps; ++step) {
    for (std::size_t axis = 0; axis < from.size(); ++axis)
      positions[step][axis] +=
          std::llround(static_cast<double>((to[axis] - from[axis]) * step) / static_cast<double>(steps));
  }
  std::vector<double> span;
  for (const int axis : job.transform().axes) span.push_back(static_cast<double>(to[axis] - from[axis]));
  const Frequency whole = job.frequencyOfBin(span);
  const auto values = engine.valuesAt(job, Layer::Spectrum, positions, false, progress);
  LineProfile profile{.unit = whole.unit};
  for (Index step = 0; step <= steps; ++step) {
    profile.distance.push_back(whole.radius * static_cast<double>(step) /
                               static_cast<double>(std::max<Index>(steps, 1)));
    profile.frequency.push_back(job.frequencyAt(positions[step]).radius);
    profile.magnitude.push_back(std::abs(values[step]));
  }
  return profile;
}

Table toTable(const LineProfile& profile) {
  Table table{{fmt::format("distance (cycles/{})", profile.unit),
               fmt::format("frequency (cycles/{})", profile.unit), "magnitude (value)"}};
  for (std::size_t row = 0; row < profile.distance.size(); ++row)
    table.rows.push_back({profile.distance[row], profile.frequency[row], profile.magnitude[row]});
  return table;
}

}  // namespace fscope
