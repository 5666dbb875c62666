#include <algorithm>

#include "core/data/units.h"
#include "core/methods/base/correlation/half_maps.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/least_squares.h"
#include "core/methods/base/measuring.h"
#include "core/parameters/typed_values.h"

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

/// Where a curve that has risen clearly above a threshold again falls below it for the last time.
std::optional<double> lastCrossing(const Table& curve, double threshold) {
  const std::vector<double>& correlation = curve.numbers("correlation");
  const auto isBelow = [=](double value) { return value < threshold; };
  const auto first = std::find_if(correlation.begin() + 1, correlation.end(), isBelow) - correlation.begin();
  for (Index ring = std::ssize(correlation) - 1; ring > first; --ring) {
    // Noise alone passes the threshold in a shell of few bins, and under a window or a mask few are
    // independent.
    const double noise = 6 / std::sqrt(static_cast<double>(curve.counts("count")[ring]) + 1);
    if (correlation[ring] < std::max(threshold, correlation[first] > 0 ? std::min(noise, 0.7) : noise))
      continue;
    const auto end =
        std::find_if(correlation.begin() + ring, correlation.end(), isBelow) - correlation.begin();
    const std::vector<double>& frequency = curve.numbers("frequency");
    if (end == std::ssize(correlation)) return 1 / frequency.back();
    return 1 / std::lerp(frequency[end - 1], frequency[end],
                         (correlation[end - 1] - threshold) / (correlation[end - 1] - correlation[end]));
  }
  return std::nullopt;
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

/// Takes what the mask itself has made alike out of the correlation, and adds the curves that show it.
void correctForMask(Workbench& bench, const MaskedHalves& halves, const Rings& rings, Report& report) {
  Table& table = *report.table;
  const std::vector<double> unmasked = table.numbers("correlation");
  const auto first =
      std::find_if(unmasked.begin() + 1, unmasked.end(), [](double value) { return value < 0.8; }) -
      unmasked.begin();
  const std::vector<double> masked =
      correlationCurve(halves.sum(bench, rings.count), rings, false).numbers("correlation");
  const std::vector<double> randomised =
      correlationCurve(halves.sum(bench, first), rings, false).numbers("correlation");
  std::vector<double> corrected = masked;
  for (Index ring = first + 2; ring < std::ssize(masked); ++ring)
    corrected[ring] = randomised[ring] < 1 ? (masked[ring] - randomised[ring]) / (1 - randomised[ring]) : 0;
  table.columns[1].cells = corrected;
  table.columns.insert(table.columns.end(), {{"unmasked", "unmasked", "", unmasked},
                                             {"masked", "masked", "", masked},
                                             {"randomised", "randomised", "", randomised}});
  report.curve->ys = {"correlation", "unmasked", "masked", "randomised"};
  const bool falls = first < std::ssize(unmasked);
  report.values.push_back({"randomised_from", "phases random from", rings.lengths.unit,
                           falls ? 1 / table.numbers("frequency")[first] : Report::Value::Data()});
  if (!falls)
    report.notices.emplace_back(
        "the unmasked curve stays above 0.8, so the mask's effect could not be measured; are the halves "
        "independent?");
}

/// √(2C/(1 + C)), up to the first shell that is not positive.
std::vector<double> shellWeights(const std::vector<double>& correlation) {
  std::vector<double> weights{1};
  for (std::size_t ring = 1; ring < correlation.size() && correlation[ring] > 0; ++ring)
    weights.push_back(std::sqrt(2 * correlation[ring] / (1 + correlation[ring])));
  return weights;
}

/// Four times the slope of the weighted mean's log amplitude against the squared frequency, over these
/// shells. Not a number if they are too few.
double guinierSlope(const std::vector<RingTotal>& totals, const std::vector<double>& weights, double width,
                    Range shells) {
  std::vector<std::array<double, 2>> places;
  for (Index ring = std::max<Index>(1, shells.begin); ring < std::min(shells.end, std::ssize(weights));
       ++ring) {
    const auto& [count, sums] = totals[ring];
    places.push_back({power(static_cast<double>(ring) * width),
                      std::log(weights[ring] * std::sqrt((sums[0] + sums[1] + 2 * sums[2]) / count))});
  }
  if (places.size() < 3) return std::nan("");
  const Fit line = leastSquares({places[0][1], 0}, {1, 1 / places.back()[0]}, places.size(),
                                [&](const std::vector<double>& values, std::span<double> residuals) {
                                  std::ranges::transform(places, residuals.begin(), [&](const auto& place) {
                                    return values[0] + values[1] * place[0] - place[1];
                                  });
                                });
  return 4 * line.values[1];
}

/// Up to Nyquist. The frames of a stack are summed.
struct ShellCorrelation {
  static constexpr MethodInfo info{
      .about = {"fsc", "Shell correlation",
                "Fourier ring or shell correlation of two files, and the resolution"},
      .example = "fsc half1.mrc half2.mrc --mask mask.mrc -o curve.csv --sharpened map.mrc",
      .stepFlags = "--axes --roi --window --detrend",
      .image = "sharpened map",
      .aim = MethodInfo::Aim::Compare,
      .imageFlag = "--sharpened"};

  OtherInput other, mask;
  Quantity fitFrom{10, "A"};
  std::optional<double> bFactor;

  void parameters(Parameters& declare) {
    declare("with", other, {.help = "The second file, of the same shape and spacing", .isRequired = true});
    declare("mask", mask,
            {.help = "Correlate under this mask, and correct for it by random phases", .needsFlag = true});
    declare("fit_from", fitFrom, {.help = "The B factor is fitted from this period to the resolution"});
    declare("b_factor", bFactor,
            {.label = "B factor",
             .unit = "Å²",
             .range = {-1e6, 1e6},
             .none = "",
             .help = "Sharpen by this, not by the fitted one"});
  }

  /// In the square of the rings' unit. It is reported in Å² where that is a length.
  double addBFactor(Report& report, const std::vector<RingTotal>& totals, const std::vector<double>& weights,
                    const Rings& rings) const {
    const auto toAngstrom = unitFactor(rings.lengths.unit, "A");
    const double toReported = power(toAngstrom.value_or(1));
    double b = bFactor.value_or(std::nan("")) / toReported;
    const auto* resolution = std::get_if<double>(&report.find("resolution/0.143")->data);
    const double last =
        resolution != nullptr ? 1 / (*resolution * rings.width) : static_cast<double>(weights.size() - 1);
    const auto slopeFrom = [&](double shell) {
      return guinierSlope(totals, weights, rings.width,
                          {static_cast<Index>(std::ceil(shell)), static_cast<Index>(last) + 1});
    };
    if (const auto factor = unitFactor(fitFrom.unit, rings.lengths.unit); factor && std::isnan(b))
      b = slopeFrom(1 / (fitFrom.value * *factor * rings.width));
    if (std::isnan(b)) {
      b = slopeFrom(last / 2);
      report.notices.push_back(fmt::format(
          "the resolution is not well beyond {}, so {}", formatPeriod(fitFrom),
          !std::isnan(b) ? "the B factor is fitted over the outer half of the shells up to it, and is rough"
                         : "there is no B factor"));
    }
    report.values.push_back({"b_factor", "B factor", (toAngstrom ? "A" : rings.lengths.unit) + "^2",
                             std::isnan(b) ? Report::Value::Data() : b * toReported});
    return std::isnan(b) ? 0 : b;
  }

  static void addResolutions(Report& report, const std::string& unit) {
    const Table& curve = *report.table;
    const auto add = [&](const std::string& name, const auto& thresholdAt) {
      report.values.push_back(
          {"resolution/" + name, "resolution at " + name, unit, resolutionAt(curve, thresholdAt)});
    };
    for (const double threshold : {0.143, 0.5}) {
      add(fmt::format("{}", threshold), [=](std::size_t) { return threshold; });
      if (const auto last = lastCrossing(curve, threshold))
        report.notices.push_back(fmt::format(
            "the curve rises above {} again after its first crossing, and stays there up to {:.4g} {}",
            threshold, *last, unit));
    }
    add("half-bit", [&](std::size_t ring) { return curve.numbers("half_bit")[ring]; });
  }

  /// Without a window step, images get Hann and lose their mean, and volumes get neither. A mask stands in
  /// for Hann.
  Report run(Lab& lab, const MethodInputs& inputs) const {
    const Job& job = *inputs.job;
    const Array* given = inputs.other(1);
    const bool isVolume = job.transform().axes.size() > 2;
    const WindowKind window =
        job.recipe()
            .findOr(WindowStep{isVolume || given != nullptr ? WindowKind::None : WindowKind::Hann})
            .window;
    const Trend trend =
        job.recipe()
            .findOr(DetrendStep{isVolume && window == WindowKind::None ? Trend::None : Trend::Mean})
            .trend;
    Demand demand;
    const SpectrumPair pair(demand, job, *inputs.other(), trend, window);
    const Rings rings(pair.job);
    const RingSummer summer(demand, rings);
    const auto halves = given != nullptr ? std::optional(MaskedHalves(demand, pair, *given)) : std::nullopt;
    std::vector<RingTotal> totals;
    Report report = runPlanned(lab, job, demand, [&](Workbench& bench) {
      totals = summer.sum(bench, RingMeasure::Cross, pair.first, &pair.second);
      Report own = reportOn(job, rings.lengths.unit);
      own.table = correlationCurve(totals, rings, trend != Trend::None);
      own.curve = {"frequency", {"correlation", "half_bit"}, false, {0.143, 0.5}};
      if (halves) correctForMask(bench, *halves, rings, own);
      return own;
    });
    addResolutions(report, rings.lengths.unit);
    if (looksLikeAMask(job.data()) != looksLikeAMask(*inputs.other()))
      report.notices.insert(report.notices.begin(),
                            "one of the two runs from 0 to 1 as a mask does, so this may be no resolution");
    if (!halves && !inputs.wantsImage) return report;

    const std::vector<double> weights = shellWeights(report.table->numbers("correlation"));
    const double b = addBFactor(report, totals, weights, rings);
    if (!inputs.wantsImage) return report;
    lab.tidy();
    Demand forMap;
    const SharpenedMean mean(forMap,
                             SpectrumPair(forMap, job, *inputs.other(), Trend::None, WindowKind::None));
    lab.run(forMap, {.provisional = job.provisional},
            [&](Workbench& bench) { report.image = mean.make(bench, weights, b); });
    return report;
  }
};

}  // namespace

Method fscMethod() { return methodOf<ShellCorrelation>(); }

}  // namespace fscope
