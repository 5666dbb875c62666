#include "core/pipeline/set_aside.h"

#include <algorithm>

#include "core/kernels/trend.h"
#include "core/kernels/waves.h"
#include "core/pipeline/fields.h"

namespace fscope {
namespace {

constexpr int planeNumbers = TrendModel::numbersPerFrame(Trend::Plane);

double samplesInFrame(const Grid& grid) {
  return static_cast<double>(Domain{grid.extents}.totalCost()) / static_cast<double>(grid.frames());
}

/// What Hann lets through of a wave that is so many cycles per sample away, as a share of its peak.
Complex<double> hannLeak(double cycles, int length) {
  if (length == 1) return {1, 0};
  if (std::abs(std::remainder(cycles, 1)) * length > 16) return {0, 0};
  // Hann is a sum of three waves, each of which sums as a geometric series.
  const auto series = [length](double step) {
    step = std::remainder(step, 1);
    const double size =
        step == 0 ? length : std::sin(pi<double> * step * length) / std::sin(pi<double> * step);
    return unitPhasor(-step * (length - 1) / 2) * (size / length);
  };
  return series(cycles) - (series(cycles - 1.0 / length) + series(cycles + 1.0 / length)) * 0.5;
}

std::vector<Wave> wavesOf(const Transform& transform, const Grid& grid) {
  std::vector<Wave> waves;
  for (const std::vector<double>& cycles : transform.wavesAside) {
    Wave wave{overFourAxes(cycles, 0.0), {1, 0}, {0, 0}};
    // A real wave has a mirror image, which comes close near Nyquist.
    Complex<double> leak{1, 0};
    for (int axis = grid.firstAxis; axis < maxAxes; ++axis) {
      leak = leak * hannLeak(2 * wave.frequency[axis], grid.extents[axis]);
      wave.direct.re /= std::max(1.0, grid.extents[axis] / 2.0);
    }
    if (transform.real && power(leak) < 0.98) {
      wave.direct.re *= 2 / (1 - power(leak));
      wave.mirror = leak * -wave.direct.re;
    }
    waves.push_back(wave);
  }
  return waves;
}

template <class Real>
WaveTable<Real> tableAt(const std::byte* waves, const std::byte* phasors, const Transform& transform) {
  return {reinterpret_cast<const Wave*>(waves), reinterpret_cast<const Complex<Real>*>(phasors),
          static_cast<int>(transform.wavesAside.size())};
}

}  // namespace

SetAside::SetAside(Demand& demand, const Array& data, const Transform& transform)
    : transform_(transform),
      geometry_(Geometry::ofWork(transform)),
      signal_{geometry_.arrange(transform.signalShape, 1), geometry_.grid.firstAxis},
      source_(demand.source(data)),
      resident_(demand.kept(data, "set aside", Identity::of(data.token(), transform, planeNumbers),
                            layout().bytes, Purpose::Tables)) {}

SetAside::Layout SetAside::layout() const {
  const Index count = std::ssize(transform_.wavesAside);
  Layout places;
  places.sums = roundUp(signal_.frames() * planeNumbers * Index{sizeof(double)}, bufferAlignment);
  places.waves =
      places.sums + roundUp(signal_.frames() * count * Index{sizeof(Complex<double>)}, bufferAlignment);
  places.phasors = places.waves + roundUp(count * Index{sizeof(Wave)}, bufferAlignment);
  places.bytes = places.phasors +
                 count * WaveTable<float>::stretch * sampleBytes(floatingType(transform_.precision, true));
  return places;
}

TrendModel SetAside::planeAt(const std::byte* resident) const {
  TrendModel plane{Trend::Plane, reinterpret_cast<const double*>(resident)};
  for (int axis = signal_.firstAxis; axis < maxAxes; ++axis)
    plane.polynomials[axis] = AxisPolynomials::over(signal_.extents[axis]);
  return plane;
}

template <class Value>
void SetAside::fit(Workbench& bench, std::byte* resident) const {
  using Real = RealOf<Value>;
  const Layout places = layout();
  const Samples source = samplesOf(bench[source_], source_.array, transform_.region, geometry_);
  bench.run(FitPolynomial<Value>{source,
                                 signal_,
                                 planeAt(resident),
                                 samplesInFrame(signal_),
                                 {reinterpret_cast<double*>(resident), signal_.frames() * planeNumbers}});
  const std::vector<Wave> waves = wavesOf(transform_, signal_);
  if (waves.empty()) return;
  std::vector<Complex<Real>> phasors;
  for (const Wave& wave : waves) {
    for (int x = 0; x < WaveTable<Real>::stretch; ++x)
      phasors.push_back(valueAs<Complex<Real>>(wave.phasorAt({}, x)));
  }
  bench.upload(reinterpret_cast<Wave*>(resident + places.waves), waves);
  bench.upload(reinterpret_cast<Complex<Real>*>(resident + places.phasors), phasors);
  bench.run(FitWaves<Value>{
      source,
      signal_,
      planeAt(resident),
      tableAt<Real>(resident + places.waves, resident + places.phasors, transform_),
      {reinterpret_cast<double*>(resident + places.sums), 2 * signal_.frames() * std::ssize(waves)}});
}

std::byte* SetAside::fitted(Workbench& bench) const {
  const auto make = [&](const Resident& resident) {
    visitValue(geometry_.precision, geometry_.realSignal,
               [&]<class Value>(Value) { fit<Value>(bench, resident.values.data()); });
  };
  return bench.provide(resident_, make).values.data();
}

TrendModel SetAside::plane(Workbench& bench) const { return planeAt(fitted(bench)); }

void SetAside::add(Workbench& bench, void* signal, double planeShare, double waveShare) const {
  if (!transform_.setsPlaneAside) planeShare = 0;
  if (planeShare == 0 && (waveShare == 0 || transform_.wavesAside.empty())) return;
  const std::byte* resident = fitted(bench);
  const Layout places = layout();
  visitValue(geometry_.precision, geometry_.realSignal, [&]<class Value>(Value) {
    using Real = RealOf<Value>;
    bench.run(AddWaves<Value>{signal_, planeAt(resident), static_cast<Real>(planeShare),
                              tableAt<Real>(resident + places.waves, resident + places.phasors, transform_),
                              reinterpret_cast<const double*>(resident + places.sums),
                              static_cast<Real>(waveShare), geometry_.signal<Value>(signal)});
  });
}

SetAside::Energy SetAside::energy(Workbench& bench) const {
  const Layout places = layout();
  const std::vector<double> numbers =
      bench.fetch(reinterpret_cast<const double*>(fitted(bench)), places.waves / Index{sizeof(double)});
  const std::vector<Wave> waves = wavesOf(transform_, signal_);
  const double* sum = numbers.data() + places.sums / Index{sizeof(double)};
  Energy energy;
  for (Index frame = 0; frame < signal_.frames(); ++frame) {
    // The terms after the constant are orthonormal.
    for (int number = 2; number < planeNumbers && transform_.setsPlaneAside; ++number)
      energy.plane += std::pow(numbers[frame * planeNumbers + number], 2);
    for (const Wave& wave : waves)
      energy.waves += power(wave.amplitude(std::exchange(sum, sum + 2))) / (transform_.real ? 2 : 1);
  }
  return {energy.plane * samplesInFrame(signal_), energy.waves * samplesInFrame(signal_)};
}

}  // namespace fscope
