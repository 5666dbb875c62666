#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/tile_spectra.h"

namespace fscope {
namespace {

struct Spectrogram {
  static constexpr MethodInfo info{
      .about = {"spectrogram", "Spectrogram", "A signal's power spectral density by time and frequency"},
      .example = "spectrogram vibration.csv --tile 256 -o spectrogram.tif",
      .takes = MethodInfo::Takes::Signal,
      .stepFlags = "--axes --roi",
      .image = "spectrogram",
      .measures = false,
      .aim = MethodInfo::Aim::MakeImage,
      .choosesAxes = true,
      .sample = "chirp"};

  Index tile = 256;

  void parameters(Parameters& declare) {
    declare("tile", tile,
            {.range = {4, maxAxisLength}, .help = "The samples of one spectrum. They start every half tile"});
  }

  /// The named axis, else that of time, else the longest.
  static Job alongOneAxis(const Job& job) {
    const Transform& transform = job.transform();
    const std::vector<int> all = axesFrom(0, job.data().rank());
    std::vector<int> axes{*std::ranges::max_element(all, {}, [&](int axis) {
      return std::tuple(kindOf(job.calibration()[axis]) == AxisKind::Time, transform.region[axis].length(),
                        axis);
    })};
    if (!job.recipe().findOr<TransformStep>().axes.empty()) axes = transform.axes;
    if (axes.size() > 1) fail("a spectrogram is along one axis; name that alone (--axes)");
    return job.with(Recipe()
                        .add(TransformStep{.axes = axes, .precision = transform.precision})
                        .add(RegionStep{transform.region}));
  }

  Work plan(const MethodInputs& inputs, Demand& demand) const {
    const Job job = alongOneAxis(*inputs.job);
    const Transform& transform = job.transform();
    std::vector<int> order = axesFrom(0, job.data().rank());
    std::erase_if(
        order, [&](int axis) { return transform.transforms(axis) || transform.region[axis].length() == 1; });
    order.push_back(transform.axes[0]);
    if (order.size() == maxAxes) fail("the spectrograms of four axes would have five; choose a region");
    const TileSpectra tiles(demand, job, tile, order);
    const Metric metric = requireMetric(job.calibration(), transform.axes);
    const auto length = static_cast<double>(tile);
    const Index bins = transform.real ? tile / 2 + 1 : tile;
    const SampleType type = floatingType(transform.precision, false);
    const auto densities = demand.buffer<std::byte>(tiles.batch() * bins * sampleBytes(type));
    Shape shape = tiles.counts();
    shape.push_back(bins);
    demand.output(elementCount(shape) * sampleBytes(type));

    return [=](Workbench& bench) {
      Report report = reportOn(job, metric.unit);
      report.image = Array(shape, type);
      report.isImageDensity = true;
      visitPrecision(job.transform().precision, [&]<class Real>(Real) {
        tiles.forEachBatch<Real>(bench, [&](const Block<Complex<Real>>& spectra, Index first, Index count) {
          auto* out = reinterpret_cast<Real*>(bench[densities]);
          // The squares of Hann add up to 3/8 of its length.
          bench.run(TileDensities<Real>{spectra, metric.spacing[0] / (0.375 * length), out});
          bench.download(&report.image.values<Real>()[first * bins], out,
                         {count * bins * Index{sizeof(Real)}});
        });
      });
      const double binWidth = 1 / (length * metric.spacing[0]);
      report.image.calibration = tiles.calibration();
      // It is a picture, not a stack of frames.
      report.image.calibration.back().kind = AxisKind::Space;
      report.image.calibration.push_back(
          metric.unit == "px" ? AxisScale{} : makeScale(binWidth, reciprocalUnit(metric.unit)));
      report.values.push_back(
          {"time_step", "time step", metric.unit, static_cast<double>(tiles.hop()) * metric.spacing[0]});
      report.values.push_back({"frequency_step", "frequency step", "cycles/" + metric.unit, binWidth});
      return report;
    };
  }
};

}  // namespace

Method spectrogramMethod() { return methodOf<Spectrogram>(); }

}  // namespace fscope
