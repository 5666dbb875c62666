#include "core/methods/base/phase/side_band.h"

#include <fmt/ranges.h>
#include "core/data/axes.h"
#include "core/methods/base/measuring.h"
#include "core/methods/methods.h"

namespace fscope {

namespace {

Report searchPeaks(Lab& lab, const Job& job, const Method& peaks) {
  lab.tidy();
  Report report = peaks.body().run(lab, {job});
  lab.tidy();
  return report;
}

}  // namespace

std::vector<Peak> strongestSpots(Lab& lab, const Job& job, int count) {
  const Method peaks = methodNamed("peaks").with("count", std::to_string(count));
  std::vector<Peak> found = peaksIn(searchPeaks(lab, job, peaks));
  if (found.empty())
    fail("no spot stands above the background; if there is a weak one, name it (--at KY,KX)");
  return found;
}

SideBand::SideBand(const Job& job, const std::vector<double>& bins) : bins(job.binsOf(bins, "bin")) {
  const std::vector<int>& axes = job.transform().axes;
  const Shape lengths = alongAxes(job.transform().signalShape, axes);
  lengths_.assign(lengths.begin(), lengths.end());
  spacing_ = findMetric(job.calibration(), axes).value_or(Metric{std::vector(axes.size(), 1.0)}).spacing;
  if (std::ranges::all_of(bins, [](double bin) { return std::abs(bin) < 1; }))
    fail("the spot is zero frequency; name one away from the centre (--at)");
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (std::abs(this->bins[axis]) > lengths_[axis] / 2 + 1)
      fail(
          "bin {:g} lies outside the spectrum, which reaches {} from its centre along {}; bins count from "
          "the centre",
          this->bins[axis], lengths[axis] / 2, axisName(axes[axis], job.data().rank()));
  }
  setWidth(frequency() / 6);
}

double SideBand::frequency() const {
  double size = 0;
  for (std::size_t axis = 0; axis < bins.size(); ++axis)
    size = std::hypot(size, bins[axis] / lengths_[axis] / spacing_[axis]);
  return size;
}

void SideBand::setWidth(double sigma) {
  widths_.resize(bins.size());
  for (std::size_t axis = 0; axis < bins.size(); ++axis)
    widths_[axis] = sigma * lengths_[axis] * spacing_[axis];
}

void SideBand::setWidthInBins(double width, bool isDisc) {
  widths_.assign(bins.size(), width);
  isDisc_ = isDisc;
}

std::vector<double> SideBand::cyclesPerSample() const {
  std::vector<double> cycles(bins.size());
  std::ranges::transform(bins, lengths_, cycles.begin(), std::divides<>());
  return cycles;
}

std::optional<std::string> SideBand::doubt(Lab& lab, const Job& job, const Steadiness& wave,
                                           double offCentre) const {
  const double reach = std::clamp(std::ranges::max(widths_), 3.0, 100.0);
  // About how many independent values noise would have there.
  double cells = wave.share;
  for (const double width : widths_) cells *= 1.7 * width;
  if (wave.mean > 0 && wave.isSteady() && cells > 100 && offCentre < reach / 4) return std::nullopt;
  if (!findMetric(job.calibration(), job.transform().axes)) return std::nullopt;
  const Report near = searchPeaks(lab, job,
                                  methodNamed("peaks")
                                      .with("at", fmt::format("{}", fmt::join(bins, ",")))
                                      .with("reach", fmt::format("{}", reach)));
  if (near.get<bool>("significant")) return std::nullopt;
  return fmt::format("no spot stands above the background at {:.4g}, so the result may be noise",
                     fmt::join(bins, ","));
}

void SideBand::take(Workbench& bench, const Geometry& stored, void* spectrum, const WorkGrid& grid,
                    void* target, double scale, bool dropsMean, double* moments) const {
  std::vector<double> perBin(widths_.size());
  std::ranges::transform(widths_, perBin.begin(), [](double width) { return 1 / width; });
  const Geometry& geometry = grid.geometry();
  visitPrecision(geometry.precision, [&]<class Real>(Real) {
    bench.run(TakeSideBand<Real>{stored.spectrum<Complex<Real>>(spectrum),
                                 static_cast<Complex<Real>*>(target),
                                 overFourAxes(bins, 0.0),
                                 overFourAxes(perBin, 0.0),
                                 isDisc_,
                                 dropsMean,
                                 scale * geometry.inverseScale(),
                                 {moments, maxAxes + 1}});
  });
  grid.inverse(bench, target);
}

Report::Outline SideBand::outline() const {
  const PerAxis centre = overFourAxes(cyclesPerSample(), 0.0), widths = overFourAxes(widths_, 0.0);
  const PerAxis lengths = overFourAxes(lengths_, 1.0);
  return ellipseOutline(true, {centre[2], centre[3]}, {widths[2] / lengths[2], widths[3] / lengths[3]});
}

Thinning::Thinning(const Region& region) {
  constexpr Index mostCells = 1024;
  const Range ys = region.end()[-2], xs = region.back();
  stride = static_cast<int>(
      std::min(ceilDiv(std::max(ys.length(), xs.length()), mostCells), std::min(ys.length(), xs.length())));
  rows = static_cast<int>(ys.length() / stride);
  columns = static_cast<int>(xs.length() / stride);
  first = stride / 2;
  const double top = static_cast<double>(ys.begin + first) - stride / 2.0,
               left = static_cast<double>(xs.begin + first) - stride / 2.0;
  box = {top, left, top + rows * stride, left + columns * stride};
}

}  // namespace fscope
