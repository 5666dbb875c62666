#include "core/pipeline/layers.h"

namespace fscope {
namespace {

std::variant<Demand::Source, Spectrum, Masking, Filtered> reserveLayer(Demand& demand, const Job& job,
                                                                       Layer layer) {
  requireLayer(job, layer);
  if (layer == Layer::Spectrum) return Spectrum(demand, job.data(), job.transform(), SpectrumUse::Viewing);
  if (layer == Layer::Mask) return Masking(demand, job);
  if (job.isSource(layer)) return demand.source(job.data());
  return Filtered(demand, job, layer);
}

}  // namespace

LayerView::LayerView(Demand& demand, const Job& job, Layer layer)
    : job_(job), layer_(layer), reserved_(reserveLayer(demand, job, layer)) {}

template <class Real>
Field<Real> LayerView::field(Workbench& bench, bool centredPhase) const {
  const Array& data = job_.data();
  if (const auto* source = std::get_if<Demand::Source>(&reserved_))
    return boxField<Real>(bench[*source], data, resolveRanges({}, data.shape()));
  if (const auto* filtered = std::get_if<Filtered>(&reserved_))
    return signalField<Real>(filtered->geometry(), filtered->on(bench), filtered->geometry().inverseScale());

  const auto& spectrum = std::get<Spectrum>(reserved_);
  const Transform& transform = job_.transform();
  const bool isDensity = job_.recipe().output.part == Part::Psd && job_.canInvert();
  auto field = spectrumField<Real>(
      spectrum.geometry(), spectrum.on(bench),
      isDensity ? std::sqrt(spectrum.psdScale(bench, job_.calibration())) : normScale(transform));
  if (transform.basis == Basis::Cosine) {
    field.cosineNorm = transform.norm;
    field.cosineBlock = static_cast<int>(transform.block);
    return field;
  }
  field.centredPhase = centredPhase && !transform.isAveraged();
  for (const int axis : transform.axes) {
    const int among = axis + maxAxes - data.rank();
    field.origin[among] = static_cast<int>(job_.origin(axis));
    field.phaseOrigin[among] = static_cast<int>(transform.signalShape[axis] / 2);
  }
  return field;
}

template Field<float> LayerView::field(Workbench&, bool) const;
template Field<double> LayerView::field(Workbench&, bool) const;

void reserveViews(Demand& demand, const Job& job, Layer beside) {
  reserveLayer(demand, job, Layer::Spectrum);
  if (job.canInvert() && job.transform().stored) reserveLayer(demand, job, Layer::Image);
  if (job.recipe().hasMasks() && beside != Layer::Removed)
    reserveLayer(demand, job, job.canInvert() ? Layer::Result : Layer::Mask);
}

}  // namespace fscope
