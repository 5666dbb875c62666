#include <chrono>
#include <numeric>

#include "core/data/axes.h"
#include "core/data/statistics.h"
#include "core/methods/base/deconvolution/tile_restorer.h"
#include "core/methods/base/deconvolution/tiles.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"

namespace fscope {
namespace {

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
