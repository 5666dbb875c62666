#include "core/methods/base/correlation/drift.h"

#include "core/data/fast_lengths.h"
#include "core/kernels/alignment.h"
#include "core/kernels/prepare.h"
#include "core/kernels/trend.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/fields.h"
#include "core/pipeline/tables.h"
#include "core/pipeline/work_grid.h"

namespace fscope {
namespace {

/// Reserves a sum of frames, each moved back by its drift.
class FrameSum {
 public:
  FrameSum(Demand& demand, const Array& stack, const Shape& frame, Precision precision)
      : source(demand.source(stack)),
        shape(frame),
        grid(demand, shape, axesFrom(0, stack.rank() - 1), precision, true),
        total(grid.reserve(demand)),
        work(grid.reserve(demand)),
        ramps_(demand.buffer<std::byte>(stack.shape().front() * (shape.back() / 2 + 1) *
                                        sampleBytes(floatingType(precision, true)))) {}

  template <class Real>
  Block<Complex<Real>> spectrumIn(void* buffer) const {
    return grid.geometry().spectrum<Complex<Real>>(buffer);
  }

  /// It holds until the next call for that frame.
  template <class Real>
  MovedFrame<Real> moved(Workbench& bench, Index frame, void* buffer, const Drift& drift, double scale,
                         double band) const {
    const Block<Complex<Real>> spectrum = spectrumIn<Real>(buffer);
    auto* ramp = reinterpret_cast<Complex<Real>*>(bench[ramps_]) + frame * spectrum.pitch;
    bench.run(FillRamp<Real>{ramp, spectrum.length(), drift[lastAxis], scale});
    return {spectrum, drift, ramp, band};
  }

  template <class Real>
  void add(Workbench& bench, const MovedFrame<Real>& frame, bool starts = false) const {
    bench.run(AddFrame<Real>{frame, starts, spectrumIn<Real>(bench[total])});
  }

  Demand::Source source;
  Shape shape;
  WorkGrid grid;
  WorkGrid::Buffer total, work;

 private:
  WorkGrid::Buffer ramps_;
};

/// Reserves the spectra of a box in each frame, without its mean and under Tukey's window, and their
/// alignment.
struct AlignmentSpace {
  /// What comes back from one correlation.
  struct Findings {
    std::array<double, CorrelateFrame<float>::TotalCount> totals;
    std::array<NearPeak, FindNearPeaks<float>::shares> peaks;
  };

  AlignmentSpace(Demand& demand, const Array& stack, const Shape& box, Precision precision)
      : sum(demand, stack, box, precision),
        transform{.axes = axesFrom(0, stack.rank() - 1),
                  .signalShape = box,
                  .paddedShape = box,
                  .precision = precision,
                  .window = WindowKind::Tukey},
        frameBytes(roundUp(sum.grid.geometry().bytes(), bufferAlignment)),
        spectra(demand.scratch(stack.shape().front() * frameBytes)),
        tables(demand.buffer<std::byte>(Tables(transform).bytes())),
        rowMaxima(demand.buffer<double>(elementCount(box) / box.back())),
        findings(demand.buffer<Findings>(1)) {}

  template <class Real>
  void computeSpectra(Workbench& bench, const std::vector<Shape>& corners) const {
    const Array& stack = sum.source.array;
    const Tables own(transform, bench[tables]);
    bench.upload(bench[tables], own.contents(bench.progress()));
    const double weights = windowSums(transform).weights;
    const Grid& grid = sum.grid.geometry().grid;
    const Sums mean{reinterpret_cast<double*>(bench[findings]), 2};
    const Samples all = denseSamples(bench[sum.source], stack.type(), stack.shape());
    for (Index frame = 0; const Shape& corner : corners) {
      Samples part = shifted(all, overFourAxes(corner, 0));
      if (part.type != typeOfValue<Real>) part.pivot = part.data;
      std::byte* target = bench[spectra] + frame++ * frameBytes;
      bench.run(WeightedMean<Real>{part, grid, own.window<Real>(), weights, mean});
      bench.run(Prepare<Real>{part,
                              grid.extents,
                              {Trend::Mean, mean.values},
                              own.window<Real>(),
                              {},
                              sum.grid.geometry().signal<Real>(target)});
      sum.grid.forward(bench, target);
    }
  }

  FrameSum sum;
  Transform transform;
  Index frameBytes;
  WorkGrid::Buffer spectra, tables;
  Demand::Piece<double> rowMaxima;
  Demand::Piece<Findings> findings;
};

template <class Real>
class Aligner {
 public:
  Aligner(Workbench& bench, const AlignmentSpace& space, double smoothing)
      : bench_(bench),
        space_(space),
        sum_(space.sum),
        smoothing_(smoothing),
        frames_(sum_.source.array.shape().front()),
        unit_(std::max(sum_.source.array.bounds().magnitude(), 1e-300) *
              std::sqrt(sum_.grid.geometry().transformSize())),
        // Beyond, weights are a billionth of those of the lowest frequencies.
        band_(std::pow(static_cast<double>(std::ranges::min(sum_.shape)), -2) +
              10.4 / std::max(smoothing, 1.0)),
        moved_(frames_),
        found_{std::vector<Drift>(frames_), std::vector<double>(frames_)} {}

  Drifts find() {
    constexpr int mostPasses = 20;
    constexpr double rest = 0.01;
    std::vector<Drift>& drifts = found_.places;
    // First each frame meets those before it, so that a large drift does not blur the sum.
    sum_.add(bench_, move(0), true);
    for (Index frame = 1; frame < frames_; ++frame) {
      drifts[frame] = drifts[frame - 1];
      move(frame);
      settle(frame, 0);
    }
    double longestMove = HUGE_VAL;
    for (int pass = 1; pass < mostPasses && longestMove > rest; ++pass) {
      longestMove = 0;
      for (Index frame = 0; frame < frames_; ++frame)
        longestMove = std::max(longestMove, settle(frame, static_cast<double>(pass) / mostPasses));
    }
    for (const Drift first = drifts.front(); Drift & drift : drifts)
      std::ranges::transform(drift, first, drift.begin(), std::minus());
    found_.haveRested = longestMove <= 10 * rest;
    return found_;
  }

 private:
  const MovedFrame<Real>& move(Index frame) {
    return moved_[frame] = sum_.moved<Real>(bench_, frame, bench_[space_.spectra] + frame * space_.frameBytes,
                                            found_.places[frame], 1 / unit_, band_);
  }

  /// Moves a frame onto the sum of the others, and adds it. It is in the sum already once there is any
  /// progress. Returns how far it moved.
  double settle(Index frame, double progress) {
    using Kernel = CorrelateFrame<Real>;
    bench_.progress().report("Aligning", progress);
    AlignmentSpace::Findings* findings = bench_[space_.findings];
    bench_.run(Kernel{moved_[frame],
                      sum_.spectrumIn<Real>(bench_[sum_.total]),
                      progress > 0,
                      static_cast<Real>(smoothing_),
                      sum_.spectrumIn<Real>(bench_[sum_.work]),
                      {findings->totals.data(), Kernel::TotalCount}});
    sum_.grid.inverse(bench_, bench_[sum_.work]);
    Drift& drift = found_.places[frame];
    Drift expected{};
    std::ranges::transform(found_.places[std::max<Index>(0, frame - 1)], drift, expected.begin(),
                           std::minus());
    const RowMaxima<Real> rows{sum_.grid.geometry().signal<Real>(bench_[sum_.work]),
                               reinterpret_cast<Real*>(bench_[space_.rowMaxima])};
    bench_.run(rows);
    bench_.run(FindNearPeaks<Real>{rows.signal, rows.maxima, expected, findings->peaks.data()});
    const auto [totals, peaks] = bench_.fetch(findings, 1).front();
    const auto [step, height, distance] = std::ranges::min(peaks, {}, &NearPeak::distance);
    std::ranges::transform(drift, step, drift.begin(), std::plus());
    sum_.add(bench_, move(frame));

    // Both are in standard deviations of what unrelated frames would give: the peak's height, and the
    // agreement of the phases. Frames of pure noise pass `chance` too, once they have been aligned to each
    // other.
    const auto ratio = [](double value, double square) { return square > 0 ? value / std::sqrt(square) : 0; };
    const double evidence = std::max(ratio(height, totals[Kernel::Power]),
                                     ratio(totals[Kernel::Coherence], totals[Kernel::Weight]));
    const double chance = std::sqrt(2 * std::log(2 + 4 * totals[Kernel::Weight]));
    found_.confidences[frame] = std::clamp(evidence / chance - 1.1, 0.0, 1.0);
    return std::hypot(step[1], step[2], step[3]);
  }

  Workbench& bench_;
  const AlignmentSpace& space_;
  const FrameSum& sum_;
  double smoothing_;
  Index frames_;
  double unit_;  ///< Spectra are divided by it, so that their products stay in range.
  double band_;
  std::vector<MovedFrame<Real>> moved_;
  Drifts found_;
};

/// Of a box in each frame. Its corner there starts with the frame's number.
Drifts driftsOfBoxes(Lab& lab, const Array& stack, const Shape& box, const std::vector<Shape>& corners,
                     Precision precision, double smoothing) {
  Demand demand;
  const AlignmentSpace space(demand, stack, box, precision);
  expectTransforms(demand, stack.shape(), 6);
  Drifts found;
  lab.run(demand, {}, [&](Workbench& bench) {
    found = visitPrecision(precision, [&]<class Real>(Real) {
      space.computeSpectra<Real>(bench, corners);
      return Aligner<Real>(bench, space, smoothing).find();
    });
  });
  return found;
}

std::vector<Shape> cornersOfFrames(const Array& stack) {
  std::vector<Shape> corners(stack.shape().front(), Shape(stack.rank()));
  for (Index frame = 0; Shape & corner : corners) corner.front() = frame++;
  return corners;
}

}  // namespace

Drifts driftsOf(Lab& lab, const Array& stack, Precision precision, double smoothing) {
  return driftsOfBoxes(lab, stack, {stack.shape().begin() + 1, stack.shape().end()}, cornersOfFrames(stack),
                       precision, smoothing);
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
  for (Index& length : std::span(shape).subspan(1)) length = previousFastLength(length);
  std::vector<Shape> corners = cornersOfFrames(stack);
  for (Shape& corner : corners) {
    for (int axis = 1; axis < stack.rank(); ++axis) corner[axis] = stepOf(corner.front(), axis) - least[axis];
  }
  Drifts fine = driftsOfBoxes(lab, stack, {shape.begin() + 1, shape.end()}, corners, precision, smoothing);
  for (Index frame = 0; frame < shape.front(); ++frame) {
    for (int axis = 1; axis < stack.rank(); ++axis)
      fine.places[frame][missing + axis] += static_cast<double>(stepOf(frame, axis));
  }
  drifts = fine;
}

Array movedFrames(Lab& lab, const Array& stack, const std::vector<Drift>& drifts, Precision precision,
                  bool sums) {
  Demand demand;
  const FrameSum sum(demand, stack, {stack.shape().begin() + 1, stack.shape().end()}, precision);
  expectTransforms(demand, stack.shape(), 2);
  Array result(sums ? sum.shape : stack.shape(), floatingType(precision, false));
  lab.tidy();
  lab.run(demand, {}, [&](Workbench& bench) {
    const Index frames = stack.shape().front();
    for (Index frame = 0; frame < frames; ++frame) {
      bench.progress().report("Moving the frames", static_cast<double>(frame) / static_cast<double>(frames));
      sum.grid.transform(bench,
                         {bench[sum.source] + frame * (stack.bytes() / frames), stack.type(), sum.shape},
                         Beyond::Zero, bench[sum.work]);
      visitPrecision(precision, [&]<class Real>(Real) {
        sum.add(bench, sum.moved<Real>(bench, frame, bench[sum.work], drifts[frame], 1, 1),
                !sums || frame == 0);
      });
      if (sums && frame + 1 < frames) continue;
      Array one(sum.shape, result.type(),
                {std::shared_ptr<void>(), result.data() + (sums ? 0 : frame * (result.bytes() / frames))});
      sum.grid.inverse(bench, bench[sum.total]);
      sum.grid.takeInto(bench, bench[sum.total], resolveRanges({}, sum.shape),
                        sum.grid.geometry().inverseScale(), one);
    }
  });
  return result;
}

}  // namespace fscope
