#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/pair.h"
#include "core/pipeline/rings.h"

namespace fscope {
namespace {

double halfBitThreshold(Index count) {
  const double root = std::sqrt(static_cast<double>(std::max<Index>(count, 1)));
  return (0.2071 + 1.9102 / root) / (1.2071 + 0.9102 / root);
}

/// The period at the first downward crossing, if there is one.
Report::Value::Data resolutionAt(const Table& curve,
                                 const std::function<double(std::size_t ring)>& thresholdAt) {
  const std::vector<double>& frequency = curve.numbers("frequency");
  const std::vector<double>& correlation = curve.numbers("correlation");
  for (std::size_t ring = 1; ring < frequency.size(); ++ring) {
    const double before = correlation[ring - 1] - thresholdAt(ring - 1);
    const double here = correlation[ring] - thresholdAt(ring);
    if (here >= 0) continue;
    // Zero frequency says nothing of resolution, so a curve that starts below ends at the first ring.
    const double share = ring > 1 ? before / (before - here) : 1;
    return 1 / std::lerp(frequency[ring - 1], frequency[ring], share);
  }
  return {};
}

Table correlationCurve(const std::vector<RingTotal>& totals, const Rings& rings, bool isDetrended) {
  std::vector<double> frequency, correlation, halfBit;
  std::vector<Index> counts;
  const auto last = static_cast<Index>(rings.nyquist / rings.width + RingMetric::tieBreak);
  for (Index ring = 0; ring <= std::min(last, rings.count - 1); ++ring) {
    const auto& [count, sums] = totals[ring];
    const double norm = std::sqrt(sums[0]) * std::sqrt(sums[1]);
    frequency.push_back(static_cast<double>(ring) * rings.width);
    // With the mean removed, zero frequency holds only rounding errors.
    correlation.push_back(ring == 0 && isDetrended ? 1 : norm == 0 ? 0 : sums[2] / norm);
    counts.push_back(std::llround(count));
    halfBit.push_back(halfBitThreshold(counts.back()));
  }
  return {.columns = {{"frequency", "frequency", "cycles/" + rings.lengths.unit, frequency},
                      {"correlation", "correlation", "", correlation},
                      {"half_bit", "half-bit threshold", "", halfBit},
                      {"count", "count", "bins", counts}}};
}

/// Up to Nyquist. The frames of a stack are summed.
struct ShellCorrelation {
  static constexpr MethodInfo info{
      .about = {"fsc", "Shell correlation",
                "Fourier ring or shell correlation of two files, and the resolution"},
      .example = "fsc half1.mrc half2.mrc -o curve.csv",
      .stepFlags = "--axes --roi --window --detrend",
      .aim = MethodInfo::Aim::Compare};

  OtherInput other;

  void parameters(Parameters& declare) {
    declare("with", other, {.help = "The second file, of the same shape and spacing", .isRequired = true});
  }

  /// Without a window step, images get Hann and lose their mean, and volumes get neither.
  static Work plan(const MethodInputs& inputs, Demand& demand) {
    const Job& job = *inputs.job;
    const bool isVolume = job.transform().axes.size() > 2;
    const WindowKind window =
        job.recipe().findOr(WindowStep{isVolume ? WindowKind::None : WindowKind::Hann}).window;
    const Trend trend =
        job.recipe()
            .findOr(DetrendStep{isVolume && window == WindowKind::None ? Trend::None : Trend::Mean})
            .trend;
    const SpectrumPair pair(demand, job, *inputs.other(), trend, window);
    const Rings rings(pair.job);
    return [=, &job, summer = RingSummer(demand, rings)](Workbench& bench) {
      const Table curve = correlationCurve(summer.sum(bench, RingMeasure::Cross, pair.first, &pair.second),
                                           rings, trend != Trend::None);
      Report report = reportOn(job, rings.lengths.unit);
      const auto addResolution = [&](const std::string& name, const auto& thresholdAt) {
        report.values.push_back({"resolution/" + name, "resolution at " + name, rings.lengths.unit,
                                 resolutionAt(curve, thresholdAt)});
      };
      addResolution("0.143", [](std::size_t) { return 0.143; });
      addResolution("0.5", [](std::size_t) { return 0.5; });
      addResolution("half-bit", [&](std::size_t ring) { return curve.numbers("half_bit")[ring]; });
      report.table = curve;
      report.curve = {"frequency", {"correlation", "half_bit"}, false, {0.143, 0.5}};
      return report;
    };
  }
};

}  // namespace

Method fscMethod() { return methodOf<ShellCorrelation>(); }

}  // namespace fscope
