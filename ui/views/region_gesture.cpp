#include "ui/views/region_gesture.h"

#include "ui/views/marks.h"

namespace fscope::ui {
namespace {

constexpr Index leastRegion = 4;

/// The samples between two edges, in either order.
Range rangeBetween(double first, double second, Index length) {
  const Index least = std::min(leastRegion, length);
  const Index begin = std::clamp<Index>(std::llround(std::min(first, second) + 0.5), 0, length - least);
  return {begin, std::clamp<Index>(std::llround(std::max(first, second) + 0.5), begin + least, length)};
}

RegionStep regionOf(const Job& job, const Plane& plane, const QRectF& box) {
  const Shape shape = job.shapeOf(Layer::Image);
  std::vector<Range> ranges = job.transform().region;
  ranges[plane.column.axis] = rangeBetween(box.left(), box.right(), plane.column.length);
  if (!plane.isCurve()) ranges[plane.row.axis] = rangeBetween(box.top(), box.bottom(), plane.row.length);
  // One that is drawn on a slice outside the old region reaches that slice.
  const bool isOutside = !cutsRegion(job, plane);
  for (int axis = 0; axis < std::ssize(shape); ++axis) {
    if (isOutside && axis != plane.row.axis && axis != plane.column.axis && axis != plane.projectAxis)
      ranges[axis] = {std::min(ranges[axis].begin, plane.position[axis]),
                      std::max(ranges[axis].end, plane.position[axis] + 1)};
  }
  // Leaving out whole leading axes lets the recipe suit stacks of any length.
  int first = 0;
  while (first < plane.row.axis && ranges[first].length() == shape[first]) ++first;
  return {{ranges.begin() + first, ranges.end()}};
}

int regionStepOf(const Recipe& recipe) {
  const auto* region = recipe.find<RegionStep>();
  const auto found = std::ranges::find_if(recipe.steps, [&](const Step& step) {
    return region != nullptr && std::get_if<RegionStep>(&step.operation) == region;
  });
  return found == recipe.steps.end() ? -1 : static_cast<int>(found - recipe.steps.begin());
}

}  // namespace

std::optional<Gesture> regionGesture(const Press& press, const Tool& tool) {
  const Job& job = press.document.job();
  if (job.transform().stored) return std::nullopt;
  const int step = regionStepOf(job.recipe());
  const QRectF box = regionIn(job, press.plane);
  const QPointF start = press.point;
  const QSizeF slack = press.pixel * gripReach;
  const bool isNear =
      step >= 0 && cutsRegion(job, press.plane) &&
      box.adjusted(-slack.width(), -slack.height(), slack.width(), slack.height()).contains(start);
  // -1 for the first edge along an axis, 1 for the last, and 0 for neither.
  const auto edgeAt = [](double at, double first, double last, double margin) {
    return at > last - margin ? 1 : at < first + margin ? -1 : 0;
  };
  const int across = edgeAt(start.x(), box.left(), box.right(), std::min(slack.width(), box.width() / 4));
  const int down = press.plane.isCurve() ? 0
                                         : edgeAt(start.y(), box.top(), box.bottom(),
                                                  std::min(slack.height(), box.height() / 4));
  const auto toStep = [job, plane = press.plane](const QRectF& edges) { return regionOf(job, plane, edges); };
  if (isNear && (across != 0 || down != 0)) {
    const auto cursor = down == 0        ? Qt::SizeHorCursor
                        : across == 0    ? Qt::SizeVerCursor
                        : across == down ? Qt::SizeFDiagCursor
                                         : Qt::SizeBDiagCursor;
    return Gesture{step,
                   [=](QPointF point) {
                     const QPointF shift = point - start;
                     return toStep(box.adjusted(across < 0 ? shift.x() : 0, down < 0 ? shift.y() : 0,
                                                across > 0 ? shift.x() : 0, down > 0 ? shift.y() : 0));
                   },
                   cursor};
  }
  if (tool != regionTool) return std::nullopt;
  if (!isNear) return Gesture{-1, [=](QPointF point) { return toStep(QRectF(start, point)); }};
  const QPointF last(static_cast<double>(press.plane.column.length) - 0.5,
                     static_cast<double>(press.plane.row.length) - 0.5);
  return Gesture{step,
                 [=](QPointF point) {
                   const QPointF shift = point - start;
                   return toStep(box.translated(
                       std::clamp(std::round(shift.x()), -0.5 - box.left(), last.x() - box.right()),
                       std::clamp(std::round(shift.y()), -0.5 - box.top(), last.y() - box.bottom())));
                 },
                 Qt::SizeAllCursor};
}

}  // namespace fscope::ui
