#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/rings.h"

namespace fscope {
namespace {

/// Power in rings or shells, or in sectors of one degree inside the Nyquist circle. Axes that are not
/// transformed are averaged, and so are several regions.
struct Profile {
  static constexpr MethodInfo info{
      .about = {"profile", "Profile",
                "Radial or angular power profile; by default under Hann, with the mean removed"},
      .example = "profile ct/ --axes y,x --detrend quadratic --window none --tile 128 -o noise.csv",
      .stepFlags = "--axes --roi --window --detrend --tile --pad"};

  bool angular = false;
  std::vector<Region> regions;

  void parameters(Parameters& declare) {
    declare("angular", angular, {.help = "By direction instead of frequency"});
    declare("roi", regions,
            {.label = "Regions",
             .none = "",
             .help = "Half-open ranges for the last axes. Several are averaged",
             .example = "2:19,0:24"});
  }

  std::vector<Job> jobsFor(const Job& whole) const {
    std::vector<Job> jobs;
    jobs.reserve(regions.size());
    for (const Region& region : regions)
      jobs.push_back(forMeasuring(whole.with(Recipe(whole.recipe()).add(RegionStep{region}))));
    if (jobs.empty()) jobs.push_back(forMeasuring(whole));
    for (const Job& job : jobs) {
      requireVariation(job);
      for (const int axis : job.transform().axes) {
        if (job.transform().signalShape[axis] != jobs.front().transform().signalShape[axis])
          fail(
              "the regions differ in size, so their rings differ; give them one size, or use tiles (--tile)");
      }
    }
    return jobs;
  }

  static std::vector<RingTotal> sumSectors(Workbench& bench, const Spectrum& spectrum, const Rings& rings,
                                           const Demand::Piece<double>& sums) {
    const Geometry geometry = spectrum.geometry();
    std::vector<RingTotal> totals(spectrum.transform().real ? 180 : 360);
    const std::vector<double> found = visitPrecision(geometry.precision, [&]<class Real>(Real) {
      const double reach = rings.nyquist / rings.width * (1 + RingMetric::tieBreak);
      return bench.sum(
          SectorSums<Real>{geometry.spectrum<Complex<Real>>(spectrum.on(bench)), rings.metric, reach}, sums,
          2 * std::ssize(totals));
    });
    for (std::size_t sector = 0; sector < totals.size(); ++sector)
      totals[sector] = {found[2 * sector], {found[2 * sector + 1]}};
    return totals;
  }

  /// How many tiles and frames a region's spectrum is the mean of, for each frame that it still has.
  static double tilesOf(const Transform& transform) {
    Index count = 1;
    for (int axis = 0; axis < std::ssize(transform.region); ++axis) {
      const Index length = transform.region[axis].length();
      if (transform.transforms(axis) && transform.tile > 0)
        count *= (length - transform.tile) / (transform.tile / 2) + 1;
      if (!transform.transforms(axis) && transform.averagesFrames) count *= length;
    }
    return static_cast<double>(count);
  }

  /// `totals` hold densities, summed over `frames` frames.
  Table tableOf(const std::vector<RingTotal>& totals, const Rings& rings, double frames) const {
    std::vector<double> position(totals.size()), psd(totals.size()), power(totals.size());
    std::vector<Index> count(totals.size());
    const double perFrame = 1 / frames, powerScale = perFrame / rings.volume;
    for (std::size_t index = 0; index < totals.size(); ++index) {
      const RingTotal& total = totals[index];
      position[index] = static_cast<double>(index) * (angular ? 1 : rings.width);
      psd[index] = total.count > 0 ? total.sums[0] / total.count : 0;
      power[index] = total.sums[0] * powerScale;
      count[index] = std::llrint(total.count * perFrame);
    }
    const std::string& unit = rings.lengths.unit;
    const std::size_t dimensions = rings.lengths.spacing.size();
    const char* key = angular ? "angle" : "frequency";
    Table table;
    table.columns.push_back({key, key, angular ? "degrees" : "cycles/" + unit, std::move(position)});
    table.columns.push_back({"psd", "psd",
                             "value^2 " + (dimensions > 1 ? fmt::format("{}^{}", unit, dimensions) : unit),
                             std::move(psd)});
    table.columns.push_back({"power", "power", "value^2", std::move(power)});
    table.columns.push_back({"count", "count", "bins", std::move(count)});
    return table;
  }

  Work plan(const MethodInputs& inputs, Demand& demand) const {
    const Job& whole = *inputs.job;
    if (angular && whole.transform().axes.size() < 2) fail("an angular profile needs two transformed axes");
    const std::vector<Job> jobs = jobsFor(whole);
    std::vector<Spectrum> spectra;
    spectra.reserve(jobs.size());
    for (const Job& job : jobs) spectra.emplace_back(demand, job.data(), job.transform());
    const Rings rings(jobs.front());
    const RingSummer summer(demand, rings);
    const auto sectorSums = demand.exchange<double>(720);

    return [=, this, &whole](Workbench& bench) {
      std::vector<RingTotal> totals;
      double frames = 0;
      for (const Spectrum& spectrum : spectra) {
        std::vector<RingTotal> own = angular ? sumSectors(bench, spectrum, rings, sectorSums)
                                             : summer.sum(bench, RingMeasure::Power, spectrum);
        const double weight = tilesOf(spectrum.transform());
        const double scale = weight * spectrum.psdScale(bench, whole.calibration());
        for (std::size_t index = 0; index < own.size(); ++index) {
          const RingTotal before = totals.empty() ? RingTotal{} : totals[index];
          own[index] = {before.count + weight * own[index].count,
                        {before.sums[0] + scale * own[index].sums[0]}};
        }
        totals = std::move(own);
        frames += weight * static_cast<double>(spectrum.geometry().grid.frames());
      }
      Report report = reportOn(whole, rings.lengths.unit);
      if (whole.transform().stored)
        report.notices.emplace_back("a saved spectrum is measured as it is, with no further window");
      report.values.push_back({"nyquist", "nyquist", "cycles/" + rings.lengths.unit, rings.nyquist});
      report.table = tableOf(totals, rings, frames);
      report.curve = {angular ? "angle" : "frequency", {"psd"}, true};
      return report;
    };
  }
};

}  // namespace

Method profileMethod() { return methodOf<Profile>(); }

}  // namespace fscope
