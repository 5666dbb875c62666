#include "core/pipeline/rings.h"

#include <algorithm>

namespace fscope {

Rings::Rings(const FrequencyGrid& grid, bool orInPixels) {
  const Transform& transform = grid.transform();
  const std::vector<int>& axes = transform.axes;
  lengths = orInPixels
                ? findMetric(grid.calibration(), axes).value_or(Metric{std::vector(axes.size(), 1.0), "px"})
                : requireMetric(grid.calibration(), axes);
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

RingSummer::RingSummer(Demand& demand, const RingMetric& metric, Index count)
    : metric_(metric), count_(count), totals_(demand.exchange<RingTotal>(count)) {}

std::vector<RingTotal> RingSummer::sum(Workbench& bench, RingMeasure measure, const Spectrum& first,
                                       const Spectrum* second, double scale) const {
  void* values = first.on(bench);
  return sum(bench, measure, first.geometry(), values, second != nullptr ? second->on(bench) : nullptr,
             scale);
}

std::vector<RingTotal> RingSummer::sum(Workbench& bench, RingMeasure measure, const Geometry& geometry,
                                       void* first, void* second, double scale) const {
  const auto sumAs = [&]<RingMeasure Measure>() {
    if (measure != Measure) return;
    visitPrecision(geometry.precision, [&]<class Real>(Real) {
      using Kernel = RingSums<Real, Measure>;
      bench.run(Kernel{geometry.spectrum<Complex<Real>>(first),
                       geometry.spectrum<Complex<Real>>(second),
                       metric_,
                       static_cast<Real>(scale),
                       {&bench[totals_]->count, count_ * Kernel::numbersPerRing}});
    });
  };
  sumAs.operator()<RingMeasure::Power>();
  sumAs.operator()<RingMeasure::LogMagnitude>();
  sumAs.operator()<RingMeasure::Magnitude>();
  sumAs.operator()<RingMeasure::Cross>();
  return bench.fetch(bench[totals_], count_);
}

}  // namespace fscope
