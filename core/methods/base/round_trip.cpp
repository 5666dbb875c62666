#include "core/methods/base/round_trip.h"

#include "core/kernels/extract.h"
#include "core/pipeline/layers.h"

namespace fscope {

RoundTrip::RoundTrip(Demand& demand, const Job& job)
    : job_(job),
      spectrum_(demand, job.data(), job.transform().forFiltering(), SpectrumUse::Filtering),
      back_(demand, spectrum_.geometry(), job.transform().stored ? Direction::Forward : Direction::Inverse),
      sums_(demand.exchange<double>(2)) {
  requireLayer(job, Layer::Result);
  if (job.transform().stored) inverse_.emplace(demand, job, Layer::Image);
}

double RoundTrip::error(Workbench& bench) const {
  const Geometry geometry = spectrum_.geometry();
  void* spectrum = spectrum_.on(bench);
  void* end = inverse_ ? inverse_->on(bench) : spectrum;
  inverse_ ? inverse_->outdate(bench) : spectrum_.outdate(bench);
  bench.progress().report("Transforming back", 0);
  back_.apply(bench, spectrum_.tables(bench), end);
  const double scale = geometry.inverseScale();
  const std::vector<double> norms = visitPrecision(geometry.precision, [&]<class Real>(Real) {
    return bench.sum(inverse_ ? Difference<Real>{spectrumField<Real>(geometry, end, scale),
                                                 spectrumField<Real>(geometry, spectrum, 1)}
                              : Difference<Real>{signalField<Real>(geometry, end, scale),
                                                 boxField<Real>(bench[spectrum_.source()], job_.data(),
                                                                job_.transform().region)},
                     sums_, 2);
  });
  return std::sqrt(norms[1] > 0 ? norms[0] / norms[1] : norms[0]);
}

}  // namespace fscope
