#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/tile_spectra.h"

namespace fscope {
namespace {

struct LocalMap {
  static constexpr MethodInfo info{
      .about = {"map", "Local period",
                "Maps of the period, angle and amplitude of each tile's strongest component"},
      .example = "map fibres.tif --tile 64 -o maps.tif",
      .takes = MethodInfo::Takes::Signal,
      .stepFlags = "--axes --roi",
      .image = "maps",
      .sample = "grains"};

  Index tile = 0;

  void parameters(Parameters& declare) {
    declare(
        "tile", tile,
        {.range = {4, maxAxisLength},
         .none = "auto",
         .help =
             "The side of the tiles, which start every half tile. auto is 64, or the whole of a single axis",
         .example = "32"});
  }

  /// Where tiles lie in the last two axes of the data, and there is one image of them.
  static void addMaps(Report& report, const Job& job, const Array& planes, const Array& trust, Index side,
                      const std::string& unit) {
    const Shape& counts = trust.shape();
    const int rank = trust.rank();
    if (rank < 2 || counts[rank - 2] * counts[rank - 1] != trust.size() || trust.size() == 1) return;
    std::array<double, 4> box{};
    for (const int index : {0, 1}) {
      const int axis = rank - 2 + index;
      const auto step = static_cast<double>(job.transform().transforms(axis) ? side / 2 : 1);
      box[index] = static_cast<double>(job.transform().region[axis].begin) - step / 2 +
                   (job.transform().transforms(axis) ? static_cast<double>(side) / 2 : 0);
      box[2 + index] = box[index] + step * static_cast<double>(counts[axis]);
    }
    const Shape shape(counts.end() - 2, counts.end());
    const auto plane = [&](Index index) {
      return planes.reshaped({3, trust.size()})
          .cropped({{index, index + 1}, {0, trust.size()}})
          .converted(SampleType::Float32)
          .reshaped(shape);
    };
    const bool isLine = job.transform().axes.size() == 1;
    using Kind = Report::Map::Kind;
    report.maps = {{"Period", unit, Kind::Amount, plane(0), trust.reshaped(shape), box},
                   {isLine ? "Phase" : "Angle", "°", Kind::Cyclic, plane(1), trust.reshaped(shape), box,
                    isLine || !job.transform().real ? 360.0 : 180.0},
                   {"Amplitude", "", Kind::FromZero, plane(2), {}, box}};
    if (!isLine) return;
    Array frequency = plane(0);
    for (float& value : frequency.values<float>()) value = value > 0 ? 1 / value : 0;
    report.maps.insert(report.maps.begin(), {"Frequency", unit == "s" ? "Hz" : "1/" + unit, Kind::Amount,
                                             frequency, trust.reshaped(shape), box});
  }

  /// Three along a new first axis. An axis that one tile spans is left out.
  static void layOut(Array& planes, const TileSpectra& tiles, int wholeAxis) {
    Shape shape{3};
    Calibration calibration{{.kind = AxisKind::Frames}};
    for (int axis = 0; axis < std::ssize(tiles.counts()); ++axis) {
      if (axis == wholeAxis) continue;
      shape.push_back(tiles.counts()[axis]);
      calibration.push_back(tiles.calibration()[axis]);
    }
    planes = planes.reshaped(shape);
    planes.calibration = calibration;
  }

  Work plan(const MethodInputs& inputs, Demand& demand) const {
    const Job& job = *inputs.job;
    const std::vector<int>& axes = job.transform().axes;
    const int wholeAxis = tile == 0 && axes.size() == 1 ? axes[0] : -1;
    if (job.data().rank() == maxAxes && wholeAxis < 0)
      fail("the maps of four axes would have five; choose a region of one frame");
    requireVariation(job);
    Index shortest = maxAxisLength;
    for (const int axis : axes) shortest = std::min(shortest, job.transform().region[axis].length());
    const Index side = tile > 0 ? tile : wholeAxis >= 0 ? shortest : std::min<Index>(64, shortest);
    const Metric metric = requireMetric(job.calibration(), axes);
    const TileSpectra tiles(demand, job, side, axesFrom(0, job.data().rank()));
    const SampleType type = floatingType(job.transform().precision, false);
    const auto found = demand.buffer<std::byte>(4 * tiles.batch() * sampleBytes(type));
    const auto strongest = demand.buffer<StrongestBin>(tiles.batch());
    const Index count = elementCount(tiles.counts());
    demand.output(4 * count * sampleBytes(type));
    std::vector<double> cyclesPerBin = metric.spacing;
    for (double& step : cyclesPerBin) step = 1 / (step * static_cast<double>(side));
    // White noise passes this in a few tiles of a thousand. Few bins give a poor measure of it.
    const double bins = std::pow(static_cast<double>(side), static_cast<double>(axes.size()));
    const double leastContrast = (std::log(bins) + 6) * (1 + 60 / bins);

    return [=, &job, &inputs](Workbench& bench) {
      Array planes({3, count}, type), trust(tiles.counts(), SampleType::Float32);
      visitPrecision(job.transform().precision, [&]<class Real>(Real) {
        auto* out = reinterpret_cast<Real*>(bench[found]);
        tiles.forEachBatch<Real>(bench, [&](const Block<Complex<Real>>& spectra, Index first, Index own) {
          bench.run(FindStrongestBins<Real>{spectra, bench[strongest]});
          bench.run(
              StrongestComponent<Real>{spectra, bench[strongest], overFourAxes(cyclesPerBin, 0.0), out});
          const std::vector<Real> values = bench.fetch(out, 4 * tiles.batch());
          const auto planeOf = [&](Index plane) {
            return std::span(values).subspan(plane * tiles.batch(), own);
          };
          for (Index plane = 0; plane < 3; ++plane)
            std::ranges::copy(planeOf(plane), &planes.values<Real>()[plane * count + first]);
          std::ranges::transform(planeOf(3), &trust.values<float>()[first],
                                 [&](Real contrast) { return contrast > leastContrast ? 1.0F : 0.0F; });
        });
      });
      Report report = reportOn(job, metric.unit);
      const double clear =
          static_cast<double>(std::ranges::count(trust.values<float>(), 1.0F)) / static_cast<double>(count);
      report.values.push_back({"tile", "tile", "px", side});
      report.values.push_back(
          {.key = "planes", .data = std::vector<std::string>{"period", "angle", "amplitude"}});
      report.values.push_back({"clear", "share with a clear period", "", clear});
      if (clear < 0.8)
        report.notices.push_back(
            fmt::format("in {:.0f}% of the tiles no period of at most half a tile stands above the noise; "
                        "there the amplitude alone has a meaning",
                        100 * (1 - clear)));
      if (inputs.wantsMaps) addMaps(report, job, planes, trust, side, metric.unit);
      layOut(planes, tiles, wholeAxis);
      if (inputs.wantsImage) report.image = planes;
      return report;
    };
  }
};

}  // namespace

Method mapMethod() { return methodOf<LocalMap>(); }

}  // namespace fscope
