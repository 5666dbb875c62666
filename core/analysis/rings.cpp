#include "core/analysis/rings.h"

#include <algorithm>

#include "core/data/statistics.h"
#include "core/engine/spectrum.h"

namespace fscope {

void requireVariation(const Job& job, std::string_view subject) {
  const Transform& transform = job.transform();
  if (transform.transformSize() == 1 ||
      isConstant(transform.stored ? job.data() : job.data().cropped(transform.region)))
    fail("{} constant, so there is nothing to measure", subject);
}

Rings::Rings(const Job& job, bool orInPixels) {
  const Transform& transform = job.transform();
  const std::vector<int>& axes = transform.axes;
  lengths = orInPixels
                ? findMetric(job.calibration(), axes).value_or(Metric{std::vector(axes.size(), 1.0), "px"})
                : requireMetric(job.calibration(), axes);
  std::vector<double> steps(axes.size(), 0);
  nyquist = std::numeric_limits<double>::infinity();
  for (std::size_t index = 0; index < axes.size(); ++index) {
    const double extent = static_cast<double>(transform.paddedShape[axes[index]]) * lengths.spacing[index];
    volume *= extent;
    if (transform.paddedShape[axes[index]] == 1) continue;
    steps[index] = 1 / extent;
    nyquist = std::min(nyquist, 0.5 / lengths.spacing[index]);
  }
  width = std::ranges::max(steps);
  double corner = 0;
  for (std::size_t index = 0; index < axes.size() && width > 0; ++index) {
    steps[index] /= width;
    const Index highest = transform.paddedShape[axes[index]] / 2;
    corner += std::pow(steps[index] * static_cast<double>(highest), 2);
  }
  metric.step = overFourAxes(steps, 0.0);
  count = RingMetric::ringOf(corner) + 1;
}

std::vector<RingTotal> sumRings(Workbench& bench, const Geometry& geometry, const Rings& rings,
                                RingMeasure measure, void* first, void* second, double scale) {
  visitPrecision(geometry.precision, [&]<class Real>(Real) {
    bench.run(RingSums<Real>{geometry.spectrum<Complex<Real>>(first),
                             geometry.spectrum<Complex<Real>>(second),
                             rings.metric,
                             measure,
                             static_cast<Real>(scale),
                             {bench.exchange<double>(), rings.count * RingSums<Real>::numbersPerRing}});
  });
  return bench.fetch(bench.exchange<RingTotal>(), rings.count);
}

void* measuredSpectrum(Workbench& bench, const Job& job) {
  return spectrumOf(bench, job.data(), job.transform(), Role::Measured).values.data();
}

}  // namespace fscope
