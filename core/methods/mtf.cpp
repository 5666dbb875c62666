#include <algorithm>
#include <bit>

#include "core/data/units.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"
#include "core/methods/base/optics/spread_function.h"
#include "core/pipeline/work_grid.h"

namespace fscope {
namespace {

enum class MtfTarget { Edge, Point, Disc };

std::span<const std::string_view> namesOf(MtfTarget) {
  static constexpr std::string_view names[] = {"edge", "point", "disc"};
  return names;
}

struct Transfer {
  std::vector<double> frequency, modulation;

  /// The frequency of the first downward crossing.
  Report::Value::Data at(double level) const {
    const auto below = std::ranges::find_if(modulation, [=](double value) { return value < level; });
    if (below == modulation.end()) return {};
    const auto index = below - modulation.begin();
    return std::lerp(frequency[index - 1], frequency[index], (below[-1] - level) / (below[-1] - *below));
  }
};

/// Up to twice Nyquist where the target was sampled between the pixels, else up to Nyquist.
Transfer transferOf(Workbench& bench, const WorkGrid& grid, std::byte* buffer, const SpreadFunction& spread) {
  const Index length = grid.geometry().grid.extents[lastAxis];
  std::vector<double> padded(length);
  std::ranges::transform(spread.line, spread.taper, padded.begin(), std::multiplies<>());
  bench.upload(reinterpret_cast<double*>(buffer), padded);
  grid.forward(bench, buffer);
  const Index count =
      std::llround(static_cast<double>(length) * std::min(0.5, spread.step / spread.pixel)) + 1;
  const auto bins = bench.fetch(reinterpret_cast<const Complex<double>*>(buffer), count);
  const double whole = std::hypot(bins[0].re, bins[0].im);
  if (whole == 0) fail("the target adds up to nothing against its background");

  Transfer transfer;
  for (Index bin = 0; bin < count; ++bin) {
    const double cycles = static_cast<double>(bin) / static_cast<double>(length),
                 angle = 2 * pi<double> * cycles;
    const double ofDerivative = spread.edge.empty() || bin == 0 ? 1 : std::sin(angle) / angle;
    transfer.frequency.push_back(cycles / spread.step);
    transfer.modulation.push_back(std::hypot(bins[bin].re, bins[bin].im) / whole / ofDerivative);
  }
  return transfer;
}

void addSpread(Report& report, const SpreadFunction& spread, const std::string& axis,
               const std::string& unit) {
  const std::string key = axis.empty() ? "" : "_" + axis, title = axis.empty() ? "" : " in " + axis;
  std::vector<double> position(spread.line.size());
  for (std::size_t index = 0; index < position.size(); ++index)
    position[index] = spread.start + static_cast<double>(index) * spread.step;
  std::vector<Column>& columns = report.table->columns;
  columns.push_back({"position" + key, "position" + title, unit, position});
  if (!spread.edge.empty()) {
    columns.push_back({"esf", "edge spread", "value", spread.edge});
    report.otherCurves.push_back({.x = "position", .ys = {"esf"}, .title = "Edge spread"});
  }
  columns.push_back(
      {"lsf" + key, "line spread" + title, spread.edge.empty() ? "value" : "value/" + unit, spread.line});
  report.otherCurves.push_back({.x = "position" + key, .ys = {"lsf" + key}, .title = "Line spread" + title});
}

struct Mtf {
  static constexpr MethodInfo info{
      .about = {"mtf", "MTF", "The modulation transfer function, from a slanted edge, a point or a disc"},
      .example = "mtf chart.tif --roi 120:320,400:480 -o mtf.csv",
      .takes = MethodInfo::Takes::Signal,
      .stepFlags = "--roi",
      .sample = "edge",
      .pieces = MethodInfo::Pieces::Always};

  MtfTarget target = MtfTarget::Edge;

  void parameters(Parameters& declare) {
    declare("target", target, {.help = "What the region holds. A wire seen from its end is a point"});
  }

  /// The mean of a point's two directions, as far as both reach.
  static Transfer addDirections(Report& report, const Transfer& x, const Transfer& y,
                                const std::string& unit) {
    Transfer mean{x.frequency.back() <= y.frequency.back() ? x.frequency : y.frequency};
    mean.modulation.resize(mean.frequency.size());
    for (const auto& [axis, own] : {std::pair{"x", &x}, {"y", &y}}) {
      std::vector<double> values(mean.frequency.size());
      for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = interpolated(own->frequency, own->modulation, mean.frequency[index]);
        mean.modulation[index] += values[index] / 2;
      }
      report.table->columns.push_back(
          {fmt::format("mtf_{}", axis), fmt::format("MTF in {}", axis), "", values});
      report.curve->ys.push_back(fmt::format("mtf_{}", axis));
      report.values.push_back(
          {fmt::format("mtf50_{}", axis), fmt::format("MTF50 in {}", axis), unit, own->at(0.5)});
      report.values.push_back(
          {fmt::format("mtf10_{}", axis), fmt::format("MTF10 in {}", axis), unit, own->at(0.1)});
    }
    return mean;
  }

  /// As cameras and lenses are specified.
  static void addInOtherUnits(Report& report, double pixel, const std::string& unit) {
    const auto* found = std::get_if<double>(&report.find("mtf50")->data);
    if (found == nullptr || unit == "px") return;
    const double half = *found;
    report.values.push_back({"mtf50_per_pixel", "MTF50 by pixels", "cycles/px", half * pixel});
    if (const auto factor = unitFactor(unit, "mm"); factor && pixel * *factor >= 1e-3)
      report.values.push_back({"mtf50_per_mm", "MTF50 in line pairs", "lp/mm", half / *factor});
  }

  /// The region must be several times as wide as the blur.
  static void judge(Report& report, const Transfer& transfer, const MeasuredTarget& found) {
    const SpreadFunction& spread = found.spreads.front();
    const auto half = transfer.at(0.5);
    // A blurred point has its steepest fall at about 0.3 of the period of MTF50.
    if (const auto* frequency = std::get_if<double>(&half);
        frequency != nullptr && found.discRadius && *frequency * *found.discRadius < 0.75)
      fail(
          "the disc is hardly wider than its blur; choose a larger one, or measure it as a point (--target)");
    const double widths = std::holds_alternative<double>(half)
                              ? std::get<double>(half) * spread.step * static_cast<double>(spread.line.size())
                              : 100;
    if (widths < 1.3)
      fail(
          "the values change across the whole region, which holds no sharp target; choose a wider one "
          "(--roi)");
    if (widths < 4)
      report.notices.emplace_back(
          "the region is narrow for this blur, which distorts the curve; choose a wider one");
    if (spread.contrastToNoise < 10)
      report.notices.push_back(fmt::format(
          "the target is only {:.1f} times the noise, so the curve is uncertain; average more frames",
          spread.contrastToNoise));
  }

  Work plan(const MethodInputs& inputs, Demand& demand) const {
    const MeanImage image(demand, MeanImage::jobFor(*inputs.job, 8));
    const TargetFinder finder(demand, image);
    const Index length =
        std::max<Index>(1024, static_cast<Index>(std::bit_ceil<std::size_t>(finder.mostSamples())));
    const WorkGrid grid(demand, {length}, {0}, Precision::Double, true);
    expectTransforms(demand, inputs.job->transform().signalShape, 3);

    return [=, this, buffer = grid.reserve(demand)](Workbench& bench) {
      const MeasuredTarget found = target == MtfTarget::Edge   ? finder.edge(bench)
                                   : target == MtfTarget::Disc ? finder.disc(bench)
                                                               : finder.point(bench);
      const SpreadFunction& first = found.spreads.front();
      const std::string &unit = image.metric().unit, perUnit = "cycles/" + unit;
      Report report = image.report();
      report.table.emplace();
      report.curve = {"frequency", {"mtf"}, false, {0.5, 0.1}, "MTF"};
      const auto firstValue = std::ssize(report.values);
      Transfer transfer = transferOf(bench, grid, bench[buffer], first);
      if (target == MtfTarget::Point) {
        transfer = addDirections(report, transfer, transferOf(bench, grid, bench[buffer], found.spreads[1]),
                                 perUnit);
        addSpread(report, first, "x", unit);
        addSpread(report, found.spreads[1], "y", unit);
      } else {
        addSpread(report, first, "", unit);
      }
      report.table->columns.insert(
          report.table->columns.begin(),
          {{"frequency", "frequency", perUnit, transfer.frequency}, {"mtf", "MTF", "", transfer.modulation}});
      report.values.insert(
          report.values.begin() + firstValue,
          {{"mtf50", "MTF50", perUnit, transfer.at(0.5)}, {"mtf10", "MTF10", perUnit, transfer.at(0.1)}});
      addInOtherUnits(report,
                      first.pixel * (found.edgeAngle ? 1 / std::cos(*found.edgeAngle * pi<double> / 180) : 1),
                      unit);
      const double nyquist = 0.5 / std::ranges::max(image.metric().spacing);
      report.values.push_back({.key = "nyquist", .data = nyquist});
      report.values.push_back({"mtf_nyquist", "MTF at Nyquist", "",
                               interpolated(transfer.frequency, transfer.modulation, nyquist)});
      report.values.push_back({"edge_angle", found.edgeAngle ? "edge angle" : "", "degrees",
                               found.edgeAngle ? *found.edgeAngle : Report::Value::Data()});
      report.values.push_back({"contrast_to_noise", "contrast to noise", "", first.contrastToNoise});
      report.notices.insert(report.notices.end(), found.notices.begin(), found.notices.end());
      report.outlines = {found.outline};
      judge(report, transfer, found);
      return report;
    };
  }
};

}  // namespace

Method mtfMethod() { return methodOf<Mtf>(); }

}  // namespace fscope
