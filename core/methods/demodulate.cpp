#include <numeric>
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/phase/side_band.h"
#include "core/methods/base/phase/unwrapping.h"
#include "core/pipeline/extraction.h"
#include "core/pipeline/fields.h"

namespace fscope {
namespace {

/// One part of a field of a single image, as a map shows it.
template <class Real>
Array thinned(Workbench& bench, const WorkGrid::Buffer& exchange, Field<Real> field, const Thinning& thinning,
              Part part) {
  Array values({thinning.rows, thinning.columns}, typeOfValue<Real>);
  field.samples = shifted(field.samples, {0, 0, thinning.first, thinning.first});
  for (Index& stride : field.samples.strides) stride *= thinning.stride;
  extract(bench, exchange, field, {{0, thinning.rows}, {0, thinning.columns}}, part, values);
  return values.converted(SampleType::Float32);
}

/// What the wave itself says of its spot.
struct Evidence {
  SideBand::Steadiness steadiness{};
  double offCentre = 0;  ///< In bins.
};

struct Demodulate {
  static constexpr MethodInfo info{
      .about = {"demodulate", "Demodulation", "The wave of one spot or side band, without its carrier"},
      .example = "demodulate hologram.tif --at 42,-65 --background empty.tif --unwrap -o phase.tif",
      .takes = MethodInfo::Takes::Signal,
      .stepFlags = "--axes --roi",
      .image = "wave",
      .sample = "hologram"};

  std::vector<double> at;
  std::optional<double> radius;
  Part part = Part::Complex;
  bool unwrap = false;
  OtherInput background;

  void parameters(Parameters& declare) {
    declare("at", at,
            {.label = "Spot",
             .unit = "bins",
             .range = {-maxAxisLength, maxAxisLength},
             .none = "strongest",
             .help = "Its signed bins, such as 12,-30",
             .pointed = Spec::Pointed::Spots});
    declare("radius", radius,
            {.unit = "bins",
             .range = {0.5, maxAxisLength},
             .none = "",
             .help = "Keep a disc, not a Gaussian with a σ of a sixth of the spot's frequency"});
    declare("part", part,
            {.help = "What to write of the wave. Its magnitude shows where a reflection comes from"});
    declare("unwrap", unwrap, {.help = "Write the unwrapped phase, in radians", .example = "yes"});
    declare("background", background,
            {.help = "An empty hologram, whose wave this one is divided by", .needsFlag = true});
  }

  void check() const {
    require(!unwrap || part == Part::Complex || part == Part::Phase, "only the phase can be unwrapped");
    require(part != Part::Psd, "a wave has no spectral density; its power is --part power");
  }

  template <class Real>
  SideBand::Steadiness removeCarrier(Workbench& bench, const Geometry& geometry, const SideBand& band,
                                     void* wave, void* divisor,
                                     const Demand::Piece<Complex<double>>& alongRow,
                                     const Demand::Piece<double>& sums) const {
    const std::vector<double> cycles = band.cyclesPerSample();
    std::vector<Complex<double>> phasors(alongRow.count());
    for (std::size_t x = 0; x < phasors.size(); ++x)
      phasors[x] = unitPhasor(-cycles.back() * static_cast<double>(x));
    bench.upload(bench[alongRow], phasors);
    const std::vector<double> totals = bench.sum(
        RemoveCarrier<Real>{geometry.signal<Complex<Real>>(wave), static_cast<Complex<Real>*>(divisor),
                            overFourAxes(cycles, 0.0), bench[alongRow]},
        sums, 2);
    const auto count = static_cast<double>(Domain{geometry.grid.extents}.totalCost());
    return {totals[0] / count, std::sqrt(std::max(0.0, totals[1] / count - power(totals[0] / count))), 1};
  }

  /// The magnitude fades where it is small, so that the image shows there.
  template <class Real>
  static void addMaps(Report& report, Workbench& bench, const WorkGrid::Buffer& exchange,
                      const Field<Real>& wave, const Thinning& thinning) {
    const Array size = thinned(bench, exchange, wave, thinning, Part::Magnitude);
    Array share(size.shape(), size.type());
    std::ranges::transform(size.values<float>(), share.values<float>().begin(),
                           [top = std::ranges::max(size.values<float>())](float value) {
                             return top > 0 ? std::min(1.0F, 2 * value / top) : 0;
                           });
    report.maps.push_back({"Wave magnitude", "", Report::Map::Kind::FromZero, size, share, thinning.box});
    report.maps.push_back({"Wave phase", "rad", Report::Map::Kind::Cyclic,
                           thinned(bench, exchange, wave, thinning, Part::Phase), share, thinning.box,
                           2 * pi<double>});
  }

  Work plan(const MethodInputs& inputs, const Job& job, const SideBand& band, Demand& demand,
            Evidence& evidence) const {
    const Transform& transform = job.transform();
    const Shape& shape = transform.signalShape;
    const WorkGrid grid(demand, shape, transform.axes, transform.precision, false);
    std::vector<std::pair<Demand::Source, WorkGrid::Buffer>> waves{
        {demand.source(job.data()), grid.reserve(demand)}};
    if (inputs.other() != nullptr) waves.emplace_back(demand.source(*inputs.other()), grid.reserve(demand));
    const bool areReal =
        std::ranges::none_of(waves, [](const auto& each) { return isComplex(each.first.array.type()); });
    const WorkGrid given(demand, shape, transform.axes, transform.precision, areReal);
    const auto half = areReal ? std::optional(given.reserve(demand)) : std::nullopt;
    const auto alongRow = demand.buffer<Complex<double>>(shape[transform.axes.back()]);
    const auto sums = demand.buffer<double>(2), moments = demand.buffer<double>(maxAxes + 1);
    const auto unwrapper = unwrap ? std::optional(Unwrapper(demand, job)) : std::nullopt;
    const auto exchange = demand.exchange<std::byte>();
    const bool isImage = transform.axes == std::vector{job.data().rank() - 2, job.data().rank() - 1} &&
                         grid.geometry().grid.frames() == 1;
    if (inputs.wantsImage) demand.output(grid.geometry().bytes());
    expectTransforms(demand, shape, 4 * static_cast<double>(waves.size()));

    return [=, this, &inputs, &evidence](Workbench& bench) {
      // The data come last, so that the moments are theirs.
      for (auto each = waves.rbegin(); each != waves.rend(); ++each) {
        const auto& [source, buffer] = *each;
        void* spectrum = bench[half.value_or(buffer)];
        given.transform(bench, contentOf(bench[source], source.array, job.transform().region), Beyond::Zero,
                        spectrum);
        band.take(bench, given.geometry(), spectrum, grid, bench[buffer],
                  isComplex(source.array.type()) ? 1 : 2, false, bench[moments]);
      }
      Report report = reportOn(*inputs.job);
      void* wave = bench[waves[0].second];
      visitPrecision(job.transform().precision, [&]<class Real>(Real) {
        evidence.steadiness =
            removeCarrier<Real>(bench, grid.geometry(), band, wave,
                                waves.size() > 1 ? bench[waves[1].second] : nullptr, alongRow, sums);
        const std::vector<double> about = bench.fetch(bench[moments], moments.count());
        evidence.offCentre = std::hypot(std::hypot(about[0], about[1]), about[2], about[3]) / about[maxAxes];
        Field<Real> field = signalField<Real>(grid.geometry(), wave, 1);
        const auto thinning =
            inputs.wantsMaps && isImage ? std::optional(Thinning(job.transform().region)) : std::nullopt;
        if (thinning) addMaps(report, bench, exchange, field, *thinning);
        if (unwrapper) {
          const double fit = unwrapper->unwrap(bench, grid.geometry(), wave);
          report.values.push_back({"unwrapping_fit", "fit of the unwrapped phase", "", fit});
          if (fit < 0.9)
            report.notices.emplace_back(
                "the phase has vortices, as where the wave is lost in noise, so its unwrapping is unsure; "
                "choose a region or a narrower band");
          field = signalField<Real>(unwrapper->geometry(), unwrapper->phase(bench), 1);
        }
        const Shape& lengths = job.transform().signalShape;
        if (!inputs.wantsImage && !(unwrap && thinning)) return;
        Array image(lengths, floatingType(job.transform().precision, part == Part::Complex && !unwrap));
        extract(bench, exchange, field, resolveRanges({}, lengths), unwrap ? Part::Real : part, image);
        if (unwrap && thinning) {
          const Field<Real> whole = boxField<Real>(image.data(), image, resolveRanges({}, lengths));
          Array values({thinning->rows, thinning->columns}, SampleType::Float32);
          for (Index cell = 0; cell < values.size(); ++cell) {
            const auto place = [&](Index index) {
              return static_cast<int>(index) * thinning->stride + thinning->first;
            };
            values.values<float>()[cell] = static_cast<float>(
                whole.at({0, 0, place(cell / thinning->columns), place(cell % thinning->columns)}).re);
          }
          report.maps.insert(
              report.maps.begin(),
              {"Unwrapped phase", "rad", Report::Map::Kind::Amount, values, {}, thinning->box});
        }
        if (!inputs.wantsImage) return;
        report.image = image;
        placeOnRegion(report.image, job);
      });
      return report;
    };
  }

  Report run(Lab& lab, const MethodInputs& inputs) const {
    const Transform& given = inputs.job->transform();
    const Array* other = inputs.other();
    if (other != nullptr) requireLastAxesOf(inputs.job->data(), *other, "background");
    const Precision precision = other != nullptr ? precisionWith(*inputs.job, *other) : given.precision;
    const Job job = inputs.job->with(Recipe()
                                         .add(TransformStep{.axes = given.axes, .precision = precision})
                                         .add(RegionStep{given.region}));
    requireVariation(job);
    SideBand band(job, at.empty() ? strongestSpots(lab, job, 1).front().frequency.bin : at);
    if (radius) band.setWidthInBins(*radius, true);

    Demand demand;
    Evidence evidence;
    Report report = runPlanned(lab, job, demand, plan(inputs, job, band, demand, evidence));
    const auto doubt =
        at.empty() ? std::nullopt : band.doubt(lab, job, evidence.steadiness, evidence.offCentre);
    const Frequency carrier = job.frequencyOfBin(band.bins);
    report.values.push_back({"at", "spot", "bins", band.bins, axisNamesOf(job)});
    report.values.push_back({"period", "period", carrier.unit, 1 / carrier.radius});
    report.values.push_back({.key = "unit", .data = carrier.unit});
    if (doubt) report.notices.push_back(*doubt);
    if (radius &&
        *radius >= std::sqrt(std::inner_product(band.bins.begin(), band.bins.end(), band.bins.begin(), 0.0)))
      report.notices.emplace_back(
          "the disc reaches zero frequency, so the image itself is in the wave; choose a smaller radius");
    if (band.bins.size() == 2) report.outlines = {band.outline()};
    return report;
  }
};

}  // namespace

Method demodulateMethod() { return methodOf<Demodulate>(); }

}  // namespace fscope
