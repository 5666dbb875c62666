#include <numeric>
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/frames.h"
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
      .stepFlags = "--axes --roi --window --detrend --tile --pad",
      .pieces = MethodInfo::Pieces::OfFrames};

  bool angular = false;
  std::vector<double> sector;
  std::vector<Region> regions;

  void parameters(Parameters& declare) {
    declare("angular", angular, {.help = "By direction instead of frequency"});
    declare("sector", sector,
            {.unit = "°",
             .range = {-360, 360},
             .none = "",
             .help = "Only the wave vectors of a direction: its angle and the full opening, such as 90,20"});
    declare("roi", regions,
            {.label = "Regions",
             .none = "",
             .help = "Half-open ranges for the last axes. Several are averaged",
             .example = "2:19,0:24",
             .pointed = Spec::Pointed::Box});
  }

  void check() const {
    require(sector.empty() || (sector.size() == 2 && sector[1] > 0),
            "a sector is an angle and an opening above 0, such as 90,20");
    require(sector.empty() || !angular, "a sector limits the rings, and an angular profile has none");
  }

  std::vector<Job> jobsFor(const Job& whole) const {
    std::vector<Job> jobs;
    jobs.reserve(regions.size());
    for (const Region& region : regions)
      jobs.push_back(forMeasuring(whole.with(Recipe(whole.recipe()).add(RegionStep{region}))));
    if (jobs.empty()) jobs.push_back(forMeasuring(whole));
    for (Job& job : jobs) {
      // The mean of many frames costs less than their rings, and that of a long stack is found a few at a
      // time.
      const bool hasMany = Geometry::ofWork(job.transform()).grid.frames() > 16;
      if ((hasMany || comesApart(job, Layer::Spectrum)) && !job.transform().stored)
        job = job.with(Recipe(job.recipe()).add(AverageStep{job.transform().tile, true}));
      requireVariation(job);
      for (const int axis : job.transform().axes) {
        if (job.transform().signalShape[axis] != jobs.front().transform().signalShape[axis])
          fail(
              "the regions differ in size, so their rings differ; give them one size, or use tiles (--tile)");
      }
    }
    return jobs;
  }

  /// By degree, or by ring within the sector.
  std::vector<RingTotal> sumDirections(Workbench& bench, const Spectrum& spectrum, const Rings& rings,
                                       const Demand::Piece<double>& sums) const {
    const Geometry geometry = spectrum.geometry();
    const bool isReal = spectrum.transform().real;
    std::vector<RingTotal> totals(!angular ? rings.count : isReal ? 180 : 360);
    const std::vector<double> found = visitPrecision(geometry.precision, [&]<class Real>(Real) {
      const auto values = geometry.spectrum<Complex<Real>>(spectrum.on(bench));
      const double reach = rings.nyquist / rings.width * (1 + RingMetric::tieBreak);
      if (angular)
        return bench.sum(SectorSums<Real>{values, rings.metric, reach}, sums, 2 * std::ssize(totals));
      return bench.sum(RingsInSector<Real>{values, rings.metric, unitPhasor(sector[0] / 360),
                                           unitPhasor(sector[1] / 720).re - RingMetric::tieBreak, isReal},
                       sums, 2 * std::ssize(totals));
    });
    for (std::size_t index = 0; index < totals.size(); ++index)
      totals[index] = {found[2 * index], {found[2 * index + 1]}};
    return totals;
  }

  /// What a noise power spectrum is summed up by. The frequencies are those of the density up to Nyquist.
  static void addSummary(Report& report, const Rings& rings) {
    const std::vector<double>&psd = report.table->numbers("psd"), &power = report.table->numbers("power");
    const Index end = std::min(rings.count, static_cast<Index>(rings.nyquist / rings.width + 1 + 1e-9));
    double total = 0, moment = 0;
    for (Index ring = 1; ring < end; ++ring) {
      total += psd[ring];
      moment += psd[ring] * static_cast<double>(ring);
    }
    const auto peak = static_cast<double>(std::max_element(psd.begin() + 1, psd.begin() + end) - psd.begin());
    const auto frequencyAt = [&](double ring) {
      return total > 0 ? ring * rings.width : Report::Value::Data();
    };
    const std::string unit = "cycles/" + rings.lengths.unit;
    report.values.push_back({"std", "std", "value", std::sqrt(std::reduce(power.begin(), power.end()))});
    report.values.push_back({"peak_frequency", "peak frequency", unit, frequencyAt(peak)});
    report.values.push_back({"mean_frequency", "mean frequency", unit, frequencyAt(moment / total)});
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
    if (!sector.empty() && whole.transform().axes.size() < 2) fail("a sector needs two transformed axes");
    const std::vector<Job> jobs = jobsFor(whole);
    std::vector<Spectrum> spectra;
    spectra.reserve(jobs.size());
    for (const Job& job : jobs) spectra.emplace_back(demand, job.data(), job.transform());
    const Rings rings(jobs.front());
    const RingSummer summer(demand, rings);
    const auto sectorSums = demand.exchange<double>(std::max<Index>(720, 2 * rings.count));

    return [=, this, &whole](Workbench& bench) {
      std::vector<RingTotal> totals;
      double frames = 0;
      for (const Spectrum& spectrum : spectra) {
        std::vector<RingTotal> own = angular || !sector.empty()
                                         ? sumDirections(bench, spectrum, rings, sectorSums)
                                         : summer.sum(bench, RingMeasure::Power, spectrum);
        const double weight = spectraAveragedBy(spectrum.transform());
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
      if (!angular) addSummary(report, rings);
      if (whole.transform().tile > 0)
        report.values.push_back({"tiled_axes", "tiled axes", "", axisNamesOf(whole)});
      report.curve = {angular ? "angle" : "frequency", {"psd"}, true};
      return report;
    };
  }
};

}  // namespace

Method profileMethod() { return methodOf<Profile>(); }

}  // namespace fscope
