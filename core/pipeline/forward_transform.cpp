#include "core/pipeline/forward_transform.h"

#include "core/data/host_room.h"
#include "core/kernels/base/windows.h"
#include "core/kernels/prepare.h"
#include "core/kernels/tile_pairs.h"
#include "core/kernels/trend.h"
#include "core/pipeline/frames.h"

namespace fscope {
namespace {

Transform firstGroupOf(Transform transform, Index length) {
  if (length == 0) return transform;
  transform.signalShape[0] = transform.paddedShape[0] = length;
  transform.region[0].end = transform.region[0].begin + length;
  return transform;
}

}  // namespace

/// From samples to the spectra of one region, or of one batch of tiles. `Value` is that of the signal.
template <class Value>
class ForwardTransform::Pass {
 public:
  using Real = RealOf<Value>;

  Pass(Workbench& bench, const ForwardTransform& space, const Input& input, const Region& region,
       void* target)
      : bench_(bench),
        space_(space),
        transform_(space.group_),
        aside_(input.aside),
        geometry_(space.change_.geometry()),
        tables_(input.tables),
        windowSum_(input.windowSum),
        target_(target),
        scratch_(bench[*space.scratch_]),
        coefficients_{reinterpret_cast<double*>(scratch_ + space_.offsets_.trend), space_.trendCount_},
        trend_{transform_.trend, coefficients_.values} {
    const FrameSource::Staged part = input.samples.on(bench, region);
    source_ = samplesOf(part.samples, input.samples.data(), part.region, geometry_);
    // Any trend takes a constant out, so one may go before the values are rounded.
    if (trend_.kind != Trend::None && source_.type != typeOfValue<Value>) source_.pivot = source_.data;
    if (trend_.kind == Trend::Plane || trend_.kind == Trend::Quadratic) fitPolynomial();
    if (transform_.setsPlaneAside) trend_ = aside_->plane(bench);
    const TileBatches& batches = space_.batches_;
    for (int spare = batches.tileAxis, axis = lastAxis; spare >= 0; --spare, --axis)
      source_.strides[spare] = batches.hop * source_.strides[axis];
  }

  /// As TileBatches::forEach gives them.
  void run(const Position& corner, const Position& counts) {
    Grid signal{geometry_.arrange(transform_.signalShape, 1), geometry_.grid.firstAxis};
    std::ranges::transform(signal.extents, counts, signal.extents.begin(), std::multiplies<>());
    trend_.offset = corner;
    const SmoothPart::Input input{shifted(source_, corner), signal, trend_, tables_,
                                  scratch_ + space_.offsets_.smooth};
    if (needsNoPreparing()) {
      bench_.fft(space_.change_.fft(), target_, input.source.data);
    } else {
      prepare(input);
      space_.change_.apply(bench_, tables_, target_);
    }
    if (space_.smoothPart_ && !space_.smoothPart_->leavesSignal())
      space_.smoothPart_->subtractFrom(bench_, input, target_);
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
      if (space_.batches_.arePaired) {
        const auto* means = reinterpret_cast<const Complex<double>*>(coefficients_.values);
        return bench_.run(PairTiles{input.source, input.signal, space_.batches_.tileAxis,
                                    trend_.kind == Trend::Mean ? means : nullptr, window,
                                    geometry_.signal<Complex<float>>(target_)});
      }
    }
    const Block<Value> signal = geometry_.signal<Value>(target_);
    Block<Value> smooth;
    if (const auto& part = space_.smoothPart_; part && part->leavesSignal())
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
    trend_.tileAxis = space_.batches_.tileAxis;
    trend_.hop = trend_.tileAxis >= 0 ? space_.batches_.hop : 0;
    trend_.frames = frames.frames();
  }

  Workbench& bench_;
  const ForwardTransform& space_;
  const Transform& transform_;
  const std::optional<SetAside>& aside_;
  const Geometry& geometry_;
  const Tables& tables_;
  double windowSum_;
  void* target_;
  std::byte* scratch_;
  Samples source_;
  Sums coefficients_;
  TrendModel trend_;
};

FrameSource ForwardTransform::reserveSamples(Demand& demand, const Array& data, const Transform& transform) {
  if (!averagesLongStack(data, transform)) return {demand, data, 0};
  const Index frames = transform.signalShape[0];
  const Index frameBytes =
      std::max(Geometry::ofWork(transform).bytes() / frames, data.bytes() / data.shape()[0]);
  Index length = std::clamp<Index>(bytesAtOnce() / frameBytes, 1, frames);
  while (frames % length != 0) --length;
  demand.exchange<std::byte>(bytesAtOnce() / 2);
  return {demand, data, length};
}

ForwardTransform::ForwardTransform(Demand& demand, const Transform& transform, Index groupLength)
    : group_(firstGroupOf(transform, groupLength)),
      groups_(transform.signalShape[0] / group_.signalShape[0]),
      batches_(group_),
      change_(demand, batches_.geometry, Direction::Forward),
      trendCount_((group_.trend == Trend::Mean ? batches_.geometry : Geometry::ofWork(group_)).grid.frames() *
                  (batches_.arePaired ? 2 : 1) * TrendModel::numbersPerFrame(group_.trend)) {
  Index bytes = 0;
  const auto take = [&](Index size) { return std::exchange(bytes, bytes + roundUp(size, bufferAlignment)); };
  take(change_.scratchBytes());
  offsets_.trend = take(trendCount_ * Index{sizeof(double)});
  if (group_.window == WindowKind::Periodic)
    offsets_.smooth = take(smoothPart_.emplace(demand, group_, batches_.geometry).bytes());
  if (group_.isAveraged()) {
    offsets_.work = take(batches_.geometry.bytes());
    offsets_.totals = take(averaging_.emplace(group_, batches_).bytes());
  }
  scratch_ = demand.scratch(bytes);
}

template <class Value>
void ForwardTransform::runAs(Workbench& bench, const Input& input, void* target) const {
  Region region = group_.region;
  if (!averaging_) return Pass<Value>(bench, *this, input, region, target).run({}, {1, 1, 1, 1});
  std::byte* work = bench[*scratch_] + offsets_.work;
  std::byte* totals = bench[*scratch_] + offsets_.totals;
  Averaging mean = *averaging_;
  Index done = 0;
  for (Index index = 0; index < groups_; ++index) {
    Pass<Value> pass(bench, *this, input, region, work);
    batches_.forEach([&](const Position& corner, const Position& counts) {
      bench.progress().report(
          "Averaging", static_cast<double>(done) / static_cast<double>(groups_ * batches_.tileCount()));
      pass.run(corner, counts);
      mean.add(bench, work, counts, totals);
      done += Domain{counts}.rows();
    });
    region[0] = {region[0].end, region[0].end + group_.signalShape[0]};
  }
  mean.finish(bench, totals, target);
}

void ForwardTransform::run(Workbench& bench, const Input& input, void* target) const {
  visitValue(group_.precision, Geometry::ofSpectrum(group_).realSignal,
             [&]<class Value>(Value) { runAs<Value>(bench, input, target); });
}

}  // namespace fscope
