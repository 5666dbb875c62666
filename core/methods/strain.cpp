#include "core/data/thread_pool.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/phase/phase_analysis.h"
#include "core/parameters/typed_values.h"

namespace fscope {
namespace {

using Spots = PhaseAnalysis::Spots;

/// Of the angle between two spots.
double sineBetween(const std::vector<double>& one, const std::vector<double>& other) {
  return std::abs(one[0] * other[1] - one[1] * other[0]) / std::hypot(one[0], one[1]) /
         std::hypot(other[0], other[1]);
}

/// `planes` are the four strains in percent and the two magnitudes, whose memory the maps take over. A value
/// is trusted where both waves have half of their magnitude in the reference, and `margins` cells from the
/// borders, where the opposite side comes in.
std::vector<Report::Map> strainMaps(Array planes, const std::vector<double>& reference,
                                    const Thinning& thinning, std::array<double, 2> margins) {
  const Index cells = Index{thinning.rows} * thinning.columns;
  Array trust({thinning.rows, thinning.columns}, SampleType::Float32);
  const auto inside = [](Index index, int length, double margin) {
    return static_cast<float>(2 * static_cast<double>(std::min(index, length - 1 - index)) / margin - 1);
  };
  std::vector<float> across(thinning.columns);
  for (int x = 0; x < thinning.columns; ++x)
    across[x] = std::min(1.0F, inside(x, thinning.columns, margins[1]));
  const auto perFirst = static_cast<float>(4 / reference[4]),
             perSecond = static_cast<float>(4 / reference[5]);
  parallelFor(thinning.rows,
              [&, values = planes.values<float>().data(), shares = trust.values<float>().data()](Index y) {
                const float down = inside(y, thinning.rows, margins[0]);
                for (Index x = 0, cell = y * thinning.columns; x < thinning.columns; ++x, ++cell) {
                  float &first = values[4 * cells + cell], &second = values[5 * cells + cell];
                  shares[cell] = std::max(
                      0.0F, std::min({down, across[x], first * perFirst - 1, second * perSecond - 1}));
                  first = (values[cells + cell] - values[2 * cells + cell]) * (0.9F / pi<float>);
                  second = values[cell] + values[3 * cells + cell];
                }
              });
  std::vector<Report::Map> maps;
  for (const auto& [title, unit] : {std::pair("Strain xx", "%"),
                                    {"Strain xy", "%"},
                                    {"Strain yx", "%"},
                                    {"Strain yy", "%"},
                                    {"Rotation", "°"},
                                    {"Dilatation", "%"}}) {
    const Array plane(trust.shape(), trust.type(),
                      {std::make_shared<Array>(planes), planes.data() + std::ssize(maps) * trust.bytes()});
    maps.push_back({title, unit, Report::Map::Kind::Signed, plane, trust, thinning.box});
  }
  return maps;
}

struct Strain {
  static constexpr MethodInfo info{
      .about = {"strain", "Strain", "Maps of e_xx, e_xy, e_yx and e_yy, by geometric phase analysis"},
      .example = "strain lattice.dm4 --at 0,52 --at 49,0 --reference 300:420,30:150 -o strain.tif",
      .takes = MethodInfo::Takes::Signal,
      .stepFlags = "--roi",
      .image = "strain",
      .sample = "strained",
      .pieces = MethodInfo::Pieces::Always};

  std::vector<std::vector<double>> at;
  Region reference;
  std::optional<double> sigma;

  void parameters(Parameters& declare) {
    declare("at", at,
            {.label = "Spots",
             .unit = "bins",
             .range = {-maxAxisLength, maxAxisLength},
             .none = "strongest",
             .help = "Two spots in different directions, as signed bins KY,KX",
             .pointed = Spec::Pointed::Spots});
    declare("reference", reference,
            {.none = "middle",
             .help = "The box of the whole image that counts as unstrained",
             .example = "30:110,40:200",
             .pointed = Spec::Pointed::Box});
    declare(
        "sigma", sigma,
        {.unit = "bins",
         .range = {0.5, maxAxisLength},
         .none = "",
         .help = "Of the Gaussians. Wider is sharper and noisier. Default: a sixth of the shorter vector"});
  }

  void check() const {
    require(at.empty() || (at.size() == 2 && at[0].size() == 2 && at[1].size() == 2),
            "strain takes two spots, each as --at KY,KX");
    require(reference.empty() || reference.size() == 2, "the reference is a box Y0:Y1,X0:X1");
  }

  Spots spotsOf(Lab& lab, const Job& job) const {
    std::vector<std::vector<double>> bins = at;
    if (bins.empty()) {
      std::vector<Peak> peaks = strongestSpots(lab, job, 12);
      // Of the strong ones the shortest, since the phase of a higher order wraps sooner.
      const auto weak = std::ranges::find_if(
          peaks, [&](const Peak& peak) { return peak.amplitude < peaks[0].amplitude / 2; });
      std::ranges::stable_sort(peaks.begin(), weak, std::greater<>(), &Peak::period);
      const auto second = std::ranges::find_if(peaks, [&](const Peak& peak) {
        return sineBetween(peak.frequency.cycles, peaks[0].frequency.cycles) > 0.4;
      });
      if (second == peaks.end())
        fail("the spots all lie in one direction, and strain takes two; name a weaker one too (--at twice)");
      bins = {peaks[0].frequency.bin, second->frequency.bin};
    }
    Spots spots{SideBand(job, bins[0]), SideBand(job, bins[1])};
    requireTwoDirections(job, spots);
    const double shorter = std::min(spots[0].frequency(), spots[1].frequency());
    for (SideBand& spot : spots) sigma ? spot.setWidthInBins(*sigma, false) : spot.setWidth(shorter / 6);
    return spots;
  }

  static void requireTwoDirections(const Job& job, const Spots& spots) {
    if (!(sineBetween(job.frequencyOfBin(spots[0].bins).cycles, job.frequencyOfBin(spots[1].bins).cycles) >
          0.1))
      fail("the two spots lie on one line through zero frequency; choose two in different directions");
  }

  /// From the region's corner.
  Region referenceIn(const Region& region) const {
    Region box(region.end() - 2, region.end());
    for (const int axis : {0, 1}) {
      const Range whole = box[axis];
      box[axis] = reference.empty()
                      ? Range{whole.length() / 4, whole.length() - whole.length() / 4}
                      : Range{reference[axis].begin - whole.begin, reference[axis].end - whole.begin};
      if (box[axis].begin < 0 || box[axis].end > whole.length() || box[axis].length() < 1)
        fail("the reference {} is empty or lies outside the image; choose a box within {}",
             formatRegion(reference), formatRegion({region.end() - 2, region.end()}));
    }
    return box;
  }

  void describe(Report& report, const Job& job, const Spots& spots,
                const PhaseAnalysis::Statistics& unstrained) const {
    std::vector<double> periods;
    for (const SideBand& spot : spots) {
      periods.push_back(1 / spot.frequency());
      report.outlines.push_back(spot.outline());
    }
    report.values.push_back({.key = "vectors", .data = std::vector{spots[0].bins, spots[1].bins}});
    report.values.push_back({"first_spot", "first spot", "bins", spots[0].bins, axisNamesOf(job)});
    report.values.push_back({"second_spot", "second spot", "bins", spots[1].bins, axisNamesOf(job)});
    report.values.push_back(
        {"periods", "period", report.get<std::string>("unit"), periods, {"first", "second"}});
    report.values.push_back({"reference_std",
                             "scatter in the reference",
                             "",
                             std::vector(unstrained.deviation.begin(), unstrained.deviation.begin() + 4),
                             {"xx", "xy", "yx", "yy"}});
    if (reference.empty())
      report.notices.emplace_back("the middle of the image counts as unstrained; name a reference to choose");
    if (!unstrained.ofWave(0).isSteady() || !unstrained.ofWave(1).isSteady())
      report.notices.emplace_back(
          "the lattice is weak or broken in the reference, so the strain is unsure; choose a box where it is "
          "clear");
  }

  Report run(Lab& lab, const MethodInputs& inputs) const {
    const Job job = MeanImage::jobFor(*inputs.job, 8);
    const Region box = referenceIn(job.transform().region);
    const Spots start = spotsOf(lab, job);
    const Thinning thinning(job.transform().region);
    const Shape& signal = job.transform().signalShape;
    const Shape shape{4, signal.end()[-2], signal.back()}, mapShape{6, thinning.rows, thinning.columns};

    Demand demand;
    const PhaseAnalysis analysis(
        demand, job,
        std::max(inputs.wantsImage ? elementCount(shape) : 1, inputs.wantsMaps ? elementCount(mapShape) : 1));
    if (inputs.wantsImage)
      demand.output(elementCount(shape) * sampleBytes(floatingType(job.transform().precision, false)));
    expectTransforms(demand, shape, 6);
    Spots spots = start;
    PhaseAnalysis::Statistics unstrained;
    Report result = runPlanned(lab, job, demand, [&](Workbench& bench) {
      spots = start;
      analysis.refine(bench, spots, box);
      requireTwoDirections(job, spots);
      unstrained = analysis.strainOver(bench, spots, box);
      Report report = analysis.image.report();
      describe(report, job, spots, unstrained);
      if (inputs.wantsMaps) {
        const auto margin = [&](int axis) {
          return static_cast<double>(shape[1 + axis]) / (2 * spots[0].widths()[axis] * thinning.stride);
        };
        report.maps = strainMaps(analysis.planes(bench, spots, 100, mapShape, thinning.first, thinning.stride)
                                     .converted(SampleType::Float32),
                                 unstrained.mean, thinning, {margin(0), margin(1)});
      }
      if (!inputs.wantsImage) return report;
      report.image = analysis.planes(bench, spots, 1, shape, 0, 1);
      placeOnRegion(report.image, job, 2);
      return report;
    });
    const double share =
        static_cast<double>(box[0].length() * box[1].length()) / static_cast<double>(shape[1] * shape[2]);
    for (int wave = 0; wave < 2 && !at.empty(); ++wave) {
      if (const auto doubt = spots[wave].doubt(lab, job, unstrained.ofWave(wave, share)))
        result.notices.push_back(*doubt);
    }
    return result;
  }
};

}  // namespace

Method strainMethod() { return methodOf<Strain>(); }

}  // namespace fscope
