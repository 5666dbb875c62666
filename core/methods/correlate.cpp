#include <algorithm>

#include "core/kernels/correlation.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/pair.h"
#include "core/pipeline/extraction.h"
#include "core/pipeline/rings.h"

namespace fscope {
namespace {

/// The fine search looks at this many shifts along each axis at a time.
constexpr int points = 7;

/// What the cross spectrum of a pair takes.
struct CrossSpace {
  CrossSpace(Demand& demand, const Job& job, const Array& other, WindowKind window)
      : pair(demand, job, other, Trend::Mean, window),
        frame(Geometry::ofFrame(pair.job.transform())),
        summer(demand, Rings(pair.job, true)),
        values(demand.scratch(frame.bytes())),
        inverse(demand.fft(frame.fft(Direction::Inverse), Direction::Inverse)),
        exchange(demand.exchange<std::byte>((frame.grid.extents[lastAxis] + Index{64}) * points *
                                            Index{sizeof(Complex<double>)})) {}

  SpectrumPair pair;
  Geometry frame;
  RingSummer summer;
  Demand::Piece<std::byte> values;
  Demand::Fft inverse;
  Demand::Piece<std::byte> exchange;
};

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

  /// The normalised correlation.
  Field<Real> invert(bool whitens) {
    form(whitens);
    bench_.fft(space_.inverse, values_);
    return signalField<Real>(frame_, values_, 1);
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
  template <class T>
  T* exchange() const {
    return reinterpret_cast<T*>(bench_[space_.exchange]);
  }

  template <class T>
  Index exchangeLength() const {
    return space_.exchange.count() / Index{sizeof(T)};
  }

  void form(bool whitens) {
    const Geometry each = space_.pair.first.geometry();
    bench_.run(CrossSpectrum<Real>{each.spectrum<Value>(space_.pair.first.on(bench_)),
                                   each.spectrum<Value>(space_.pair.second.on(bench_)),
                                   frame_.spectrum<Value>(values_), scale_, whitens});
  }

  template <class Signal>
  Position highest() {
    const Block<Signal> signal = frame_.signal<Signal>(values_);
    const Index bands = std::min<Index>(
        {Domain{frame_.grid.extents}.rows(), 64, exchangeLength<ColumnMaximum>() / signal.length()});
    bench_.run(ColumnMaxima<Signal>{signal, static_cast<int>(bands), exchange<ColumnMaximum>()});
    const auto maxima = bench_.fetch(exchange<ColumnMaximum>(), bands * signal.length());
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

  /// Moves to the highest of the shifts around `shift`. False if that lay on the edge of the search.
  bool climb(std::array<double, maxAxes>& shift, double step) {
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
  const CrossSpace& space_;
  const Geometry& frame_;
  void* values_;
  double scale_ = 1;
};

/// For every axis, such that other(x) = data(x - shift), to 0.01 sample; 0 where it is not transformed.
std::vector<double> shiftOf(Workbench& bench, const CrossSpace& space) {
  const Job& job = space.pair.job;
  const std::vector<int>& axes = job.transform().axes;
  const auto found = visitPrecision(space.frame.precision,
                                    [&]<class Real>(Real) { return Cross<Real>(bench, space).shift(); });
  std::vector<double> shift(job.data().rank());
  for (std::size_t index = 0; index < axes.size(); ++index)
    shift[axes[index]] = std::round(100 * found[maxAxes - axes.size() + index]) / 100 + 0.0;
  return shift;
}

/// Centred and normalised. It has only the transformed axes.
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
    Field<Real> field = Cross<Real>(bench, space).invert(false);
    for (int axis = 0; axis < maxAxes; ++axis) field.origin[axis] = field.extents[axis] / 2;
    extract(bench, space.exchange, field, box, Part::Complex, result);
  });
  return result;
}

void addShift(Report& report, const Job& job, const std::vector<double>& shift) {
  std::vector<std::string> names(shift.size());
  for (int axis = 0; axis < job.data().rank(); ++axis) names[axis] = axisName(axis, job.data().rank());
  report.values.push_back({"shift", "shift", "px", shift, names});
  const std::vector<int>& axes = job.transform().axes;
  const auto metric = findMetric(job.calibration(), axes);
  if (!metric || metric->unit == "px") return;
  std::vector<double> distance(shift.size());
  for (std::size_t index = 0; index < axes.size(); ++index)
    distance[axes[index]] = shift[axes[index]] * metric->spacing[index];
  report.values.push_back({"distance", "distance", metric->unit, distance, names});
  report.values.push_back({.key = "unit", .data = metric->unit});
}

struct Correlate {
  static constexpr MethodInfo info{
      .about = {"correlate", "Correlation", "The shift between two files, such that B(x) = A(x - shift)"},
      .example = "correlate a.tif b.tif -o correlation.tif",
      .stepFlags = "--axes --roi",
      .image = "correlation",
      .aim = MethodInfo::Aim::Compare};

  OtherInput other;

  void parameters(Parameters& declare) {
    declare("with", other, {.help = "B. Without it a file is correlated with itself"});
  }

  static Work plan(const MethodInputs& inputs, Demand& demand) {
    const Job& job = *inputs.job;
    const Array& second = inputs.other() != nullptr ? *inputs.other() : job.data();
    std::optional<CrossSpace> windowed, plain;
    // An array is not shifted against itself.
    if (second.token() != job.data().token() || !inputs.wantsImage)
      windowed.emplace(demand, job, second, WindowKind::Hann);
    if (inputs.wantsImage) demand.output(plain.emplace(demand, job, second, WindowKind::None).frame.bytes());
    return [=, &job](Workbench& bench) {
      Report report = reportOn(job);
      addShift(report, job, windowed ? shiftOf(bench, *windowed) : std::vector<double>(job.data().rank()));
      if (plain) report.image = correlationOf(bench, *plain);
      report.isImageCentred = true;
      return report;
    };
  }
};

}  // namespace

Method correlateMethod() { return methodOf<Correlate>(); }

}  // namespace fscope
