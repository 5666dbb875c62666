#include <algorithm>

#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/peak_lattice.h"
#include "core/methods/base/spots/spot_list.h"

namespace fscope {
namespace {

/// Of a mirror pair, the one whose last bin that is not 0 is positive.
Peak peakOf(const SpotList::Entry& entry, const Job& job, double windowTotal) {
  const Transform& transform = job.transform();
  const Grid grid = Geometry::ofSpectrum(transform).grid;
  const Spot& spot = entry.spot;
  std::vector<double> bin;
  double side = 1;
  for (int axis = grid.firstAxis; axis < maxAxes; ++axis) {
    const double length = grid.extents[axis], centre = spot.centre[axis];
    bin.push_back(std::abs(centre) > length / 2 ? std::remainder(centre, length) : centre);
    if (transform.real && std::abs(bin.back()) > 0.5) side = std::copysign(1, bin.back());
  }
  for (double& each : bin) each = side * each + 0.0;
  Peak peak{job.frequencyOfBin(bin),
            (transform.real && !spot.isOwnMirror ? 2 : 1) * spot.height / windowTotal, entry.contrast,
            spot.width(grid)};
  const std::vector<double> errors =
      job.frequencyOfBin({spot.error.begin() + grid.firstAxis, spot.error.end()}).cycles;
  for (std::size_t index = 0; index < errors.size(); ++index)
    peak.periodError = std::hypot(peak.periodError,
                                  errors[index] * peak.frequency.cycles[index] * std::pow(peak.period(), 3));
  return peak;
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
  add("period_error", "period error", unit, false, &Peak::periodError);
  add("width", "width", "bins", false, &Peak::width);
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
      .stepFlags = "--axes --roi --detrend --tile",
      .pieces = MethodInfo::Pieces::OfFrames};

  Index count = 10;
  std::vector<double> at;
  double reach = 3;
  double sensitivity = 1;
  std::optional<double> widest;

  void parameters(Parameters& declare) {
    declare("count", count,
            {.range = {1, RemovePeaksStep::mostPeaks}, .help = "How many at most", .example = "6"});
    declare("at", at,
            {.unit = "bins",
             .range = {-maxAxisLength, maxAxisLength},
             .none = "",
             .help = "Measure only the spot nearest to these signed bins, however weak, such as 12,-30"});
    declare("reach", reach, {.unit = "bins", .range = {1, 1000}, .help = "How far from there to look"});
    declare("sensitivity", sensitivity,
            {.range = {0.2, 3}, .help = "Above 1 weaker spots are listed, and perhaps noise"});
    declare("widest", widest,
            {.unit = "bins",
             .range = {2, maxAxisLength},
             .none = "",
             .help = "Do not look for spots much wider than this"});
  }

  Work plan(const MethodInputs& inputs, Demand& demand) const {
    const Job job = forPeakFinding(*inputs.job);
    requireVariation(job);
    const std::vector<double> place = at.empty() ? at : job.binsOf(at, "bin");
    const SpotSearch search(demand, job, count, widest.value_or(maxAxisLength));
    return [=, this, &inputs](Workbench& bench) {
      const SpotList list(bench, search, sensitivity, count, place, reach);
      std::vector<SpotList::Entry> entries = at.empty() ? list.entries() : std::vector<SpotList::Entry>();
      if (const auto nearest = at.empty() ? std::nullopt : list.nearest()) entries = {*nearest};
      entries.resize(std::min(std::ssize(entries), count));
      std::vector<Peak> peaks(entries.size());
      std::ranges::transform(entries, peaks.begin(), [&](const SpotList::Entry& entry) {
        return peakOf(entry, job, search.spectrum().windowSums(bench).weights);
      });

      const std::string& unit = search.levels()[0].rings.lengths.unit;
      Report report = reportOn(*inputs.job, unit);
      if (!at.empty())
        report.values.push_back({.key = "significant", .data = !peaks.empty() && entries[0].isSignificant});
      if (peaks.empty())
        report.notices.emplace_back("no peak stands above the background");
      else if (!entries[0].isSignificant)
        report.notices.push_back(
            fmt::format("the spot is only {:.1f} times its background, and may be noise", peaks[0].contrast));
      else if (sensitivity > 1)
        report.notices.emplace_back("at this sensitivity the weakest peaks may be noise");
      report.table = peakTable(peaks, job, unit);
      for (const Peak& peak : peaks) report.marks.push_back(spotAt(peak, job).centre);
      return report;
    };
  }
};

}  // namespace

Method peaksMethod() { return methodOf<Peaks>(); }

}  // namespace fscope
