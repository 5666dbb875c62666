#include "core/methods/base/drift.h"

#include <cstring>

#include "core/kernels/alignment.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/spectrum.h"
#include "core/pipeline/work_grid.h"

namespace fscope {
namespace {

/// Of the peaks that are nearly as high as the highest, as those of a lattice are, the nearest to `expected`.
/// Returns its place between samples, and its height.
template <class Real>
std::pair<Drift, double> peakNear(std::span<const Real> values, const Position& extents,
                                  const Drift& expected) {
  constexpr double leastShare = 0.85;
  const auto at = [&](const Position& place) {
    return static_cast<double>(values[((Index{place[1]} * extents[2]) + place[2]) * extents[3] + place[3]]);
  };
  const double top = std::ranges::max(values);
  std::pair<Drift, double> best{};
  double nearest = HUGE_VAL;
  for (Index index = 0; index < std::ssize(values) && top > 0; ++index) {
    if (values[index] < leastShare * top) continue;
    const Position place =
        movedTo(rowAt(index / extents[3], extents), lastAxis, static_cast<int>(index % extents[3]));
    Drift found{};
    double distance = 0;
    for (int axis = 1; axis < maxAxes; ++axis) {
      const int length = extents[axis];
      const double before = at(movedTo(place, axis, (place[axis] + length - 1) % length)),
                   after = at(movedTo(place, axis, (place[axis] + 1) % length));
      const double bend = 2 * at(place) - before - after;
      found[axis] = signedBin(place[axis], length) + (bend > 0 ? (after - before) / (2 * bend) : 0);
      distance =
          std::max(before, after) > at(place) ? HUGE_VAL : std::hypot(distance, found[axis] - expected[axis]);
    }
    if (distance < nearest) best = {found, at(place)};
    nearest = std::min(nearest, distance);
  }
  return best;
}

/// Reserves a sum of frames, each moved back by its drift.
class FrameSum {
 public:
  FrameSum(Demand& demand, const Array& stack, Precision precision)
      : source(demand.source(stack)),
        shape(stack.shape().begin() + 1, stack.shape().end()),
        grid(demand, shape, axesFrom(0, stack.rank() - 1), precision, true),
        total(grid.reserve(demand)),
        work(grid.reserve(demand)),
        ramp_(demand.buffer<std::byte>(shape.back() * Index{sizeof(Complex<double>)})) {}

  template <class Real>
  Block<Complex<Real>> spectrumIn(void* buffer) const {
    return grid.geometry().spectrum<Complex<Real>>(buffer);
  }

  /// It holds until the next call.
  template <class Real>
  MovedFrame<Real> moved(Workbench& bench, void* buffer, const Drift& drift, double scale) const {
    const Block<Complex<Real>> spectrum = spectrumIn<Real>(buffer);
    std::vector<Complex<Real>> ramp(spectrum.pitch);
    for (int bin = 0; bin < spectrum.pitch; ++bin)
      ramp[bin] =
          valueAs<Complex<Real>>(MovedFrame<Real>::rampAt(bin, spectrum.length(), drift[lastAxis]) * scale);
    auto* onDevice = reinterpret_cast<Complex<Real>*>(bench[ramp_]);
    bench.upload(onDevice, ramp);
    return {spectrum, drift, onDevice};
  }

  template <class Real>
  void add(Workbench& bench, const MovedFrame<Real>& frame, double factor, bool starts = false) const {
    bench.run(AddFrame<Real>{frame, static_cast<Real>(factor), starts, spectrumIn<Real>(bench[total])});
  }

  /// The signal of a spectrum, which is lost.
  Array invert(Workbench& bench, const WorkGrid::Buffer& buffer, double scale) const {
    grid.inverse(bench, bench[buffer]);
    return grid.take(bench, bench[buffer], resolveRanges({}, shape), scale);
  }

  Demand::Source source;
  Shape shape;
  WorkGrid grid;
  WorkGrid::Buffer total, work;

 private:
  WorkGrid::Buffer ramp_;
};

template <class Real>
class Aligner {
 public:
  Aligner(Workbench& bench, const FrameSum& sum, const Spectrum& spectra, const Demand::Piece<double>& totals,
          double smoothing)
      : bench_(bench),
        sum_(sum),
        totals_(totals),
        smoothing_(smoothing),
        frames_(spectra.data().shape().front()),
        spectra_(static_cast<std::byte*>(spectra.on(bench))),
        unit_(std::max(spectra.data().bounds().magnitude(), 1e-300) *
              std::sqrt(sum.grid.geometry().transformSize())),
        found_{std::vector<Drift>(frames_), std::vector<double>(frames_)} {}

  Drifts find() {
    constexpr int mostPasses = 20;
    constexpr double rest = 0.01;
    std::vector<Drift>& drifts = found_.places;
    // First each frame meets those before it, so that a large drift does not blur the sum.
    sum_.add(bench_, measured(0), 1, true);
    for (Index frame = 1; frame < frames_; ++frame) {
      drifts[frame] = drifts[frame - 1];
      settle(frame, 0);
    }
    double longestMove = HUGE_VAL;
    for (int pass = 1; pass < mostPasses && longestMove > rest; ++pass) {
      longestMove = 0;
      for (Index frame = 0; frame < frames_; ++frame) {
        sum_.add(bench_, measured(frame), -1);
        longestMove = std::max(longestMove, settle(frame, static_cast<double>(pass) / mostPasses));
      }
    }
    for (const Drift first = drifts.front(); Drift & drift : drifts)
      std::ranges::transform(drift, first, drift.begin(), std::minus());
    found_.haveRested = longestMove <= 10 * rest;
    return found_;
  }

 private:
  MovedFrame<Real> measured(Index frame) const {
    return sum_.moved<Real>(bench_, spectra_ + frame * sum_.grid.geometry().bytes(), found_.places[frame],
                            1 / unit_);
  }

  /// Moves a frame onto the sum, which must be without it, and adds it. Returns how far it moved.
  double settle(Index frame, double progress) {
    using Kernel = CorrelateFrame<Real>;
    bench_.progress().report("Aligning", progress);
    const std::vector<double> totals =
        bench_.sum(Kernel{measured(frame), sum_.spectrumIn<Real>(bench_[sum_.total]),
                          static_cast<Real>(smoothing_), sum_.spectrumIn<Real>(bench_[sum_.work])},
                   totals_, Kernel::TotalCount);
    const Array correlation = sum_.invert(bench_, sum_.work, 1);
    Drift& drift = found_.places[frame];
    Drift expected{};
    std::ranges::transform(found_.places[std::max<Index>(0, frame - 1)], drift, expected.begin(),
                           std::minus());
    const auto [move, height] =
        peakNear(correlation.values<Real>(), sum_.grid.geometry().grid.extents, expected);
    std::ranges::transform(drift, move, drift.begin(), std::plus());
    sum_.add(bench_, measured(frame), 1);

    // Both are in standard deviations of what unrelated frames would give: the peak's height, and the
    // agreement of the phases. Frames of pure noise pass `chance` too, once they have been aligned to each
    // other.
    const auto ratio = [](double value, double square) { return square > 0 ? value / std::sqrt(square) : 0; };
    const double evidence = std::max(ratio(height, totals[Kernel::Power]),
                                     ratio(totals[Kernel::Coherence], totals[Kernel::Weight]));
    const double chance = std::sqrt(2 * std::log(2 + 4 * totals[Kernel::Weight]));
    found_.confidences[frame] = std::clamp(evidence / chance - 1.1, 0.0, 1.0);
    return std::hypot(move[1], move[2], move[3]);
  }

  Workbench& bench_;
  const FrameSum& sum_;
  Demand::Piece<double> totals_;
  double smoothing_;
  Index frames_;
  std::byte* spectra_;
  double unit_;  ///< Spectra are divided by it, so that their products stay in range.
  Drifts found_;
};

}  // namespace

Drifts driftsOf(Lab& lab, Array stack, Precision precision, double smoothing) {
  stack.renew();  // So that the device lets go of it before the next run.
  const Job job(stack, Recipe()
                           .add(TransformStep{.axes = axesFrom(1, stack.rank()), .precision = precision})
                           .add(DetrendStep{Trend::Mean})
                           .add(WindowStep{WindowKind::Tukey}));
  Demand demand;
  const Spectrum spectra(demand, stack, job.transform());
  const FrameSum sum(demand, stack, precision);
  const auto totals = demand.buffer<double>(CorrelateFrame<float>::TotalCount);
  expectTransforms(demand, stack.shape(), 12);
  Drifts found;
  lab.run(demand, {}, [&](Workbench& bench) {
    found = visitPrecision(precision, [&]<class Real>(Real) {
      return Aligner<Real>(bench, sum, spectra, totals, smoothing).find();
    });
  });
  return found;
}

void refine(Drifts& drifts, Lab& lab, const Array& stack, Precision precision, double smoothing) {
  const int missing = maxAxes - stack.rank();
  const auto stepOf = [&](Index frame, int axis) {
    return std::llround(drifts.places[frame][missing + axis]);
  };
  Shape shape = stack.shape(), least(shape.size());
  for (int axis = 1; axis < stack.rank(); ++axis) {
    Index most = 0;
    for (Index frame = 0; frame < shape.front(); ++frame)
      std::tie(least[axis], most) = std::pair(std::min<Index>(least[axis], stepOf(frame, axis)),
                                              std::max<Index>(most, stepOf(frame, axis)));
    shape[axis] -= most - least[axis];
    if (2 * shape[axis] <= stack.shape()[axis]) return;
  }
  if (shape == stack.shape()) return;
  for (Index& length : std::span(shape).subspan(1)) {
    while (nextFastLength(length) != length) --length;
  }
  Array common(shape, stack.type());
  for (Index frame = 0; frame < shape.front(); ++frame) {
    lab.progress().check();
    std::vector<Range> box{{frame, frame + 1}};
    for (int axis = 1; axis < stack.rank(); ++axis)
      box.push_back({stepOf(frame, axis) - least[axis], stepOf(frame, axis) - least[axis] + shape[axis]});
    const Array part = stack.cropped(box);
    std::memcpy(common.data() + frame * part.bytes(), part.data(), part.bytes());
  }
  Drifts fine = driftsOf(lab, common, precision, smoothing);
  for (Index frame = 0; frame < shape.front(); ++frame) {
    for (int axis = 1; axis < stack.rank(); ++axis)
      fine.places[frame][missing + axis] += static_cast<double>(stepOf(frame, axis));
  }
  drifts = fine;
}

Array movedFrames(Lab& lab, const Array& stack, const std::vector<Drift>& drifts, Precision precision,
                  bool sums) {
  Demand demand;
  const FrameSum sum(demand, stack, precision);
  expectTransforms(demand, stack.shape(), 2);
  Array result = sums ? Array() : Array(stack.shape(), floatingType(precision, false));
  lab.run(demand, {}, [&](Workbench& bench) {
    const Index frames = stack.shape().front();
    for (Index frame = 0; frame < frames; ++frame) {
      bench.progress().report("Moving the frames", static_cast<double>(frame) / static_cast<double>(frames));
      sum.grid.place(bench, {bench[sum.source] + frame * (stack.bytes() / frames), stack.type(), sum.shape},
                     Beyond::Zero, bench[sum.work]);
      sum.grid.forward(bench, bench[sum.work]);
      visitPrecision(precision, [&]<class Real>(Real) {
        sum.add(bench, sum.moved<Real>(bench, bench[sum.work], drifts[frame], 1), 1, !sums || frame == 0);
      });
      if (sums && frame + 1 < frames) continue;
      const Array one = sum.invert(bench, sum.total, sum.grid.geometry().inverseScale());
      if (sums)
        result = one;
      else
        std::memcpy(result.data() + frame * one.bytes(), one.data(), one.bytes());
    }
  });
  return result;
}

}  // namespace fscope
