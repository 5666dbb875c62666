#include "core/pipeline/spectrum.h"

#include "core/data/host_room.h"

#include "core/kernels/average.h"
#include "core/kernels/load_spectrum.h"
#include "core/kernels/prepare.h"
#include "core/kernels/trend.h"
#include "core/pipeline/frames.h"

namespace fscope {
namespace {

double cpuSecondsFor(const Transform& transform) {
  constexpr double secondsPerByteAndStage = 6e-11;
  // The passes before and after the transform, and first touching the memory.
  double stages = 10;
  double overlap = 1;
  for (const int axis : transform.axes) {
    const Index length = transform.paddedShape[axis];
    stages += transform.block > 0
                  ? 8
                  : std::log2(static_cast<double>(length)) * (largestPrimeFactor(length) > 13 ? 4 : 1);
    if (transform.tile > 0) overlap *= 2;
  }
  const auto bytes = static_cast<double>(Geometry::ofWork(transform.forFiltering()).bytes());
  return bytes * overlap * stages * secondsPerByteAndStage;
}

/// Moving a region changes no table, and the next file of a batch has the same.
Identity tablesIdentity(Transform transform) {
  transform.region.clear();
  transform.wavesAside.clear();
  return Identity::of(std::move(transform), Purpose::Tables);
}

std::string_view tablesName(SpectrumUse use) {
  constexpr std::string_view names[] = {"viewing tables", "filtering tables", "measuring tables"};
  return names[static_cast<int>(use)];
}

/// What is transformed in one go: of a mean over a long stack, a group of frames that divides their number.
Transform groupOf(const Array& data, Transform transform) {
  const Index frames = transform.signalShape[0];
  const Index frameBytes =
      std::max(Geometry::ofWork(transform).bytes() / frames, data.bytes() / data.shape()[0]);
  if (!averagesLongStack(data, transform)) return transform;
  Index count = std::clamp<Index>(bytesAtOnce() / frameBytes, 1, frames);
  while (frames % count != 0) --count;
  transform.signalShape[0] = transform.paddedShape[0] = count;
  transform.region[0].end = transform.region[0].begin + count;
  return transform;
}

std::variant<Demand::Source, Demand::Piece<std::byte>> reserveSamples(Demand& demand, const Array& data,
                                                                      const Transform& transform) {
  if (!averagesLongStack(data, transform)) return demand.source(data);
  demand.exchange<std::byte>(bytesAtOnce() / 2);
  return demand.buffer<std::byte>(data.bytes() / data.shape()[0] * groupOf(data, transform).signalShape[0]);
}

}  // namespace

/// From samples to the spectra of one region, or of one batch of tiles. `Value` is that of the signal.
template <class Value>
class Spectrum::Forward {
 public:
  using Real = RealOf<Value>;

  Forward(Workbench& bench, const Spectrum& spectrum, const Transform& transform, void* target)
      : bench_(bench),
        transform_(transform),
        space_(*spectrum.workspace_),
        aside_(spectrum.aside_),
        geometry_(space_.change.geometry()),
        tables_(spectrum.tables(bench)),
        windowSum_(spectrum.windowSums(bench).weights),
        target_(target),
        scratch_(bench[*space_.scratch]),
        source_(spectrum.regionOn(bench, transform, geometry_)),
        coefficients_{reinterpret_cast<double*>(scratch_ + space_.trend), space_.trendCount},
        trend_{transform_.trend, coefficients_.values} {
    // Any trend takes a constant out, so one may go before the values are rounded.
    if (trend_.kind != Trend::None && source_.type != typeOfValue<Value>) source_.pivot = source_.data;
    if (trend_.kind == Trend::Plane || trend_.kind == Trend::Quadratic) fitPolynomial();
    if (transform_.setsPlaneAside) trend_ = aside_->plane(bench);
    const TileBatches& batches = space_.batches;
    for (int spare = batches.tileAxis, axis = lastAxis; spare >= 0; --spare, --axis)
      source_.strides[spare] = batches.hop * source_.strides[axis];
  }

  /// As TileBatches::forEach gives them.
  void run(const Position& corner, const Position& counts) {
    Grid signal{geometry_.arrange(transform_.signalShape, 1), geometry_.grid.firstAxis};
    std::ranges::transform(signal.extents, counts, signal.extents.begin(), std::multiplies<>());
    trend_.offset = corner;
    const SmoothPart::Input input{shifted(source_, corner), signal, trend_, tables_,
                                  scratch_ + space_.smooth};
    if (needsNoPreparing()) {
      bench_.fft(space_.change.fft(), target_, input.source.data);
    } else {
      prepare(input);
      space_.change.apply(bench_, tables_, target_);
    }
    if (space_.smoothPart && !space_.smoothPart->leavesSignal())
      space_.smoothPart->subtractFrom(bench_, input, target_);
  }

 private:
  bool needsNoPreparing() const {
    return !aside_ && source_.type == typeOfValue<Value> && transform_.basis == Basis::Fourier &&
           transform_.trend == Trend::None &&
           (transform_.window == WindowKind::None || transform_.window == WindowKind::Periodic) &&
           transform_.signalShape == transform_.sourceShape &&
           transform_.paddedShape == transform_.sourceShape && geometry_.order == Position{0, 1, 2, 3} &&
           geometry_.transformSize() > 1;
  }

  void prepare(const SmoothPart::Input& input) {
    const Window<Real> window = tables_.template window<Real>();
    const Position& extents = input.signal.extents;
    if (trend_.kind == Trend::Mean)
      bench_.run(WeightedMean<Value>{input.source, input.signal, window, windowSum_, coefficients_});
    if constexpr (std::is_same_v<Value, float>) {
      if (space_.batches.arePaired) {
        const auto* means = reinterpret_cast<const Complex<double>*>(coefficients_.values);
        return bench_.run(PairTiles{input.source, input.signal, space_.batches.tileAxis,
                                    trend_.kind == Trend::Mean ? means : nullptr, window,
                                    geometry_.signal<Complex<float>>(target_)});
      }
    }
    const Block<Value> signal = geometry_.signal<Value>(target_);
    Block<Value> smooth;
    if (const auto& part = space_.smoothPart; part && part->leavesSignal())
      smooth = part->geometry().template signal<Value>(part->signal(bench_, input));
    bench_.run(Prepare<Value>{input.source, extents, trend_, window, smooth, signal});
    if (aside_) aside_->add(bench_, target_, 0, -1);
    if (transform_.mirrorsPadding)
      bench_.run(MirrorIntoPadding<Value>{signal, extents, geometry_.basis == Basis::Fourier});
  }

  void fitPolynomial() {
    const Grid frames{geometry_.arrange(transform_.forFiltering().signalShape, 1), geometry_.grid.firstAxis};
    double frameSize = 1;
    for (int axis = frames.firstAxis; axis < maxAxes; ++axis) {
      trend_.polynomials[axis] = AxisPolynomials::over(frames.extents[axis]);
      frameSize *= frames.extents[axis];
    }
    bench_.run(FitPolynomial<Value>{source_, frames, trend_, frameSize, coefficients_});
    trend_.tileAxis = space_.batches.tileAxis;
    trend_.hop = trend_.tileAxis >= 0 ? space_.batches.hop : 0;
    trend_.frames = frames.frames();
  }

  Workbench& bench_;
  const Transform& transform_;
  const Workspace& space_;
  const std::optional<SetAside>& aside_;
  const Geometry& geometry_;
  Tables tables_;
  double windowSum_;
  void* target_;
  std::byte* scratch_;
  Samples source_;
  Sums coefficients_;
  TrendModel trend_;
};

std::span<const std::string_view> namesOf(SpectrumUse) {
  static constexpr std::string_view names[] = {"viewing", "filtering", "measuring"};
  return names;
}

Spectrum::Workspace::Workspace(Demand& demand, const Transform& transform)
    : batches(transform),
      change(demand, batches.geometry, Direction::Forward),
      trendCount(
          (transform.trend == Trend::Mean ? batches.geometry : Geometry::ofWork(transform)).grid.frames() *
          (batches.arePaired ? 2 : 1) * TrendModel::numbersPerFrame(transform.trend)) {
  Index bytes = 0;
  const auto take = [&](Index size) { return std::exchange(bytes, bytes + roundUp(size, bufferAlignment)); };
  take(change.scratchBytes());
  trend = take(trendCount * Index{sizeof(double)});
  if (transform.window == WindowKind::Periodic)
    smooth = take(smoothPart.emplace(demand, transform, batches.geometry).bytes());
  if (transform.isAveraged()) {
    work = take(batches.geometry.bytes());
    totals = take(averaging.emplace(transform, batches).bytes());
  }
  scratch = demand.scratch(bytes);
}

Spectrum::Spectrum(Demand& demand, const Array& data, const Transform& transform, SpectrumUse use)
    : transform_(transform),
      data_(data),
      samples_(reserveSamples(demand, data, transform)),
      values_(demand.kept(data, namesOf(use)[static_cast<int>(use)], Identity::of(data.token(), transform),
                          geometry().bytes(), Purpose::Spectra)),
      tables_(demand.kept(data, tablesName(use), tablesIdentity(transform), Tables(transform).bytes(),
                          Purpose::Tables)),
      guard_(demand, data, transform.precision, static_cast<double>(transform.transformSize())) {
  if (!transform.stored) workspace_.emplace(demand, groupOf(data, transform));
  if (SetAside::isNeededBy(transform)) aside_.emplace(demand, data, transform);
  demand.takesAbout(cpuSecondsFor(transform));
}

void* Spectrum::on(Workbench& bench) const {
  const auto make = [&](const Resident& resident) {
    void* target = resident.values.data();
    if (transform_.stored)
      load(bench, target);
    else
      visitValue(transform_.precision, geometry().realSignal,
                 [&]<class Value>(Value) { compute<Value>(bench, target); });
    guard_.checkSpectrum(bench, geometry(), target);
  };
  return bench.provide(values_, make).values.data();
}

Resident& Spectrum::tablesOn(Workbench& bench) const {
  return bench.provide(tables_, [&](Resident& resident) {
    bench.upload(resident.values.data(), Tables(transform_).contents(bench.progress()));
    resident.notes = fscope::windowSums(transform_, bench.progress());
  });
}

Samples Spectrum::regionOn(Workbench& bench, const Transform& group, const Geometry& geometry) const {
  const auto* room = std::get_if<Demand::Piece<std::byte>>(&samples_);
  if (room == nullptr) return samplesOf(bench[source()], data_, group.region, geometry);
  Region region = group.region;
  const Range frames = std::exchange(region[0], {0, region[0].length()});
  const Index frame = data_.size() / data_.shape()[0];
  bench.load(bench[*room], data_, {frames.begin * frame, frames.end * frame});
  return samplesOf(bench[*room], data_, region, geometry);
}

template <class Value>
void Spectrum::compute(Workbench& bench, void* target) const {
  const Workspace& space = workspace_.value();
  bench.progress().report("Transforming", 0);
  if (!space.averaging) return Forward<Value>(bench, *this, transform_, target).run({}, {1, 1, 1, 1});
  std::byte* scratch = bench[space.scratch.value()];
  Averaging mean = *space.averaging;
  Transform group = groupOf(data_, transform_);
  const Index step = group.signalShape[0], groups = transform_.signalShape[0] / step;
  Index done = 0;
  for (Index index = 0; index < groups; ++index) {
    Forward<Value> forward(bench, *this, group, scratch + space.work);
    space.batches.forEach([&](const Position& corner, const Position& counts) {
      bench.progress().report(
          "Averaging", static_cast<double>(done) / static_cast<double>(groups * space.batches.tileCount()));
      forward.run(corner, counts);
      mean.add(bench, scratch + space.work, counts, scratch + space.totals);
      done += Domain{counts}.rows();
    });
    group.region[0] = {group.region[0].end, group.region[0].end + step};
  }
  mean.finish(bench, scratch + space.totals, target);
}

void Spectrum::load(Workbench& bench, void* target) const {
  const SpectrumRecord& record = *transform_.stored;
  const Geometry geometry = Geometry::ofWork(transform_);
  const bool isFourier = transform_.basis == Basis::Fourier;
  const Position lengths = geometry.arrange(record.transformShape, 1);
  Position origin{};
  for (int axis = geometry.grid.firstAxis; axis < (record.half ? lastAxis : maxAxes) && record.shifted;
       ++axis)
    origin[axis] = lengths[axis] / 2;
  Shape phaseOrigin(data().rank());
  for (const int axis : transform_.axes) {
    if (record.centredPhase && isFourier && record.part == Part::Complex)
      phaseOrigin[axis] = transform_.signalShape[axis] / 2;
  }
  const Samples source = samplesOf(bench[this->source()], data(), transform_.region, geometry);
  visitValue(transform_.precision, geometry.realSpectrum(), [&]<class Value>(Value) {
    bench.run(LoadSpectrum<Value>{source, origin, static_cast<int>(data().shape()[transform_.axes.back()]),
                                  record.half, isFourier && transform_.real && record.part == Part::Complex,
                                  static_cast<RealOf<Value>>(1 / normScale(transform_)),
                                  isFourier ? Norm::Ortho : transform_.norm, geometry.block,
                                  geometry.spectrum<Value>(target), geometry.arrange(phaseOrigin, 0), lengths,
                                  transform_.window});
  });
}

double Spectrum::psdScale(Workbench& bench, const Calibration& calibration) const {
  const auto metric = findMetric(calibration, transform_.axes);
  double cell = 1;
  for (std::size_t index = 0; index < transform_.axes.size(); ++index)
    cell *= metric ? metric->spacing[index] : calibration[transform_.axes[index]].spacing.value_or(1);
  return cell / windowSums(bench).squares;
}

double normScale(const Transform& transform) {
  if (transform.basis == Basis::Cosine || transform.norm == Norm::Backward) return 1;
  const auto size = static_cast<double>(transform.transformSize());
  return 1 / (transform.norm == Norm::Ortho ? std::sqrt(size) : size);
}

}  // namespace fscope
