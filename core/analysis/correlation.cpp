#include <algorithm>

#include "core/analysis/comparison.h"
#include "core/analysis/pair.h"
#include "core/analysis/rings.h"
#include "core/engine/extraction.h"
#include "core/engine/layers.h"
#include "core/kernels/correlation.h"

namespace fscope {
namespace {

/// The cross spectrum of a pair, in the scratch buffer.
template <class Real>
class Cross {
 public:
  using Value = Complex<Real>;

  /// The fine search looks at this many shifts along each axis at a time.
  static constexpr int points = 7;

  Cross(Workbench& bench, const JobPair& pair, const Rings& rings)
      : bench_(bench),
        each_(Geometry::ofSpectrum(pair.first.transform())),
        frame_(Geometry::ofFrame(pair.first.transform())),
        first_(measuredSpectrum(bench, pair.first)),
        second_(measuredSpectrum(bench, pair.second)) {
    double firstPower = 0, secondPower = 0;
    for (const RingTotal& ring : sumRings(bench, each_, rings, RingMeasure::Cross, first_, second_)) {
      firstPower += ring.sums[0];
      secondPower += ring.sums[1];
    }
    if (firstPower == 0 || secondPower == 0) fail("every frame is constant, so there is nothing to measure");
    scale_ = 1 / (std::sqrt(firstPower) * std::sqrt(secondPower));
  }

  /// The normalised correlation.
  Field<Real> invert(bool whitens) {
    form(whitens);
    bench_.fft(frame_, Direction::Inverse, bench_.scratch());
    return signalField<Real>(frame_, bench_.scratch(), 1);
  }

  /// For each axis of the grid.
  std::array<double, maxAxes> shift() {
    invert(true);
    const Position peak = frame_.realSignal ? highest<Real>() : highest<Value>();
    std::array<double, maxAxes> shift{};
    for (int axis = 0; axis < maxAxes; ++axis) shift[axis] = signedBin(peak[axis], frame_.grid.extents[axis]);
    form(true);
    for (const double step : {0.25, 0.05, 0.01}) {
      // A ridge that runs aslant can lead out of the searched box.
      for (int round = 0; round < 4 && !climb(shift, step); ++round) {
      }
    }
    return shift;
  }

 private:
  void form(bool whitens) {
    bench_.run(CrossSpectrum<Real>{each_.spectrum<Value>(first_), each_.spectrum<Value>(second_),
                                   frame_.spectrum<Value>(bench_.scratch()), scale_, whitens});
  }

  template <class Signal>
  Position highest() {
    const Block<Signal> signal = frame_.signal<Signal>(bench_.scratch());
    const Index bands = std::min<Index>(
        {Domain{frame_.grid.extents}.rows(), 64, bench_.exchangeLength<ColumnMaximum>() / signal.length()});
    bench_.run(ColumnMaxima<Signal>{signal, static_cast<int>(bands), bench_.exchange<ColumnMaximum>()});
    const auto maxima = bench_.fetch(bench_.exchange<ColumnMaximum>(), bands * signal.length());
    const auto best = std::ranges::max_element(maxima, {}, &ColumnMaximum::height);
    return movedTo(rowAt(best->row, frame_.grid.extents), lastAxis,
                   static_cast<int>((best - maxima.begin()) % signal.length()));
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
    const Block<Value> spectrum = frame_.spectrum<Value>(bench_.scratch());
    std::vector<Value> phasors;
    for (int point = 0; point < points; ++point) {
      for (int x = 0; x < spectrum.pitch; ++x)
        phasors.push_back(
            valueAs<Value>(phasor(lastAxis, x, centre + offsetOf(point, step)) * spectrum.weightAt(x)));
    }
    bench_.upload(bench_.exchange<Value>(), phasors);
    auto* sums = bench_.exchange<Complex<double>>() + phasors.size();
    const Index rows = Domain{frame_.grid.extents}.rows();
    const Index atOnce = (bench_.exchangeLength<Complex<double>>() - std::ssize(phasors)) / points;
    std::vector<Complex<double>> values(rows * points);
    for (Index row = 0; row < rows; row += atOnce) {
      const Index count = std::min(atOnce, rows - row) * points;
      bench_.run(ContractRows<Real>{
          spectrum, bench_.exchange<Value>(), points, row, {reinterpret_cast<double*>(sums), 2 * count}});
      bench_.download(&values[row * points], sums, count * Index{sizeof(*sums)});
    }
    return values;
  }

  /// Moves to the highest of the shifts around `shift`. False if that lay on the edge of the search.
  bool climb(std::array<double, maxAxes>& shift, double step) {
    std::vector<Complex<double>> values = contractRows(shift[lastAxis], step);
    Index inner = points;
    for (int axis = lastAxis - 1; axis >= frame_.grid.firstAxis; --axis, inner *= points) {
      const int length = frame_.grid.extents[axis];
      const Index outer = std::ssize(values) / inner / length;
      std::vector<Complex<double>> next(outer * points * inner, {0, 0});
      for (int bin = 0; bin < length; ++bin) {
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
    const auto heightOf = [&](Complex<double> value) { return frame_.realSignal ? value.re : power(value); };
    Index best = std::ranges::max_element(values, {}, heightOf) - values.begin();
    bool isInside = true;
    for (int axis = lastAxis; axis >= frame_.grid.firstAxis; --axis, best /= points) {
      if (frame_.grid.extents[axis] == 1) continue;
      shift[axis] += offsetOf(static_cast<int>(best % points), step);
      isInside = isInside && best % points % (points - 1) != 0;
    }
    return isInside;
  }

  Workbench& bench_;
  Geometry each_;
  Geometry frame_;
  void* first_;
  void* second_;
  double scale_ = 1;
};

template <class Work>
void withCross(Engine& engine, const JobPair& pair, const Progress& progress, const Work& work) {
  const Transform& transform = pair.first.transform();
  const Rings rings(pair.first, true);
  const Index phasorBytes = (transform.paddedShape[transform.axes.back()] + 64) * Cross<float>::points *
                            Index{sizeof(Complex<double>)};
  Demand demand = pair.demand(std::max(rings.sumBytes(), phasorBytes));
  demand.crossSpectrum = true;
  engine.run(demand, progress, [&](Workbench& bench) {
    visitPrecision(transform.precision,
                   [&]<class Real>(Real) { work(bench, Cross<Real>(bench, pair, rings)); });
  });
}

}  // namespace

Shift measureShift(Engine& engine, const Job& job, const Array& other, const Progress& progress) {
  const JobPair pair(job, other, Trend::Mean, WindowKind::Hann);
  const std::vector<int>& axes = job.transform().axes;
  Shift shift{std::vector(job.data().rank(), 0.0)};
  withCross(engine, pair, progress, [&](Workbench&, auto cross) {
    const auto found = cross.shift();
    for (std::size_t index = 0; index < axes.size(); ++index)
      shift.samples[axes[index]] = std::round(100 * found[maxAxes - axes.size() + index]) / 100 + 0.0;
  });
  return shift;
}

Array correlation(Engine& engine, const Job& job, const Array& other, const Progress& progress) {
  const JobPair pair(job, other, Trend::Mean, WindowKind::None);
  const Transform& transform = pair.first.transform();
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
  withCross(engine, pair, progress, [&](Workbench& bench, auto cross) {
    auto field = cross.invert(false);
    for (int axis = 0; axis < maxAxes; ++axis) field.origin[axis] = field.extents[axis] / 2;
    extract(bench, field, box, Part::Complex, result);
  });
  return result;
}

}  // namespace fscope
