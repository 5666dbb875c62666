#include "core/pipeline/filter_report.h"

#include "core/data/statistics.h"
#include "core/kernels/extract.h"
#include "core/pipeline/extraction.h"

namespace fscope {

FilterMeter::FilterMeter(Demand& demand, const Job& job, Layer layer)
    : job_(job),
      layer_(layer),
      filtered_(demand, job, layer),
      range_(demand.kept(job.data(), "range",
                         Identity::of(identityOf(job, Layer::Image), job.transform().region), 0,
                         Purpose::Tables)),
      exchange_(demand.exchange<std::byte>()),
      sums_(demand.exchange<double>(2)) {
  if (job.transform().stored) inverse_.emplace(demand, job, Layer::Image);
}

double FilterMeter::range(Workbench& bench) const {
  const Transform& transform = job_.transform();
  const auto find = [&](Resident& resident) {
    Array signal = inverse_ ? Array(transform.signalShape, floatingType(transform.precision, !transform.real))
                            : job_.data().cropped(transform.region);
    visitPrecision(transform.precision, [&]<class Real>(Real) {
      if (!inverse_) return;
      const Geometry& geometry = inverse_->geometry();
      extract(bench, exchange_, signalField<Real>(geometry, inverse_->on(bench), geometry.inverseScale()),
              transform.region, Part::Complex, signal);
    });
    const Statistics found = statistics(signal, bench.progress());
    resident.notes = found.max - found.min;
  };
  return std::any_cast<double>(bench.provide(range_, find).notes);
}

FilterReport FilterMeter::on(Workbench& bench) const {
  const Transform& transform = filtered_.spectrum().transform();
  const Energies energies = filtered_.energies(bench);
  double meanSquare = energies.removed / static_cast<double>(elementCount(transform.paddedShape));
  if (!filtered_.obeysParseval() && energies.removed > 0) {
    visitPrecision(transform.precision, [&]<class Real>(Real) {
      const Geometry& geometry = filtered_.geometry();
      const Field<Real> layer = signalField<Real>(geometry, filtered_.on(bench), geometry.inverseScale());
      const Field<Real> region =
          boxField<Real>(bench[filtered_.spectrum().source()], job_.data(), transform.region);
      Field<Real> nothing = region;
      nothing.scale = 0;
      meanSquare =
          bench.sum(Difference<Real>{layer, layer_ == Layer::Removed ? nothing : region}, sums_, 2).front() /
          static_cast<double>(elementCount(transform.signalShape));
    });
  }
  const double span = range(bench);
  const double most = job_.recipe().hasMaskThat(&MaskTraits::amplifies) ? HUGE_VAL : 1;
  return {
      energies.varying > 0 ? std::min(most, energies.kept / energies.varying) : 1,
      meanSquare > 0 ? 10 * std::log10(span * span / meanSquare) : std::numeric_limits<double>::infinity()};
}

}  // namespace fscope
