#include <algorithm>
#include <numeric>

#include "core/methods/base/definition.h"
#include "core/methods/base/mean_image.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/rings.h"
#include "core/pipeline/work_grid.h"

namespace fscope {
namespace {

/// d(r) of a spectrum under one high pass, with r as a share of Nyquist.
struct Decorrelation {
  static constexpr int radii = 50;

  /// `rings` are equally wide, and end at Nyquist. An infinite `pass` takes nothing away.
  Decorrelation(const std::vector<RingTotal>& rings, double pass, double from, double to) : pass(pass) {
    const auto ringCount = static_cast<double>(rings.size());
    std::vector<double> magnitudes(rings.size() + 1), counts(rings.size() + 1);
    double power = 0;
    // The Gaussian exp(-2 (pass ring / ringCount)²), each value from the one before.
    const double fall = std::exp(-2 * std::pow(pass / ringCount, 2));
    double blocked = std::isinf(pass) ? 0 : 1, ratio = fall;
    for (std::size_t ring = 0; ring < rings.size(); ++ring) {
      magnitudes[ring + 1] = magnitudes[ring] + (1 - blocked) * rings[ring].sums[0];
      counts[ring + 1] = counts[ring] + rings[ring].count;
      power += (1 - blocked) * (1 - blocked) * rings[ring].sums[1];
      if (blocked < 1e-17) continue;
      blocked *= ratio;
      ratio *= fall * fall;
    }
    for (int step = 0; step < radii; ++step) {
      r.push_back(std::lerp(from, to, step / (radii - 1.0)));
      const auto inside = std::min(
          rings.size(), static_cast<std::size_t>(step == 0 && from == 0 ? 0 : r.back() * ringCount + 1));
      const double norm = std::sqrt(power * counts[inside]);
      d.push_back(norm > 0 ? std::floor(1000 * magnitudes[inside] / norm) / 1000 : 0);
    }
    for (auto end = d.end(); end - d.begin() > 1; --end) {
      const auto top = std::max_element(d.begin(), end);
      if (top == d.begin()) break;
      if (*top - *std::min_element(top, end) < 0.0005) continue;
      peak = r[top - d.begin()];
      height = *top;
      break;
    }
  }

  double cutoff() const { return height >= 0.05 ? peak : 0; }

  double pass;
  std::vector<double> r, d;
  double peak = 0, height = 0;
};

/// The curve without a high pass, then the coarse ones, then the refined ones.
std::vector<Decorrelation> decorrelations(const std::vector<RingTotal>& rings, double rows) {
  std::vector<Decorrelation> curves;
  const auto addTen = [&](double strongest, double weakest, double from, double to) {
    for (int step = 0; step < 10; ++step)
      curves.emplace_back(rings, strongest * std::pow(weakest / strongest, step / 9.0), from, to);
  };
  const double first = curves.emplace_back(rings, std::numeric_limits<double>::infinity(), 0, 1).peak;
  curves.emplace_back(rings, rows / 4, 0, 1);
  addTen(first > 0 ? 2 / first : rows / 2, 0.15, 0, 1);

  const auto best = std::ranges::max_element(curves.rbegin(), curves.rend(), {}, &Decorrelation::cutoff);
  // A weaker high pass moves the peak further out, until there is none.
  const std::size_t index = std::min<std::size_t>(curves.size() - 2, curves.rend() - best - 1);
  const double peak = best->peak;
  addTen(index > 0 ? curves[index].pass : rows, curves[index + 1].pass,
         std::max(0.0, peak - 1 / (Decorrelation::radii - 1.0)), std::min(1.0, peak + 0.4));
  return curves;
}

/// Decorrelation analysis, after Descloux, Grußmayer and Radenovic (2019).
struct Resolution {
  static constexpr MethodInfo info{
      .about = {"resolution", "Resolution", "The resolution of a single image, by decorrelation analysis"},
      .example = "resolution sted.tif --spacing 15nm",
      .takes = MethodInfo::Takes::Signal,
      .stepFlags = "--roi",
      .sample = "filaments",
      .pieces = MethodInfo::Pieces::Always};
  static constexpr int fade = 20;

  void parameters(Parameters&) {}

  static void addCurves(Report& report, const std::vector<Decorrelation>& curves, const Decorrelation& best,
                        const std::vector<RingTotal>& rings) {
    report.table = {
        .columns = {{"radius", "share of Nyquist", "", curves.front().r},
                    {"plain", "no high pass", "", curves.front().d},
                    {"decorrelation", "decorrelation", "", Decorrelation(rings, best.pass, 0, 1).d}}};
    report.curve = {"radius", {"decorrelation", "plain"}};
  }

  static Work plan(const MethodInputs& inputs, Demand& demand) {
    const MeanImage image(demand, MeanImage::jobFor(*inputs.job, 2 * fade + 8));
    const Shape shape{(image.rows() - 1) | 1, (image.columns() - 1) | 1};
    const WorkGrid grid(demand, shape, {0, 1}, image.precision(), true);
    const std::vector<double>& spacing = image.metric().spacing;
    const double coarsest = std::ranges::max(spacing);
    // So narrow that ring 0 holds zero frequency alone.
    const Index ringCount = std::max<Index>(4096, std::ranges::max(shape));
    RingMetric metric;
    for (const int axis : {0, 1})
      metric.step[2 + axis] = static_cast<double>(2 * ringCount) * coarsest / spacing[axis] /
                              static_cast<double>(shape[axis] - 1);
    expectTransforms(demand, shape, 2);

    return [=, values = grid.reserve(demand),
            summer = RingSummer(demand, metric, ringCount)](Workbench& bench) {
      const double mean = image.fillFaded(bench, grid.geometry(), bench[values], fade);
      grid.forward(bench, bench[values]);
      std::vector<RingTotal> rings =
          summer.sum(bench, RingMeasure::Magnitude, grid.geometry(), bench[values]);
      const double level = std::abs(mean + image.level() * image.scale()) * grid.geometry().transformSize();
      rings[0].sums = {level, level * level};

      const std::vector<Decorrelation> curves = decorrelations(rings, static_cast<double>(shape[0]));
      const Decorrelation& best = *std::ranges::max_element(curves, {}, &Decorrelation::cutoff);
      // A peak among the first few bins is the level's or the lighting's.
      if (best.cutoff() * static_cast<double>(std::ranges::min(shape)) < 12)
        fail("no curve has a peak, so the image shows no detail above its noise, or it has no noise at all");

      Report report = image.report();
      report.values.push_back({"resolution", "resolution", image.metric().unit, 2 * coarsest / best.peak});
      report.values.push_back({"cutoff", "cut-off", "of Nyquist", best.peak});
      report.values.push_back({"height", "height of its peak", "", best.height});
      if (best.peak > 0.9)
        report.notices.emplace_back("the cut-off is next to Nyquist: the pixels may set this resolution");
      addCurves(report, curves, best, rings);
      const double cycles = best.peak / (2 * coarsest);
      report.outlines.push_back(ellipseOutline(true, {0, 0}, {cycles * spacing[0], cycles * spacing[1]}));
      return report;
    };
  }
};

}  // namespace

Method resolutionMethod() { return methodOf<Resolution>(); }

}  // namespace fscope
