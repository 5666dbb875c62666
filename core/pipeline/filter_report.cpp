#include "core/pipeline/filter_report.h"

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

ValueBounds FilterMeter::range(Workbench& bench) const {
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
    resident.notes = exactBounds(signal, bench.progress());
  };
  return std::any_cast<ValueBounds>(bench.provide(range_, find).notes);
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
  const ValueBounds span = range(bench);
  return {energies.varying,
          energies.kept,
          meanSquare,
          span.low,
          span.high,
          job_.recipe().hasMaskThat(&MaskTraits::amplifies),
          {0, transform.signalShape[0]}};
}

double FilterReport::energyKept() const {
  return varyingEnergy > 0 ? std::min(mayAmplify ? HUGE_VAL : 1, keptEnergy / varyingEnergy) : 1;
}

double FilterReport::psnr() const {
  return meanSquareError > 0 ? 10 * std::log10((high - low) * (high - low) / meanSquareError) : HUGE_VAL;
}

void FilterReport::add(const FilterReport& next) {
  const bool isFirst = frames.length() == 0;
  frames.end += next.frames.length();
  varyingEnergy += next.varyingEnergy;
  keptEnergy += next.keptEnergy;
  meanSquareError =
      std::lerp(meanSquareError, next.meanSquareError,
                static_cast<double>(next.frames.length()) / static_cast<double>(frames.length()));
  low = isFirst ? next.low : std::min(low, next.low);
  high = isFirst ? next.high : std::max(high, next.high);
  mayAmplify = next.mayAmplify;
}

}  // namespace fscope
