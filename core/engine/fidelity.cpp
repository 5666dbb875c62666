#include "core/engine/fidelity.h"

#include "core/data/statistics.h"
#include "core/engine/basis_change.h"
#include "core/engine/extraction.h"
#include "core/engine/filter.h"
#include "core/engine/layers.h"
#include "core/engine/spectrum.h"
#include "core/kernels/extract.h"

namespace fscope {
namespace {

/// The region's max - min, kept with its spectrum.
double rangeOf(Workbench& bench, const Job& job) {
  const Transform plain = job.transform().plain();
  Resident& spectrum = spectrumOf(bench, job.data(), plain, Role::Plain);
  if (!spectrum.range) {
    Recipe image = job.recipe();
    image.output = {.layer = Layer::Image};
    const Statistics found = statistics(plain.stored ? extractOutput(bench, Job(job.data(), image), {})
                                                     : job.data().cropped(plain.region));
    spectrum.range = found.max - found.min;
  }
  return *spectrum.range;
}

/// The squared norms of the difference and of what was expected, after going there and back.
template <class Real>
std::vector<double> roundTripNorms(Workbench& bench, const Job& job) {
  const Transform plain = job.transform().plain();
  const Geometry geometry = Geometry::ofWork(plain);
  Resident& spectrum = spectrumOf(bench, job.data(), plain, Role::Plain);
  Resident& used = plain.stored ? resultOf(bench, job, Layer::Image) : spectrum;
  used.content.reset();
  const BasisChange change{bench, geometry, Tables(plain, spectrum.tables.data()), used.values.data(),
                           geometry.block > 0 ? bench.scratch() : nullptr};
  bench.progress().report("Transforming back", 0);
  void* back = change.apply(plain.stored ? Direction::Forward : Direction::Inverse, change.target);
  const double scale = geometry.inverseScale();
  return bench.sum(plain.stored ? Difference<Real>{spectrumField<Real>(geometry, back, scale),
                                                   spectrumField<Real>(geometry, spectrum.values.data(), 1)}
                                : Difference<Real>{signalField<Real>(geometry, back, scale),
                                                   regionField<Real>(bench, job)},
                   2);
}

}  // namespace

FilterReport measureFilter(Workbench& bench, const Job& job) {
  const Transform plain = job.transform().plain();
  const Energies energies = energiesOf(bench, job);
  double meanSquare = energies.removed / static_cast<double>(elementCount(plain.paddedShape));
  if (plain.paddedShape != plain.signalShape && !plain.stored && energies.removed > 0) {
    // Parseval's sum would count the error in the padding too.
    meanSquare =
        visitPrecision(plain.precision,
                       [&]<class Real>(Real) {
                         return bench.sum(Difference<Real>{layerField<Real>(bench, job, Layer::Result),
                                                           regionField<Real>(bench, job)},
                                          2)[0];
                       }) /
        static_cast<double>(elementCount(plain.signalShape));
  }
  const double range = rangeOf(bench, job);
  return {
      energies.varying > 0 ? std::min(1.0, energies.kept / energies.varying) : 1,
      meanSquare > 0 ? 10 * std::log10(range * range / meanSquare) : std::numeric_limits<double>::infinity()};
}

Demand roundTripDemand(const Job& job) {
  Demand demand = layerDemand(job, Layer::Image);
  demand.roundTrip = true;
  return demand;
}

Verification measureRoundTrip(Workbench& bench, const Job& job) {
  const Precision precision = job.transform().precision;
  const auto norms =
      visitPrecision(precision, [&]<class Real>(Real) { return roundTripNorms<Real>(bench, job); });
  // Each way may err by 2e-6 in single and 1e-13 in double.
  return {std::sqrt(norms[1] > 0 ? norms[0] / norms[1] : norms[0]),
          precision == Precision::Single ? 4e-6 : 2e-13};
}

}  // namespace fscope
