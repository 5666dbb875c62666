#include "core/engine/spectrum.h"

#include "core/engine/basis_change.h"
#include "core/kernels/average.h"
#include "core/kernels/load_spectrum.h"
#include "core/kernels/prepare.h"
#include "core/kernels/trend.h"

namespace fscope {
namespace {

Samples shifted(Samples samples, const Position& offset) {
  samples.data = samples.as<std::byte>() + offsetOf(offset, samples.strides) * sampleBytes(samples.type);
  return samples;
}

/// From samples to the spectrum of one region or tile. `Value` is that of the signal.
template <class Value>
class Forward {
 public:
  using Real = RealOf<Value>;

  Forward(Workbench& bench, const Array& data, const Transform& transform, const Resident& resident,
          void* target)
      : bench_(bench),
        transform_(transform),
        windowSum_(resident.windowSum),
        scratch_(transform),
        change_{bench, Geometry::ofWork(transform), Tables(transform, resident.tables.data()), target,
                transform.block > 0 ? bench.scratch() + scratch_.spare : nullptr},
        source_(regionSamples(bench, data, transform, change_.geometry)),
        signal_{change_.geometry.arrange(transform.signalShape, 1), change_.geometry.grid.firstAxis},
        trend_{transform.trend, change_.tables.trend().values} {
    if (transform.trend == Trend::Plane || transform.trend == Trend::Quadratic) fitPolynomial();
  }

  /// `corner` is that of the tile within the region.
  void run(const Position& corner) {
    const Geometry& geometry = change_.geometry;
    const Samples source = shifted(source_, corner);
    if (needsNoPreparing()) return bench_.fft(geometry, Direction::Forward, change_.target, source.data);
    const Window<Real> window = change_.tables.template window<Real>();
    trend_.offset = corner;
    if (trend_.kind == Trend::Mean)
      bench_.run(WeightedMean<Value>{source, signal_, window, windowSum_, change_.tables.trend()});
    const Block<Value> smooth =
        transform_.window == WindowKind::Periodic ? smoothPart(source) : Block<Value>{};
    bench_.run(Prepare<Value>{source, signal_.extents, trend_, window, smooth,
                              geometry.signal<Value>(change_.input())});
    if (transform_.mirrorsPadding) {
      bench_.run(MirrorIntoPadding<Value>{geometry.signal<Value>(change_.input()), signal_.extents,
                                          geometry.basis == Basis::Fourier});
    }
    change_.apply(Direction::Forward, change_.input());
  }

 private:
  bool needsNoPreparing() const {
    const Geometry& geometry = change_.geometry;
    return bench_.isOnHost() && source_.type == typeOfValue<Value> && transform_.basis == Basis::Fourier &&
           transform_.trend == Trend::None && transform_.window == WindowKind::None &&
           transform_.signalShape == transform_.sourceShape &&
           transform_.paddedShape == transform_.sourceShape && geometry.order == Position{0, 1, 2, 3} &&
           geometry.transformSize() > 1;
  }

  void fitPolynomial() {
    const Grid frames{change_.geometry.arrange(transform_.plain().signalShape, 1), signal_.firstAxis};
    double frameSize = 1;
    for (int axis = frames.firstAxis; axis < maxAxes; ++axis) {
      trend_.polynomials[axis] = AxisPolynomials::over(frames.extents[axis]);
      frameSize *= frames.extents[axis];
    }
    bench_.run(FitPolynomial<Value>{source_, frames, trend_, frameSize, change_.tables.trend()});
  }

  Block<Value> smoothPart(const Samples& source) {
    const Geometry geometry = Geometry::ofSmooth(transform_);
    void* data = bench_.scratch() + scratch_.smooth;
    bench_.run(EdgeJumps<Value>{source, trend_, geometry.signal<Value>(data)});
    if (transform_.axes.size() == 1) return geometry.signal<Value>(data);
    bench_.fft(geometry, Direction::Forward, data);
    bench_.run(DivideByLaplacian<Real>{geometry.spectrum<Complex<Real>>(data),
                                       change_.tables.template eigenvalues<Real>(),
                                       static_cast<Real>(geometry.inverseScale())});
    bench_.fft(geometry, Direction::Inverse, data);
    return geometry.signal<Value>(data);
  }

  Workbench& bench_;
  const Transform& transform_;
  double windowSum_;
  ScratchLayout scratch_;
  BasisChange change_;
  Samples source_;
  Grid signal_;
  TrendModel trend_;
};

/// Over tiles that overlap by half, and over frames. `Value` is that of the spectrum.
template <class Value>
void average(Workbench& bench, const Transform& transform, void* work, void* target,
             const std::function<void(const Position& corner)>& transformTile) {
  const Geometry each = Geometry::ofWork(transform);
  const Geometry mean = Geometry::ofSpectrum(transform);
  const Block<Value> spectrum = mean.spectrum<Value>(target);
  const Block<double> totals{reinterpret_cast<double*>(bench.scratch() + ScratchLayout(transform).totals),
                             spectrum.grid, spectrum.pitch};
  const Position region = each.arrange(transform.plain().signalShape, 1);
  const int tile = static_cast<int>(transform.average.tile);
  Position tiles{1, 1, 1, 1};
  for (int axis = each.grid.firstAxis; axis < maxAxes && tile > 0; ++axis)
    tiles[axis] = (region[axis] - tile) / (tile / 2) + 1;
  const Index count = Domain{tiles}.rows() * tiles[lastAxis];
  const Index frames = each.grid.frames() / mean.grid.frames();
  const double scale = normScale(transform);
  const bool isCosineLogarithm =
      transform.basis == Basis::Cosine && transform.averagedPart == Part::LogMagnitude;
  const CosineNorm cosine{isCosineLogarithm ? transform.norm : Norm::Ortho, each.block};
  for (Index index = 0; index < count; ++index) {
    bench.progress().report("Averaging", static_cast<double>(index) / static_cast<double>(count));
    Position corner =
        movedTo(rowAt(index / tiles[lastAxis], tiles), lastAxis, static_cast<int>(index % tiles[lastAxis]));
    for (int& start : corner) start *= tile / 2;
    transformTile(corner);
    bench.run(AccumulatePart<Value>{each.spectrum<Value>(work), totals, frames,
                                    mean.bytes() / Index{sizeof(Value)}, transform.averagedPart,
                                    static_cast<RealOf<Value>>(scale), cosine, index == 0});
  }
  bench.run(FinishAverage<Value>{totals, spectrum, transform.averagedPart,
                                 static_cast<double>(count * frames), scale, cosine});
}

void compute(Workbench& bench, const Array& data, const Transform& transform, const Resident& resident) {
  const Geometry geometry = Geometry::ofWork(transform);
  void* target = resident.values.data();
  void* work = transform.isAveraged() ? bench.scratch() + ScratchLayout(transform).work : target;
  visitValue(transform.precision, geometry.realSignal, [&]<class Signal>(Signal) {
    Forward<Signal> forward(bench, data, transform, resident, work);
    bench.progress().report("Transforming", 0);
    if (!transform.isAveraged()) return forward.run({});
    const auto averageAs =
        geometry.realSpectrum() ? average<RealOf<Signal>> : average<Complex<RealOf<Signal>>>;
    averageAs(bench, transform, work, target, [&](const Position& corner) { forward.run(corner); });
  });
}

void load(Workbench& bench, const Array& data, const Transform& transform, void* target) {
  const SpectrumRecord& record = *transform.stored;
  const Geometry geometry = Geometry::ofWork(transform);
  const bool isFourier = transform.basis == Basis::Fourier;
  Position origin{};
  for (int axis = geometry.grid.firstAxis; axis < (record.half ? lastAxis : maxAxes) && record.shifted;
       ++axis)
    origin[axis] = geometry.grid.extents[axis] / 2;
  const Samples source = regionSamples(bench, data, transform, geometry);
  visitValue(transform.precision, geometry.realSpectrum(), [&]<class Value>(Value) {
    bench.run(LoadSpectrum<Value>{source, origin, static_cast<int>(data.shape()[transform.axes.back()]),
                                  record.half, isFourier && transform.real && record.part == Part::Complex,
                                  static_cast<RealOf<Value>>(1 / normScale(transform)),
                                  isFourier ? Norm::Ortho : transform.norm, geometry.block,
                                  geometry.spectrum<Value>(target)});
  });
}

}  // namespace

Resident& spectrumOf(Workbench& bench, const Array& data, const Transform& transform, Role role) {
  Residents& residents = bench.residents();
  if (Resident* found = residents.findSpectrum(data, transform)) return *found;
  Resident& resident = residents.get(data, role);
  resident.content.reset();
  bench.source(data);
  residents.resize(resident.values, Geometry::ofSpectrum(transform).bytes(), Purpose::Spectra);
  // Moving a region changes no table.
  Transform anywhere = transform;
  anywhere.region.clear();
  if (resident.tablesFor != anywhere) {
    const Tables tables(transform);
    resident.tablesFor.reset();
    residents.resize(resident.tables, tables.bytes(), Purpose::Tables);
    bench.upload(resident.tables.data(), tables.contents());
    resident.windowSum = windowSum(transform, 1);
    resident.windowSquares = windowSum(transform, 2);
    resident.tablesFor = anywhere;
  }
  if (transform.stored)
    load(bench, data, transform, resident.values.data());
  else
    compute(bench, data, transform, resident);
  resident.range.reset();
  resident.content = Content{transform};
  return resident;
}

double normScale(const Transform& transform) {
  if (transform.basis == Basis::Cosine || transform.norm == Norm::Backward) return 1;
  const auto size = static_cast<double>(transform.transformSize());
  return 1 / (transform.norm == Norm::Ortho ? std::sqrt(size) : size);
}

double psdScale(const Resident& spectrum, const Calibration& calibration) {
  const Transform& transform = spectrum.content->transform;
  const auto metric = findMetric(calibration, transform.axes);
  double cell = 1;
  for (std::size_t index = 0; index < transform.axes.size(); ++index)
    cell *= metric ? metric->spacing[index] : calibration[transform.axes[index]].spacing.value_or(1);
  return cell / spectrum.windowSquares;
}

Samples regionSamples(Workbench& bench, const Array& data, const Transform& transform,
                      const Geometry& geometry) {
  std::vector<Index> corner;
  corner.reserve(transform.region.size());
  for (const Range& range : transform.region) corner.push_back(range.begin);
  return shifted({bench.source(data), data.type(), geometry.arrange(denseStrides(data.shape()), Index{0})},
                 geometry.arrange(corner, 0));
}

}  // namespace fscope
