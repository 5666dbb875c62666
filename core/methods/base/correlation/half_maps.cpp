#include "core/methods/base/correlation/half_maps.h"

#include "core/data/statistics.h"
#include "core/kernels/half_maps.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/fields.h"

namespace fscope {
namespace {

WorkGrid gridOfPair(Demand& demand, const SpectrumPair& pair) {
  const Transform& transform = pair.job.transform();
  return {demand, transform.signalShape, transform.axes, transform.precision, transform.real};
}

}  // namespace

MaskedHalves::MaskedHalves(Demand& demand, const SpectrumPair& pair, const Array& mask)
    : pair_(pair),
      rings_(pair.job),
      summer_(demand, rings_),
      grid_(gridOfPair(demand, pair)),
      halves_{grid_.reserve(demand), grid_.reserve(demand)},
      mask_(demand.source(mask)) {
  requireLastAxesOf(pair.job.data(), mask, "mask");
  if (isComplex(mask.type())) fail("the mask is complex");
  const Region box(pair.job.transform().region.end() - mask.rank(), pair.job.transform().region.end());
  const Statistics values = statistics(mask.cropped(box));
  if (values.min < -0.05 * values.max) fail("the mask has negative values; is it one of the maps?");
  if (values.max == 0) fail("the mask is 0 throughout, so it keeps nothing");
  expectTransforms(demand, pair.job.transform().signalShape, 12);
}

std::vector<RingTotal> MaskedHalves::sum(Workbench& bench, Index firstRandomShell) const {
  const Geometry& geometry = grid_.geometry();
  const WorkGrid::Content mask = contentOf(bench[mask_], mask_.array, pair_.job.transform().region);
  for (const int half : {0, 1}) {
    void* values = bench[halves_[half]];
    visitPrecision(geometry.precision, [&]<class Real>(Real) {
      bench.run(RandomisePhases<Real>{
          geometry.spectrum<Complex<Real>>((half == 0 ? pair_.first : pair_.second).on(bench)),
          static_cast<Complex<Real>*>(values), rings_.metric,
          static_cast<int>(std::min(firstRandomShell, rings_.count)), std::uint64_t{1} << (40 + half)});
    });
    grid_.inverse(bench, values);
    visitValue(geometry.precision, geometry.realSignal, [&]<class Value>(Value) {
      bench.run(ApplyMask<Value>{
          geometry.signal<Value>(values),
          {mask.samples, mask.type, geometry.arrange(mask.strides, Index{0})},
          static_cast<RealOf<Value>>(geometry.inverseScale() / mask_.array.bounds().magnitude())});
    });
    grid_.forward(bench, values);
  }
  return summer_.sum(bench, RingMeasure::Cross, geometry, bench[halves_[0]], bench[halves_[1]]);
}

SharpenedMean::SharpenedMean(Demand& demand, const SpectrumPair& pair)
    : pair_(pair),
      rings_(pair.job),
      grid_(gridOfPair(demand, pair)),
      values_(grid_.reserve(demand)),
      weights_(demand.buffer<double>(rings_.count)) {
  demand.output(grid_.geometry().bytes());
}

Array SharpenedMean::make(Workbench& bench, std::vector<double> weights, double b) const {
  const Geometry& geometry = grid_.geometry();
  weights.resize(rings_.count);
  bench.upload(bench[weights_], weights);
  visitPrecision(geometry.precision, [&]<class Real>(Real) {
    bench.run(SharpenSum<Real>{geometry.spectrum<Complex<Real>>(pair_.first.on(bench)),
                               static_cast<Complex<Real>*>(pair_.second.on(bench)),
                               reinterpret_cast<Complex<Real>*>(bench[values_]), rings_.metric,
                               bench[weights_], -b / 4 * power(rings_.width)});
  });
  grid_.inverse(bench, bench[values_]);
  Array map = grid_.take(bench, bench[values_], resolveRanges({}, pair_.job.transform().signalShape),
                         geometry.inverseScale() / 2);
  placeOnRegion(map, pair_.job);
  return map;
}

}  // namespace fscope
