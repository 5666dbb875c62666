#include "core/methods/base/cross.h"

#include <algorithm>

#include "core/kernels/correlation.h"
#include "core/pipeline/extraction.h"
#include "core/pipeline/fields.h"

namespace fscope {
namespace {

/// The fine search looks at this many shifts along each axis at a time.
constexpr int points = 7;

/// The cross spectrum of a pair, summed over the frames.
template <class Real>
class Cross {
 public:
  using Value = Complex<Real>;

  Cross(Workbench& bench, const CrossSpace& space)
      : bench_(bench), space_(space), frame_(space.frame), values_(bench[space.values]) {
    double firstPower = 0, secondPower = 0;
    for (const RingTotal& ring :
         space.summer.sum(bench, RingMeasure::Cross, space.pair.first, &space.pair.second)) {
      firstPower += ring.sums[0];
      secondPower += ring.sums[1];
    }
    if (firstPower == 0 || secondPower == 0) fail("every frame is constant, so there is nothing to measure");
    scale_ = 1 / (std::sqrt(firstPower) * std::sqrt(secondPower));
  }

  /// The correlation, which without whitening is normalised.
  Field<Real> invert(double whitening) {
    form(whitening);
    bench_.fft(space_.inverse, values_);
    return signalField<Real>(frame_, values_, 1);
  }

  std::vector<CorrelationPeak> peaks(double whitening, bool refines) {
    invert(whitening);
    std::vector<CorrelationPeak> found = frame_.realSignal ? highest<Real>() : highest<Value>();
    if (refines) form(whitening);
    for (const double step : {0.25, 0.05, 0.01}) {
      // A ridge that runs aslant can lead out of the searched box.
      for (int round = 0; refines && round < 4 && !climb(found[0], step); ++round) {
      }
    }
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

  void form(double whitening) {
    const Geometry each = space_.pair.first.geometry();
    const std::vector<double> sums =
        bench_.sum(CrossSpectrum<Real>{each.spectrum<Value>(space_.pair.first.on(bench_)),
                                       each.spectrum<Value>(space_.pair.second.on(bench_)),
                                       frame_.spectrum<Value>(values_), scale_, whitening},
                   space_.sums, 2);
    std::tie(magnitudes_, squares_) = std::pair(sums[0], sums[1]);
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
    const Index bands = std::min<Index>(
        {Domain{frame_.grid.extents}.rows(), 64, exchangeLength<ColumnMaximum>() / signal.length()});
    bench_.run(ColumnMaxima<Signal>{signal, static_cast<int>(bands),
                                    std::sqrt(squares_) * (frame_.transformSize() > 1e5 ? 3 : 0),
                                    exchange<ColumnMaximum>()});
    const auto maxima = bench_.fetch(exchange<ColumnMaximum>(), bands * signal.length());
    std::vector<CorrelationPeak> found;
    while (found.size() < most) {
      CorrelationPeak best;
      for (const ColumnMaximum& each : maxima) {
        if (each.height <= best.height) continue;
        const Position at = movedTo(rowAt(each.row, frame_.grid.extents), lastAxis,
                                    static_cast<int>((&each - maxima.data()) % signal.length()));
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

  /// A Nyquist bin stands for both signs of its frequency.
  Complex<double> phasor(int axis, int bin, double shift) const {
    const int length = frame_.grid.extents[axis];
    const Complex<double> value = unitPhasor(signedBin(bin, length) * shift / length);
    return 2 * bin == length ? Complex<double>{value.re, 0} : value;
  }

  static double offsetOf(int point, double step) { return (point - (points - 1) / 2.0) * step; }

  /// For each row of the spectrum, its inverse along the last axis at the searched shifts.
  std::vector<Complex<double>> contractRows(double centre, double step) {
    const Block<Value> spectrum = frame_.spectrum<Value>(values_);
    std::vector<Value> phasors;
    for (int point = 0; point < points; ++point) {
      bench_.progress().check();
      for (int x = 0; x < spectrum.pitch; ++x)
        phasors.push_back(
            valueAs<Value>(phasor(lastAxis, x, centre + offsetOf(point, step)) * spectrum.weightAt(x)));
    }
    bench_.upload(exchange<Value>(), phasors);
    auto* sums = exchange<Complex<double>>() + phasors.size();
    const Index rows = Domain{frame_.grid.extents}.rows();
    const Index atOnce = (exchangeLength<Complex<double>>() - std::ssize(phasors)) / points;
    std::vector<Complex<double>> values(rows * points);
    for (Index row = 0; row < rows; row += atOnce) {
      const Index count = std::min(atOnce, rows - row) * points;
      bench_.run(ContractRows<Real>{
          spectrum, exchange<Value>(), points, row, {reinterpret_cast<double*>(sums), 2 * count}});
      bench_.download(&values[row * points], sums, count * Index{sizeof(*sums)});
    }
    return values;
  }

  /// Moves to the highest of the shifts around the peak. False if that lay on the edge of the search.
  bool climb(CorrelationPeak& peak, double step) {
    Shift& shift = peak.shift;
    std::vector<Complex<double>> values = contractRows(shift[lastAxis], step);
    Index inner = points;
    for (int axis = lastAxis - 1; axis >= frame_.grid.firstAxis; --axis, inner *= points) {
      const int length = frame_.grid.extents[axis];
      const Index outer = std::ssize(values) / inner / length;
      std::vector<Complex<double>> next(outer * points * inner, {0, 0});
      for (int bin = 0; bin < length; ++bin) {
        bench_.progress().check();
        for (int point = 0; point < points; ++point) {
          const Complex<double> factor = phasor(axis, bin, shift[axis] + offsetOf(point, step));
          for (Index index = 0; index < outer * inner; ++index) {
            Complex<double>& sum = next[(index / inner * points + point) * inner + index % inner];
            sum = sum + values[(index / inner * length + bin) * inner + index % inner] * factor;
          }
        }
      }
      values = std::move(next);
    }
    const auto heightOf = [&](Complex<double> value) {
      return frame_.realSignal ? value.re : std::sqrt(power(value));
    };
    Index best = std::ranges::max_element(values, {}, heightOf) - values.begin();
    peak.height = heightOf(values[best]);
    bool isInside = true;
    for (int axis = lastAxis; axis >= frame_.grid.firstAxis; --axis, best /= points) {
      if (frame_.grid.extents[axis] == 1) continue;
      shift[axis] += offsetOf(static_cast<int>(best % points), step);
      isInside = isInside && best % points % (points - 1) != 0;
    }
    return isInside;
  }

  Workbench& bench_;
  const CrossSpace& space_;
  const Geometry& frame_;
  void* values_;
  double scale_ = 1;
  double magnitudes_ = 0, squares_ = 0;  ///< Of the spectrum that was formed last.
};

}  // namespace

CrossSpace::CrossSpace(Demand& demand, const Job& job, const Array& other, WindowKind window,
                       const Region& otherRegion)
    : pair(demand, job, other, Trend::Mean, window, otherRegion),
      frame(Geometry::ofFrame(pair.job.transform())),
      summer(demand, Rings(pair.job, true)),
      values(demand.scratch(frame.bytes())),
      inverse(demand.fft(frame.fft(Direction::Inverse), Direction::Inverse)),
      exchange(demand.exchange<std::byte>((frame.grid.extents[lastAxis] + Index{64}) * points *
                                          Index{sizeof(Complex<double>)})),
      sums(demand.buffer<double>(2)) {}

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
  Shape shape;
  Calibration calibration;
  for (const int axis : transform.axes) {
    box[axis].end = transform.paddedShape[axis];
    shape.push_back(box[axis].end);
    calibration.push_back(job.calibration()[axis]);
  }
  Array result(shape, floatingType(transform.precision, !transform.real));
  result.calibration = calibration;
  visitPrecision(transform.precision, [&]<class Real>(Real) {
    Field<Real> field = Cross<Real>(bench, space).invert(0);
    for (int axis = 0; axis < maxAxes; ++axis) field.origin[axis] = field.extents[axis] / 2;
    extract(bench, space.exchange, field, box, Part::Complex, result);
  });
  return result;
}

}  // namespace fscope
