#include "core/pipeline/ring_noise.h"

#include <algorithm>
#include <numbers>

#include "core/pipeline/rings.h"

namespace fscope {

RingNoise::RingNoise(Demand& demand, const Spectrum& spectrum) {
  const Array& data = spectrum.data();
  const Rings rings({spectrum.transform(), data.calibration}, true);
  metric_ = rings.metric;
  summer_ = std::make_shared<RingSummer>(demand, rings);
  levels_ = demand.kept(data, "ring noise", Identity::of(data.token(), spectrum.transform(), metric_.step),
                        rings.count * Index{sizeof(double)}, Purpose::Tables);
}

const double* RingNoise::on(Workbench& bench, const Spectrum& spectrum) const {
  const auto make = [&](const Resident& resident) {
    const double size = std::max(spectrum.data().bounds().magnitude(), 1e-300) *
                        std::sqrt(spectrum.geometry().transformSize());
    const std::vector<RingTotal> totals =
        summer_->sum(bench, RingMeasure::LogMagnitude, spectrum, nullptr, 1 / size);
    // A line has one bin and its mirror in each ring, so there the neighbours count too.
    const Index reach = std::ranges::count(metric_.step, 0.0) == maxAxes - 1 ? 32 : 0;
    std::vector<double> levels(totals.size());
    for (Index ring = 1; ring < std::ssize(totals); ++ring) {
      double sum = 0, count = 0;
      for (Index near = std::max<Index>(1, ring - reach);
           near <= std::min(ring + reach, std::ssize(totals) - 1); ++near) {
        sum += totals[near].sums[0];
        count += totals[near].count;
      }
      levels[ring] = count > 0 ? std::exp(2 * sum / count + std::numbers::egamma) * size * size : 0;
    }
    bench.upload(reinterpret_cast<double*>(resident.values.data()), levels);
  };
  return reinterpret_cast<const double*>(bench.provide(levels_.value(), make).values.data());
}

}  // namespace fscope
