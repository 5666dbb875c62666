#include "core/methods/base/correlation/cross.h"

#include <algorithm>
#include <numeric>

#include "core/kernels/correlation.h"
#include "core/methods/base/correlation/summit.h"
#include "core/pipeline/extraction.h"
#include "core/pipeline/fields.h"

namespace fscope {
namespace {

Index weightCount(const Geometry& frame) {
  return 3 * std::accumulate(frame.grid.extents.begin(), frame.grid.extents.end(), Index{0});
}

/// The cross spectrum of a pair, summed over the frames.
template <class Real>
class Cross {
 public:
  using Value = Complex<Real>;

  Cross(Workbench& bench, const CrossSpace& space)
      : bench_(bench), space_(space), frame_(space.frame), values_(bench[space.values]) {}

  /// The correlation, which without whitening is normalised.
  Field<Real> invert(double whitening) {
    using Kernel = CrossSpectrum<Real>;
    const Geometry each = space_.pair.first.geometry();
    const std::vector<double> sums =
        bench_.sum(Kernel{each.spectrum<Value>(space_.pair.first.on(bench_)),
                          each.spectrum<Value>(space_.pair.second.on(bench_)),
                          frame_.spectrum<Value>(values_),
                          {scaleOf(space_.pair.first), scaleOf(space_.pair.second)},
                          whitening},
                   space_.sums, Kernel::TotalCount);
    const double norm = std::sqrt(sums[Kernel::FirstPower]) * std::sqrt(sums[Kernel::SecondPower]);
    if (norm == 0) fail("every frame is constant, so there is nothing to measure");
    std::tie(magnitudes_, squares_) = std::pair(sums[Kernel::Magnitudes], sums[Kernel::Squares]);
    bench_.fft(space_.inverse, values_);
    return signalField<Real>(frame_, values_, 1 / norm);
  }

  std::vector<CorrelationPeak> peaks(double whitening, bool refines) {
    invert(whitening);
    std::vector<CorrelationPeak> found = frame_.realSignal ? highest<Real>() : highest<Value>();
    if (refines) found[0].height = climb(found[0].shift, [&](const Shift& shift) { return slopesAt(shift); });
    for (std::size_t index = 0; index < found.size(); ++index) {
      // Fisher's z of the phases' agreement, times the root of the number of bins that count.
      found[index].evidence =
          std::atanh(std::min(found[index].height / magnitudes_, 0.999)) * magnitudes_ / std::sqrt(squares_);
      if (found.size() > 1)
        found[index].rival = std::min(1.0, found[index == 0 ? 1 : 0].height / found[index].height);
    }
    return found;
  }

 private:
  template <class T>
  T* exchange() const {
    return reinterpret_cast<T*>(bench_[space_.exchange]);
  }

  template <class T>
  Index exchangeLength() const {
    return space_.exchange.count() / Index{sizeof(T)};
  }

  /// It keeps products in range. Wide integers may vary by far less than their size.
  Real scaleOf(const Spectrum& spectrum) const {
    const ValueBounds& bounds = spectrum.data().bounds();
    const double spread = bounds.high > bounds.low ? bounds.high / 2 - bounds.low / 2 : 1;
    return static_cast<Real>(
        std::min<double>(1 / spread / std::sqrt(frame_.transformSize()), std::numeric_limits<Real>::max()));
  }

  /// Noise makes many maxima on top of a broad peak.
  bool isPartOf(const CorrelationPeak& peak, const Shift& shift) const {
    double square = 0;
    for (int axis = 0; axis < maxAxes; ++axis)
      square += power(std::remainder(shift[axis] - peak.shift[axis], frame_.grid.extents[axis]));
    return square < 4 + 2 / std::max(peak.bend, 1e-6);
  }

  template <class Signal>
  std::vector<CorrelationPeak> highest() {
    constexpr std::size_t most = 3;
    const Block<Signal> signal = frame_.signal<Signal>(values_);
    const Index bands =
        std::min<Index>({Domain{frame_.grid.extents}.rows(), std::max(64, (1 << 19) / signal.length()),
                         exchangeLength<ColumnMaximum>() / signal.length()});
    bench_.run(ColumnMaxima<Signal>{signal, static_cast<int>(bands),
                                    std::sqrt(squares_) * (frame_.transformSize() > 1e5 ? 3 : 0),
                                    exchange<ColumnMaximum>()});
    // A prime, so that the peaks of a lattice do not fall together.
    constexpr int mostFetched = 8191;
    const Index count = bands * signal.length();
    if (count > mostFetched) bench_.run(FoldMaxima{exchange<ColumnMaximum>(), count, mostFetched});
    const auto maxima = bench_.fetch(exchange<ColumnMaximum>(), std::min<Index>(count, mostFetched));
    std::vector<CorrelationPeak> found;
    while (found.size() < most) {
      CorrelationPeak best;
      for (const ColumnMaximum& each : maxima) {
        if (each.height <= best.height) continue;
        const Position at = movedTo(rowAt(each.row, frame_.grid.extents), lastAxis, each.column);
        Shift shift{};
        for (int axis = 0; axis < maxAxes; ++axis)
          shift[axis] = signedBin(at[axis], frame_.grid.extents[axis]);
        if (std::ranges::none_of(found, [&](const CorrelationPeak& known) { return isPartOf(known, shift); }))
          best = {shift, each.height, each.bend};
      }
      if (best.height == 0) break;
      found.push_back(best);
    }
    return found.empty() ? std::vector<CorrelationPeak>(1) : found;
  }

  template <class Signal>
  Slopes slopesOfPart(const std::array<double*, maxAxes>& weights, bool isImaginary) const {
    using Kernel = SlopesAtPlace<Signal>;
    const std::vector<double> sums = bench_.sum(Kernel{frame_.signal<Signal>(values_), isImaginary, weights},
                                                space_.sums, Kernel::sumCount);
    Slopes slopes{sums[Kernel::sumOf(maxAxes, maxAxes)]};
    for (int i = 0; i < maxAxes; ++i) {
      if (frame_.grid.extents[i] == 1) continue;
      slopes.gradient[i] = sums[Kernel::sumOf(i, maxAxes)];
      for (int j = i; j < maxAxes; ++j)
        slopes.curvature[i][j] = slopes.curvature[j][i] = sums[Kernel::sumOf(i, j)];
    }
    return slopes;
  }

  /// Of the correlation between its samples; of a complex one, of its magnitude.
  Slopes slopesAt(const Shift& shift) const {
    std::array<double*, maxAxes> weights{exchange<double>()};
    for (int axis = 1; axis < maxAxes; ++axis)
      weights[axis] = weights[axis - 1] + 3 * Index{frame_.grid.extents[axis - 1]};
    bench_.run(SampleWeights{frame_.grid.extents, shift, weights});
    if (frame_.realSignal) return slopesOfPart<Real>(weights, false);
    const Slopes re = slopesOfPart<Value>(weights, false), im = slopesOfPart<Value>(weights, true);
    Slopes size{std::hypot(re.height, im.height)};
    if (size.height == 0) return size;
    for (int i = 0; i < maxAxes; ++i)
      size.gradient[i] = (re.height * re.gradient[i] + im.height * im.gradient[i]) / size.height;
    for (int i = 0; i < maxAxes; ++i) {
      for (int j = 0; j < maxAxes; ++j)
        size.curvature[i][j] = (re.gradient[i] * re.gradient[j] + im.gradient[i] * im.gradient[j] +
                                re.height * re.curvature[i][j] + im.height * im.curvature[i][j] -
                                size.gradient[i] * size.gradient[j]) /
                               size.height;
    }
    return size;
  }

  Workbench& bench_;
  const CrossSpace& space_;
  const Geometry& frame_;
  void* values_;

  double magnitudes_ = 0, squares_ = 0;  ///< Of the spectrum that was formed last.
};

}  // namespace

CrossSpace::CrossSpace(Demand& demand, const Job& job, const Array& other, WindowKind window,
                       const Region& otherRegion)
    : pair(demand, job, other, Trend::Mean, window, otherRegion),
      frame(Geometry::ofFrame(pair.job.transform())),

      values(demand.scratch(frame.bytes())),
      inverse(demand.fft(frame.fft(Direction::Inverse), Direction::Inverse)),
      exchange(demand.exchange<std::byte>(weightCount(frame) * Index{sizeof(double)})),
      sums(demand.buffer<double>(SlopesAtPlace<float>::sumCount)) {}

std::vector<CorrelationPeak> correlationPeaks(Workbench& bench, const CrossSpace& space, double whitening,
                                              bool refines) {
  return visitPrecision(space.frame.precision, [&]<class Real>(Real) {
    return Cross<Real>(bench, space).peaks(whitening, refines);
  });
}

Array correlationOf(Workbench& bench, const CrossSpace& space) {
  const Job& job = space.pair.job;
  const Transform& transform = job.transform();
  std::vector<Range> box(job.data().rank(), Range{0, 1});
  for (const int axis : transform.axes) box[axis].end = transform.paddedShape[axis];
  Array result(alongAxes(transform.paddedShape, transform.axes),
               floatingType(transform.precision, !transform.real));
  result.calibration = alongAxes(job.calibration(), transform.axes);
  visitPrecision(transform.precision, [&]<class Real>(Real) {
    Field<Real> field = Cross<Real>(bench, space).invert(0);
    for (int axis = 0; axis < maxAxes; ++axis) field.origin[axis] = field.extents[axis] / 2;
    extract(bench, space.exchange, field, box, Part::Complex, result);
  });
  return result;
}

}  // namespace fscope
