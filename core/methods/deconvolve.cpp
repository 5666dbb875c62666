#include <chrono>
#include <numeric>

#include "core/data/statistics.h"
#include "core/kernels/richardson_lucy.h"
#include "core/methods/base/deconvolution/tiles.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/spread.h"

namespace fscope {
namespace {

enum class Restoration { RichardsonLucy, Wiener };
enum class RestoredEdges { Extend, Wrap };

std::span<const std::string_view> namesOf(Restoration) {
  static constexpr std::string_view names[] = {"rl", "wiener"};
  return names;
}

std::span<const std::string_view> namesOf(RestoredEdges) {
  static constexpr std::string_view names[] = {"extend", "wrap"};
  return names;
}

struct DeconvolutionChoices {
  Restoration restoration = Restoration::RichardsonLucy;
  RestoredEdges edges = RestoredEdges::Extend;
  Index iterations = 20;
  bool accelerates = false;
  double balance = 0.01;
};

/// What all tiles of one deconvolution share.
struct Blur {
  DeconvolutionChoices choices;
  Spread psf;
  Precision precision;
  bool real;
  double floor = 0;    ///< Of an estimate.
  double largest = 1;  ///< Of the data.

  bool isWiener() const { return choices.restoration == Restoration::Wiener; }
  bool extends() const { return choices.edges == RestoredEdges::Extend; }

  Shape workShape(Shape shape) const {
    for (const int axis : extends() ? psf.axes : std::vector<int>()) {
      const Index length = shape[axis], reach = psf.values.shape()[axis];
      // Wiener's filter reaches further than the PSF. Twice the length mirrors the data without any jump.
      shape[axis] = isWiener()
                        ? std::min(2 * length, nextEvenFastLength(length + 4 * std::max<Index>(reach, 8)))
                        : nextEvenFastLength(length + reach / 2 * 2);
    }
    return shape;
  }

  Shape halo() const {
    Shape halo(psf.values.rank());
    for (const int axis : psf.axes)
      halo[axis] = extends() ? std::max<Index>(psf.values.shape()[axis], 24) : maxAxisLength;
    return halo;
  }
};

void normalise(Spread& psf, bool mustBePositive) {
  double sizes = 0, negative = 0;
  for (std::complex<double>& value : psf.numbers()) {
    sizes += std::abs(value);
    negative += std::max(0.0, -value.real());
  }
  const auto sumOf = [&] {
    return std::accumulate(psf.numbers().begin(), psf.numbers().end(), std::complex<double>());
  };
  if (!(std::abs(sumOf()) > 1e-6 * sizes))
    fail("the PSF sums to nothing, so it cannot be scaled to sum to 1");
  if (mustBePositive && negative > 0) {
    if (2 * negative >= sizes)
      fail("the PSF is negative; Richardson-Lucy needs one that is not, and --method wiener takes any");
    for (std::complex<double>& value : psf.numbers()) value = std::max(0.0, value.real());
    psf.notices.push_back(
        fmt::format("the PSF's negative values, {:.2g}% of it, were set to 0", 100 * negative / sizes));
  }
  for (const std::complex<double> sum = sumOf(); std::complex<double> & value : psf.numbers()) value /= sum;
}

/// Sets the floor from data that must be counts.
void readCounts(Blur& blur, const Array& data) {
  if (!blur.real) fail("Richardson-Lucy is for counts, and not for complex values; use --method wiener");
  const ValueBounds bounds = exactBounds(data);
  blur.largest = bounds.high;
  if (bounds.low < 0)
    fail(
        "Richardson-Lucy is for counts, but the data go down to {:.4g}; add an offset, or use --method "
        "wiener",
        bounds.low);
  if (blur.largest == 0) fail("the data are 0 throughout, so there is nothing to deconvolve");
  // Values that are far below 1 are no counts, and 0.01 would flatten them.
  const double lowest = isInteger(data.type()) ? 0.01 : std::min(0.01, 1e-4 * blur.largest);
  blur.floor = blur.extends() ? std::max(bounds.low, lowest) : 0;
}

/// Reserves the deconvolution of one tile, whose samples need not be there for that.
class TileRestorer {
 public:
  /// Is told how many iterations are done, and says whether to go on.
  using Watcher = std::function<bool(Index done)>;

  /// The estimate stays with `owner` under `subject`, so that more iterations go on from it.
  TileRestorer(Demand& demand, const Blur& blur, const Array& tile, const Array& owner,
               const Identity& subject)
      : blur_(blur),
        source_(demand.source(tile)),
        shape_(blur.workShape(tile.shape())),
        grid_(demand, shape_, blur.psf.axes, blur.precision, blur.real),
        transfer_(demand, wrapped(blur.psf, shape_), shape_, blur.precision, blur.real),
        work_(grid_.reserve(demand)),
        coverage_(!blur.isWiener() && blur.extends() ? grid_.reserve(demand) : work_),
        estimates_(demand.kept(owner, "estimates", subject,
                               blur.isWiener() ? 0 : startOffset() + grid_.geometry().bytes(),
                               Purpose::Spectra)) {
    expectTransforms(demand, shape_, blur.isWiener() ? 3 : 4 * static_cast<double>(blur.choices.iterations));
    demand.output(grid_.geometry().bytes());
  }

  /// That box of the tile.
  Array on(Workbench& bench, const std::vector<Range>& box, const Watcher& goesOn) const {
    const Array& tile = source_.array;
    transfer_.compute(bench);
    if (blur_.isWiener()) {
      goesOn(0);
      grid_.transform(bench, {bench[source_], tile.type(), tile.shape()}, Beyond::Mirror, bench[work_]);
      transfer_.filter(bench, grid_, bench[work_], Product::Wiener, blur_.choices.balance);
      return grid_.take(bench, bench[work_], box);
    }
    const WorkGrid::Content ones{nullptr, tile.type(), tile.shape()};
    if (blur_.extends()) {
      grid_.place(bench, ones, Beyond::Zero, bench[coverage_]);
      grid_.forward(bench, bench[coverage_]);
      transfer_.filter(bench, grid_, bench[coverage_], Product::Correlation);
    }
    Index done = bench.isCurrent(estimates_)
                     ? std::any_cast<Index>(bench.provide(estimates_, [](const Resident&) {}).notes)
                     : 0;
    if (done > blur_.choices.iterations) done = 0;
    bench.outdate(estimates_);
    const auto advance = [&](Resident& resident) {
      std::byte* estimate = resident.values.data();
      if (done == 0) grid_.place(bench, ones, Beyond::Nearest, estimate, blur_.largest);
      if (done == 0 && startOffset() > 0) grid_.copy(bench, estimate, estimate + startOffset());
      grid_.copy(bench, estimate + startOffset(), bench[work_]);
      for (; done < blur_.choices.iterations && goesOn(done); ++done)
        visitPrecision(blur_.precision, [&]<class Real>(Real) { iterate<Real>(bench, estimate, done); });
      resident.notes = done;
    };
    return grid_.take(bench, bench.provide(estimates_, advance).values.data(), box);
  }

 private:
  static Spread wrapped(Spread psf, const Shape& shape) {
    psf.wrapInto(shape);
    return psf;
  }

  /// Where the point from which the next step starts lies after the estimate, unless it is the estimate.
  Index startOffset() const {
    return blur_.choices.accelerates ? roundUp(grid_.geometry().bytes(), bufferAlignment) : 0;
  }

  template <class Real>
  void iterate(Workbench& bench, std::byte* estimate, Index done) const {
    const Geometry& geometry = grid_.geometry();
    const Array& tile = source_.array;
    const Block<Real> work = geometry.signal<Real>(bench[work_]);
    const auto valuesOf = [](std::byte* buffer) { return reinterpret_cast<Real*>(buffer); };
    grid_.forward(bench, work.data);
    transfer_.filter(bench, grid_, work.data, Product::Convolution);
    bench.run(DivideIntoData<Real>{
        {bench[source_], tile.type(), geometry.arrange(denseStrides(tile.shape()), Index{0})},
        geometry.arrange(tile.shape(), 1),
        static_cast<Real>(std::max(blur_.floor, blur_.largest * std::numeric_limits<Real>::epsilon())),
        work});
    grid_.forward(bench, work.data);
    transfer_.filter(bench, grid_, work.data, Product::Correlation);
    const double momentum =
        blur_.choices.accelerates ? static_cast<double>(done) / static_cast<double>(done + 3) : 0;
    bench.run(CorrectEstimate<Real>{work, valuesOf(estimate), valuesOf(estimate + startOffset()),
                                    blur_.extends() ? valuesOf(bench[coverage_]) : nullptr,
                                    static_cast<Real>(blur_.floor), static_cast<Real>(momentum)});
  }

  const Blur& blur_;
  Demand::Source source_;
  Shape shape_;
  WorkGrid grid_;
  TransferFunction transfer_;
  WorkGrid::Buffer work_, coverage_;
  Demand::Kept estimates_;
};

struct Deconvolve : DeconvolutionChoices {
  static constexpr MethodInfo info{
      .about = {"deconvolve", "Deconvolve", "Undo a blur, by Richardson-Lucy or by Wiener's filter"},
      .example = "deconvolve cells.tif psf.tif --iterations 30 -o sharp.tif",
      .takes = MethodInfo::Takes::Signal,
      .stepFlags = "--axes --roi",
      .image = "deconvolution",
      .measures = false,
      .aim = MethodInfo::Aim::MakeImage,
      .choosesAxes = true};

  OtherInput psf;
  std::string sigmas;

  void parameters(Parameters& declare) {
    declare("psf", psf, {.label = "PSF", .help = "Its centre is its sample N/2. It is scaled to sum to 1"});
    declare("psf_sigma", sigmas,
            {.label = "Or Gaussian",
             .help = "Standard deviations that stand in for a file, such as 0.3um,0.1um,0.1um"});
    declare("method", restoration, {.help = "rl is Richardson-Lucy, for counts"});
    declare("iterations", iterations, {.range = {1, 100000}, .help = "Of Richardson-Lucy", .example = "3"});
    declare("accelerate", accelerates,
            {.help = "Extrapolate each step of Richardson-Lucy from the last two"});
    declare("balance", balance,
            {.range = {0}, .help = "Of Wiener's filter: more is smoother", .hasSlider = true});
    declare("edges", edges, {.help = "extend does not ring at the borders; wrap takes the data as periodic"});
  }

  Blur blurOf(const MethodInputs& inputs, const Array& data) const {
    const Job& job = *inputs.job;
    if ((inputs.other() == nullptr) == sigmas.empty())
      fail<UsageError>(
          "deconvolve needs either a PSF as a second file, or its standard deviations (--psf-sigma)");
    Blur blur{*this,
              sigmas.empty() ? Spread::ofFile(*inputs.other(), job, "PSF") : Spread::gaussian(sigmas, job),
              job.transform().precision};
    blur.real = blur.psf.isReal && !isComplex(data.type());
    if (data.shape()[blur.psf.axes.back()] < 2)
      fail("the data are only one sample long along {}", axisName(blur.psf.axes.back(), data.rank()));
    if (!blur.isWiener()) readCounts(blur, data);
    normalise(blur.psf, !blur.isWiener());
    return blur;
  }

  Report run(Lab& lab, const MethodInputs& inputs) const {
    using Clock = std::chrono::steady_clock;
    const auto start = Clock::now();
    const Array data = regionOf(*inputs.job);
    const Blur blur = blurOf(inputs, data);
    const Tiles tiles(data.shape(), blur.halo(), [&](const Shape& shape) {
      Demand demand;
      const Array tile(shape, data.type(), nullptr);
      const TileRestorer reserved(demand, blur, tile, tile, Identity::of(shape));
      return lab.predict(demand, {.inOnePiece = true}).fits;
    });
    Report report{.values = {{"axes", "axes", "", axisNames(blur.psf.axes, data.rank())},
                             {"tiles", "tiles", "", tiles.count()}},
                  .notices = blur.psf.notices};
    const bool isWhole = tiles.count() == 1;
    if (!isWhole) report.image = Array(data.shape(), floatingType(blur.precision, !blur.real));
    for (Index index = 0; index < tiles.count(); ++index) {
      std::optional<Clock::time_point> pause;
      const auto goesOn = [&](Index done) {
        lab.progress().report("Deconvolving", (static_cast<double>(index) +
                                               static_cast<double>(done) / static_cast<double>(iterations)) /
                                                  static_cast<double>(tiles.count()));
        const auto now = Clock::now();
        if (inputs.mayPause && isWhole && pause && now > *pause) report.rounds = {"iterations", done};
        // Getting ready again should take only a small share of the time.
        pause = pause.value_or(now +
                               std::max<Clock::duration>(std::chrono::milliseconds(250), 5 * (now - start)));
        return !report.rounds;
      };
      const Tiles::Tile tile = tiles[index];
      std::vector<Range> box = tile.core;
      for (std::size_t axis = 0; axis < box.size(); ++axis)
        box[axis] = {box[axis].begin - tile.whole[axis].begin, box[axis].end - tile.whole[axis].begin};
      const Array samples = data.cropped(tile.whole);
      const auto values = blur.psf.values.values<std::complex<double>>();
      const Identity subject =
          Identity::of(inputs.job->data().token(), inputs.job->transform().region, tile.whole, blur.precision,
                       blur.psf.values.shape(), std::vector(values.begin(), values.end()), restoration, edges,
                       accelerates);
      Demand demand;
      const TileRestorer restorer(demand, blur, samples, isWhole ? inputs.job->data() : samples, subject);
      lab.run(demand, {}, [&](Workbench& bench) {
        if (isWhole)
          report.image = restorer.on(bench, box, goesOn);
        else
          paste(restorer.on(bench, box, goesOn), tile.core, report.image);
      });
    }
    placeLike(report.image, data);
    return report;
  }
};

}  // namespace

Method deconvolveMethod() { return methodOf<Deconvolve>(); }

}  // namespace fscope
