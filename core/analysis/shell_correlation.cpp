#include "core/analysis/comparison.h"
#include "core/analysis/pair.h"
#include "core/analysis/rings.h"

namespace fscope {
namespace {

/// The period at the first downward crossing.
template <class Threshold>
std::optional<double> resolutionAt(const ShellCorrelation& curve, const Threshold& thresholdAt) {
  for (std::size_t ring = 1; ring < curve.frequency.size(); ++ring) {
    const double before = curve.correlation[ring - 1] - thresholdAt(ring - 1);
    const double here = curve.correlation[ring] - thresholdAt(ring);
    if (here >= 0) continue;
    // Zero frequency says nothing of resolution, so a curve that starts below ends at the first ring.
    const double share = ring > 1 ? before / (before - here) : 1;
    return 1 / std::lerp(curve.frequency[ring - 1], curve.frequency[ring], share);
  }
  return std::nullopt;
}

}  // namespace

double halfBitThreshold(Index count) {
  const double root = std::sqrt(static_cast<double>(std::max<Index>(count, 1)));
  return (0.2071 + 1.9102 / root) / (1.2071 + 0.9102 / root);
}

ShellCorrelation shellCorrelation(Engine& engine, const Job& job, const Array& other,
                                  const Progress& progress) {
  const bool isVolume = job.transform().axes.size() > 2;
  const WindowKind window =
      job.recipe().findOr(WindowStep{isVolume ? WindowKind::None : WindowKind::Hann}).window;
  const Trend trend =
      job.recipe()
          .findOr(DetrendStep{isVolume && window == WindowKind::None ? Trend::None : Trend::Mean})
          .trend;
  const JobPair pair(job, other, trend, window);
  const Rings rings(pair.first);
  std::vector<RingTotal> totals;
  engine.run(pair.demand(rings.sumBytes()), progress, [&](Workbench& bench) {
    totals = sumRings(bench, Geometry::ofSpectrum(pair.first.transform()), rings, RingMeasure::Cross,
                      measuredSpectrum(bench, pair.first), measuredSpectrum(bench, pair.second));
  });

  ShellCorrelation curve{.unit = rings.lengths.unit};
  const auto last = static_cast<Index>(rings.nyquist / rings.width + RingMetric::tieBreak);
  for (Index ring = 0; ring <= std::min(last, rings.count - 1); ++ring) {
    const auto& [count, sums] = totals[ring];
    const double norm = std::sqrt(sums[0]) * std::sqrt(sums[1]);
    // With the mean removed, zero frequency holds only rounding errors.
    const bool isEmptied = ring == 0 && trend != Trend::None;
    curve.frequency.push_back(static_cast<double>(ring) * rings.width);
    curve.correlation.push_back(isEmptied ? 1 : norm > 0 ? sums[2] / norm : 0);
    curve.count.push_back(std::llround(count));
    curve.halfBit.push_back(halfBitThreshold(curve.count.back()));
  }
  curve.resolutions = {
      {{"0.143", resolutionAt(curve, [](std::size_t) { return 0.143; })},
       {"0.5", resolutionAt(curve, [](std::size_t) { return 0.5; })},
       {"half-bit", resolutionAt(curve, [&](std::size_t ring) { return curve.halfBit[ring]; })}}};
  return curve;
}

Table toTable(const ShellCorrelation& curve) {
  Table table{{fmt::format("frequency (cycles/{})", curve.unit), "correlation", "half-bit threshold",
               "count (bins)"}};
  for (std::size_t ring = 0; ring < curve.frequency.size(); ++ring) {
    table.rows.push_back({curve.frequency[ring], curve.correlation[ring], curve.halfBit[ring],
                          static_cast<double>(curve.count[ring])});
  }
  return table;
}

}  // namespace fscope
