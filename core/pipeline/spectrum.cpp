#include "core/pipeline/spectrum.h"

#include "core/data/fast_lengths.h"
#include "core/kernels/load_spectrum.h"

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
                  ? 8
                  : std::log2(static_cast<double>(length)) * (largestPrimeFactor(length) > 13 ? 4 : 1);
    if (transform.tile > 0) overlap *= 2;
  }
  const auto bytes = static_cast<double>(Geometry::ofWork(transform.forFiltering()).bytes());
  return bytes * overlap * stages * secondsPerByteAndStage;
}

/// Moving a region changes no table, and the next file of a batch has the same.
Identity tablesIdentity(Transform transform) {
  transform.region.clear();
  transform.wavesAside.clear();
  return Identity::of(std::move(transform), Purpose::Tables);
}

std::string_view tablesName(SpectrumUse use) {
  constexpr std::string_view names[] = {"viewing tables", "filtering tables", "measuring tables"};
  return names[static_cast<int>(use)];
}

}  // namespace

std::span<const std::string_view> namesOf(SpectrumUse) {
  static constexpr std::string_view names[] = {"viewing", "filtering", "measuring"};
  return names;
}

Spectrum::Spectrum(Demand& demand, const Array& data, const Transform& transform, SpectrumUse use)
    : transform_(transform),
      samples_(ForwardTransform::reserveSamples(demand, data, transform)),
      values_(demand.kept(data, namesOf(use)[static_cast<int>(use)], Identity::of(data.token(), transform),
                          geometry().bytes(), Purpose::Spectra)),
      tables_(demand.kept(data, tablesName(use), tablesIdentity(transform), Tables(transform).bytes(),
                          Purpose::Tables)),
      guard_(demand, data, transform.precision, static_cast<double>(transform.transformSize())) {
  if (!transform.stored) forward_.emplace(demand, transform, samples_.groupLength());
  if (SetAside::isNeededBy(transform)) aside_.emplace(demand, data, transform);
  demand.takesAbout(cpuSecondsFor(transform));
}

void* Spectrum::on(Workbench& bench) const {
  const auto make = [&](const Resident& resident) {
    void* target = resident.values.data();
    if (forward_) {
      bench.progress().report("Transforming", 0);
      forward_->run(bench, {samples_, tables(bench), windowSums(bench).weights, aside_}, target);
    } else {
      load(bench, target);
    }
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
