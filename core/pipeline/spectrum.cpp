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
                  ? static_cast<double>(std::min(transform.block, length))
                  : std::log2(static_cast<double>(length)) * (largestPrimeFactor(length) > 13 ? 4 : 1);
    if (transform.tile > 0) overlap *= 2;
  }
  const auto bytes = static_cast<double>(Geometry::ofWork(transform.forFiltering()).bytes());
  return bytes * overlap * stages * secondsPerByteAndStage;
}

/// Moving a region changes no table.
Identity tablesIdentity(const Array& data, Transform transform) {
  transform.region.clear();
  transform.wavesAside.clear();
  return Identity::of(data.token(), std::move(transform), Purpose::Tables);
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

/// Over tiles that overlap by half, and over frames. `Value` is that of the spectrum. The tiles of a group
/// are asked for one after the other.
template <class Value>
void average(Workbench& bench, const Transform& transform, Transform group, void* work, void* running,
             void* target,
             const std::function<void(const Transform& group, const Position& corner)>& transformTile) {
  const Geometry each = Geometry::ofWork(group);
  const Geometry mean = Geometry::ofSpectrum(transform);
  const Block<Value> spectrum = mean.spectrum<Value>(target);
  const Block<double> totals{static_cast<double*>(running), spectrum.grid, spectrum.pitch};
  const Position region = each.arrange(transform.forFiltering().signalShape, 1);
  const int tile = static_cast<int>(transform.tile);
  Position tiles{1, 1, 1, 1};
  for (int axis = each.grid.firstAxis; axis < maxAxes && tile > 0; ++axis)
    tiles[axis] = (region[axis] - tile) / (tile / 2) + 1;
  const Index inGroup = Domain{tiles}.rows() * tiles[lastAxis], step = group.signalShape[0];
  const Index count = inGroup * (transform.signalShape[0] / step);
  const Index frames = each.grid.frames() / mean.grid.frames();
  const double scale = normScale(transform);
  const bool isCosineLogarithm =
      transform.basis == Basis::Cosine && transform.averagedPart == Part::LogMagnitude;
  const CosineNorm cosine{isCosineLogarithm ? transform.norm : Norm::Ortho, each.block};
  for (Index index = 0; index < count; ++index) {
    bench.progress().report("Averaging", static_cast<double>(index) / static_cast<double>(count));
    Position corner = movedTo(rowAt(index % inGroup / tiles[lastAxis], tiles), lastAxis,
                              static_cast<int>(index % tiles[lastAxis]));
    for (int& start : corner) start *= tile / 2;
    if (index > 0 && index % inGroup == 0)
      group.region[0] = {group.region[0].end, group.region[0].end + step};
    transformTile(group, corner);
    bench.run(AccumulatePart<Value>{each.spectrum<Value>(work), totals, frames,
                                    mean.bytes() / Index{sizeof(Value)}, transform.averagedPart,
                                    static_cast<RealOf<Value>>(scale), cosine, index == 0});
  }
  bench.run(FinishAverage<Value>{totals, spectrum, transform.averagedPart,
                                 static_cast<double>(count * frames), scale, cosine});
}

}  // namespace

/// From samples to the spectrum of one region or tile. `Value` is that of the signal.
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
        source_(spectrum.regionOn(bench, transform, geometry_)),
        signal_{geometry_.arrange(transform_.signalShape, 1), geometry_.grid.firstAxis},
        trend_{transform_.trend, tables_.trend().values} {
    // Any trend takes a constant out, so one may go before the values are rounded.
    if (trend_.kind != Trend::None && source_.type != typeOfValue<Value>) source_.pivot = source_.data;
    if (trend_.kind == Trend::Plane || trend_.kind == Trend::Quadratic) fitPolynomial();
    if (transform_.setsPlaneAside) trend_ = aside_->plane(bench);
  }

  /// `corner` is that of the tile within the region.
  void run(const Position& corner) {
    const Samples source = shifted(source_, corner);
    if (needsNoPreparing()) return bench_.fft(space_.change.fft(), target_, source.data);
    const Window<Real> window = tables_.template window<Real>();
    trend_.offset = corner;
    if (trend_.kind == Trend::Mean)
      bench_.run(WeightedMean<Value>{source, signal_, window, windowSum_, tables_.trend()});
    const Block<Value> smooth =
        transform_.window == WindowKind::Periodic ? smoothPart(source) : Block<Value>{};
    const Block<Value> input = geometry_.signal<Value>(space_.change.input(bench_, target_));
    bench_.run(Prepare<Value>{source, signal_.extents, trend_, window, smooth, input});
    if (aside_) aside_->add(bench_, input.data, 0, -1);
    if (transform_.mirrorsPadding)
      bench_.run(MirrorIntoPadding<Value>{input, signal_.extents, geometry_.basis == Basis::Fourier});
    space_.change.apply(bench_, tables_, target_, input.data);
  }

 private:
  bool needsNoPreparing() const {
    return bench_.isOnHost() && !aside_ && source_.type == typeOfValue<Value> &&
           transform_.basis == Basis::Fourier && transform_.trend == Trend::None &&
           transform_.window == WindowKind::None && transform_.signalShape == transform_.sourceShape &&
           transform_.paddedShape == transform_.sourceShape && geometry_.order == Position{0, 1, 2, 3} &&
           geometry_.transformSize() > 1;
  }

  void fitPolynomial() {
    const Grid frames{geometry_.arrange(transform_.forFiltering().signalShape, 1), signal_.firstAxis};
    double frameSize = 1;
    for (int axis = frames.firstAxis; axis < maxAxes; ++axis) {
      trend_.polynomials[axis] = AxisPolynomials::over(frames.extents[axis]);
      frameSize *= frames.extents[axis];
    }
    bench_.run(FitPolynomial<Value>{source_, frames, trend_, frameSize, tables_.trend()});
  }

  Block<Value> smoothPart(const Samples& source) {
    const Geometry geometry = Geometry::ofSmooth(transform_);
    void* data = bench_[*space_.scratch] + space_.smooth;
    bench_.run(EdgeJumps<Value>{source, trend_, geometry.signal<Value>(data)});
    if (!space_.smoothFfts) return geometry.signal<Value>(data);
    bench_.fft(space_.smoothFfts->first, data);
    bench_.run(DivideByLaplacian<Real>{geometry.spectrum<Complex<Real>>(data),
                                       tables_.template eigenvalues<Real>(),
                                       static_cast<Real>(geometry.inverseScale())});
    bench_.fft(space_.smoothFfts->second, data);
    return geometry.signal<Value>(data);
  }

  Workbench& bench_;
  const Transform& transform_;
  const Workspace& space_;
  const std::optional<SetAside>& aside_;
  const Geometry& geometry_;
  Tables tables_;
  double windowSum_;
  void* target_;
  Samples source_;
  Grid signal_;
  TrendModel trend_;
};

std::span<const std::string_view> namesOf(SpectrumUse) {
  static constexpr std::string_view names[] = {"viewing", "filtering", "measuring"};
  return names;
}

Spectrum::Workspace::Workspace(Demand& demand, const Transform& transform)
    : change(demand, Geometry::ofWork(transform), Direction::Forward) {
  Index bytes = 0;
  const auto take = [&](bool needed, Index size) {
    return std::exchange(bytes, bytes + (needed ? roundUp(size, bufferAlignment) : 0));
  };
  const Geometry mean = Geometry::ofSpectrum(transform);
  const Geometry ofSmooth = Geometry::ofSmooth(transform);
  const Index values = mean.bytes() / sampleBytes(floatingType(transform.precision, !mean.realSpectrum()));
  take(transform.block > 0, change.geometry().bytes());
  smooth = take(transform.window == WindowKind::Periodic, ofSmooth.bytes());
  work = take(transform.isAveraged(), change.geometry().bytes());
  totals = take(transform.isAveraged(), values * Index{sizeof(double)});
  scratch = demand.scratch(bytes);
  if (transform.window != WindowKind::Periodic || transform.axes.size() == 1) return;
  smoothFfts.emplace(demand.fft(ofSmooth.fft(Direction::Forward), Direction::Forward),
                     demand.fft(ofSmooth.fft(Direction::Inverse), Direction::Inverse));
}

Spectrum::Spectrum(Demand& demand, const Array& data, const Transform& transform, SpectrumUse use)
    : transform_(transform),
      data_(data),
      samples_(reserveSamples(demand, data, transform)),
      values_(demand.kept(data, namesOf(use)[static_cast<int>(use)], Identity::of(data.token(), transform),
                          geometry().bytes(), Purpose::Spectra)),
      tables_(demand.kept(data, tablesName(use), tablesIdentity(data, transform), Tables(transform).bytes(),
                          Purpose::Tables)),
      guard_(demand, data, transform.precision, static_cast<double>(transform.transformSize())) {
  if (!transform.stored) workspace_.emplace(demand, groupOf(data, transform));
  if (SetAside::isNeededBy(transform)) aside_.emplace(demand, data, transform);
  demand.takesAbout(cpuSecondsFor(transform));
}

void* Spectrum::on(Workbench& bench) const {
  const auto make = [&](const Resident& resident) {
    void* target = resident.values.data();
    transform_.stored ? load(bench, target) : compute(bench, target);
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

void Spectrum::compute(Workbench& bench, void* target) const {
  const Geometry& geometry = workspace_->change.geometry();
  std::byte* scratch = bench[*workspace_->scratch];
  void* work = transform_.isAveraged() ? scratch + workspace_->work : target;
  visitValue(transform_.precision, geometry.realSignal, [&]<class Signal>(Signal) {
    bench.progress().report("Transforming", 0);
    if (!transform_.isAveraged()) return Forward<Signal>(bench, *this, transform_, work).run({});
    std::optional<Forward<Signal>> forward;
    const auto averageAs =
        geometry.realSpectrum() ? average<RealOf<Signal>> : average<Complex<RealOf<Signal>>>;
    averageAs(bench, transform_, groupOf(data_, transform_), work, scratch + workspace_->totals, target,
              [&](const Transform& group, const Position& corner) {
                if (corner == Position{}) forward.emplace(bench, *this, group, work);
                forward->run(corner);
              });
  });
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
