#include <numeric>

#include "core/data/axes.h"
#include "core/methods/base/correlation/drift.h"
#include "core/methods/base/definition.h"
#include "core/methods/base/measuring.h"

namespace fscope {
namespace {

Report reportOfDrifts(const std::vector<Drift>& drifts, const std::vector<double>& confidences,
                      int frameRank) {
  Report report{.table = Table{"frames", {{"frame", "frame", "", std::vector<double>(drifts.size())}}},
                .curve = Report::Curve{.x = "frame", .yTitle = "drift"}};
  auto& numbers = std::get<0>(report.table->columns.front().cells);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::vector<std::vector<double>> rows(drifts.size());
  for (int axis = maxAxes - frameRank; axis < maxAxes; ++axis) {
    std::vector<double> cells(drifts.size());
    for (std::size_t frame = 0; frame < drifts.size(); ++frame)
      rows[frame].push_back(cells[frame] = drifts[frame][axis]);
    report.curve->ys.push_back(axisName(axis, maxAxes));
    report.table->columns.push_back(
        {report.curve->ys.back(), "drift " + report.curve->ys.back(), "px", cells});
  }
  report.table->columns.push_back({"confidence", "confidence", "", confidences});
  report.values = {{.key = "drift", .data = rows},
                   {"confidence", "least confidence", "", std::ranges::min(confidences)}};
  if (const auto doubtful = std::ranges::count_if(confidences, [](double each) { return each < 0.5; });
      doubtful > 0)
    report.notices.push_back(
        fmt::format("{} of the {} frames match the others hardly better than noise would, so their drift may "
                    "be wrong; try another --smoothing",
                    doubtful, drifts.size()));
  return report;
}

struct Align {
  static constexpr MethodInfo info{
      .about = {"align", "Align", "Find the drift of a stack's frames, and move them onto the first"},
      .example = "align movie.mrc --sum -o micrograph.mrc",
      .takes = MethodInfo::Takes::Signal,
      .stepFlags = "--roi",
      .image = "alignment",
      .aim = MethodInfo::Aim::MakeImage};

  double smoothing = 150;
  bool sums = false;

  void parameters(Parameters& declare) {
    declare("smoothing", smoothing,
            {.range = {0, 1e6},
             .help = "B in the weight exp(-2 B f^2), with f in cycles a pixel. Noisy frames need more, and "
                     "clean ones align finer with less",
             .example = "5"});
    declare("sum", sums, {.help = "Give the sum of the moved frames"});
  }

  Report run(Lab& lab, const MethodInputs& inputs) const {
    const Array stack = regionOf(*inputs.job);
    if (stack.rank() < 3 || std::ranges::min(stack.shape()) < 2)
      fail("a stack of two frames or more is needed, and this is {}", formatShape(stack.shape()));
    if (isComplex(stack.type())) fail("complex frames cannot be aligned; take their magnitude first");
    requireVariation(*inputs.job);
    const Precision precision = inputs.job->transform().precision;
    Drifts drifts = driftsOf(lab, stack, precision, smoothing);
    // Cut to what a doubtful drift says, noise would only seem to agree better.
    if (std::ranges::min(drifts.confidences) >= 0.5) refine(drifts, lab, stack, precision, smoothing);
    Report report = reportOfDrifts(drifts.places, drifts.confidences, stack.rank() - 1);
    if (!drifts.haveRested)
      report.notices.emplace_back("the frames did not come to rest, so the drift is uncertain");
    if (!inputs.wantsImage) return report;
    report.image = movedFrames(lab, stack, drifts.places, precision, sums);
    const std::vector<int> axes = axesFrom(sums ? 1 : 0, stack.rank());
    report.image.calibration = alongAxes(stack.calibration, axes);
    if (stack.placement.fits(stack.rank())) report.image.placement = stack.placement.withAxes(axes);
    return report;
  }
};

}  // namespace

Method alignMethod() { return methodOf<Align>(); }

}  // namespace fscope
