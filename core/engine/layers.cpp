#include "core/engine/layers.h"

#include "core/engine/filter.h"
#include "core/engine/mask_table.h"
#include "core/engine/spectrum.h"

namespace fscope {

template <class Real>
Field<Real> regionField(Workbench& bench, const Job& job) {
  const Transform plain = job.transform().plain();
  const Geometry geometry = Geometry::ofWork(plain);
  return Field<Real>{.samples = regionSamples(bench, job.data(), plain, geometry),
                     .extents = geometry.arrange(plain.signalShape, 1)}
      .permuted(geometry.place);
}

template <class Real>
Field<Real> layerField(Workbench& bench, const Job& job, Layer layer, bool centredPhase) {
  const Transform& transform = job.transform();
  const Array& data = job.data();
  if (layer == Layer::Image && !transform.stored) {
    return {.samples = {bench.source(data), data.type(), overFourAxes(denseStrides(data.shape()), Index{0})},
            .extents = overFourAxes(data.shape(), 1)};
  }
  if (layer != Layer::Spectrum) {
    const Geometry geometry = Geometry::ofWork(transform.plain());
    return signalField<Real>(geometry, resultOf(bench, job, layer).values.data(), geometry.inverseScale());
  }
  const Resident& spectrum = spectrumOf(bench, data, transform, Role::Viewed);
  const bool isDensity = job.recipe().output.part == Part::Psd && job.canInvert();
  auto field = spectrumField<Real>(
      Geometry::ofSpectrum(transform), spectrum.values.data(),
      isDensity ? std::sqrt(psdScale(spectrum, job.calibration())) : normScale(transform));
  if (transform.basis == Basis::Cosine) {
    field.cosineNorm = transform.norm;
    field.cosineBlock = static_cast<int>(transform.block);
    return field;
  }
  field.centredPhase = centredPhase && !transform.isAveraged();
  for (const int axis : transform.axes) {
    const int among = axis + maxAxes - data.rank();
    field.origin[among] = static_cast<int>(job.origin(axis));
    field.phaseOrigin[among] = static_cast<int>(transform.signalShape[axis] / 2);
  }
  return field;
}

template Field<float> regionField(Workbench&, const Job&);
template Field<double> regionField(Workbench&, const Job&);
template Field<float> layerField(Workbench&, const Job&, Layer, bool);
template Field<double> layerField(Workbench&, const Job&, Layer, bool);

Demand layerDemand(const Job& job, Layer layer) {
  const Transform& transform = job.transform();
  Demand demand{.transform = transform, .spectrum = layer == Layer::Spectrum, .provisional = job.provisional};
  if (layer == Layer::Spectrum || (layer == Layer::Image && !transform.stored)) return demand;
  if (layer != Layer::Mask && !job.canInvert()) {
    fail(
        "the file holds only the {} of a spectrum, which cannot be transformed back; export the complex "
        "spectrum "
        "for that",
        nameOf(transform.stored->part));
  }
  demand.masks = layer == Layer::Image ? 0 : static_cast<int>(masksOf(job).size());
  demand.results = layer == Layer::Mask ? 0 : 1;
  return demand;
}

Demand viewingDemand(const Job& job) {
  Demand demand = layerDemand(job, Layer::Spectrum);
  const bool hasMasks = job.recipe().hasMasks();
  demand.results = job.canInvert() ? (hasMasks ? 1 : 0) + (job.transform().stored ? 1 : 0) : 0;
  if (hasMasks || demand.results > 0) demand.masks = static_cast<int>(masksOf(job).size());
  return demand;
}

}  // namespace fscope
