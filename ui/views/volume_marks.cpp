#include "ui/views/volume_marks.h"

#include <QPolygonF>

#include "ui/model/quantities.h"
#include "ui/model/wording.h"
#include "ui/views/planes.h"

namespace fscope::ui {
namespace {

constexpr std::array<QColor, 3> axisColours{QColor(255, 130, 120), QColor(130, 225, 130),
                                            QColor(130, 180, 255)};

/// As the camera sees them. Bit n of a corner's index says that it lies at the far end of the nth axis.
using Corners = std::array<Vector3, 8>;

Corners cornersOf(const Plane& plane, const std::vector<Range>& box) {
  Corners corners{};
  for (int corner = 0; corner < 8; ++corner) {
    Vector3 position{};
    for (int way = 0; way < 3; ++way) {
      const Range range = box[plane.volumeAxes()[way]];
      position[way] = static_cast<double>((corner >> way & 1) != 0 ? range.end : range.begin) - 0.5;
    }
    corners[corner] = plane.camera->seen(position);
  }
  return corners;
}

QPointF flattened(const Vector3& seen) { return {seen[0], seen[1]}; }

/// Calls `visit(from, to)` with the indices of each edge's corners.
void forEachEdge(const std::function<void(int, int)>& visit) {
  for (int corner = 0; corner < 8; ++corner) {
    for (const int bit : {1, 2, 4}) {
      if ((corner & bit) == 0) visit(corner, corner | bit);
    }
  }
}

QPainterPath edgesOf(const Corners& corners) {
  QPainterPath path;
  forEachEdge(
      [&](int from, int to) { path.addPath(segment(flattened(corners[from]), flattened(corners[to]))); });
  return path;
}

/// Where the oblique slice meets the walls.
QPainterPath cutThrough(const Corners& corners, const Camera& camera, const VolumeView& volume) {
  const Vector3 normal = volume.cut.forward();
  const Vector3 seenNormal{dot(normal, camera.attitude.right), dot(normal, camera.attitude.down),
                           dot(normal, camera.attitude.forward())};
  const auto heightOf = [&](int corner) {
    return dot(advanced(corners[corner], {1, 1, 0}, -camera.middle()), seenNormal) -
           volume.cutOffset * static_cast<double>(camera.side) / 2;
  };
  QPolygonF points;
  QPointF middle;
  forEachEdge([&](int from, int to) {
    if ((heightOf(from) < 0) == (heightOf(to) < 0)) return;
    const double share = heightOf(from) / (heightOf(from) - heightOf(to));
    points << flattened(corners[from]) * (1 - share) + flattened(corners[to]) * share;
    middle += points.back();
  });
  middle /= static_cast<double>(std::max<qsizetype>(1, points.size()));
  std::ranges::sort(
      points, {}, [&](QPointF point) { return std::atan2(point.y() - middle.y(), point.x() - middle.x()); });
  QPainterPath path;
  path.addPolygon(points);
  path.closeSubpath();
  return path;
}

}  // namespace

void addVolumeMarks(const Document& document, Role role, const Plane& plane, std::vector<Mark>& marks) {
  const Job& job = document.job();
  const Corners corners = cornersOf(plane, resolveRanges({}, job.shapeOf(plane.layer)));
  marks.push_back({.colour = QColor(255, 255, 255, 80), .path = edgesOf(corners), .use = Mark::Use::Frame});
  for (int way = 0; way < 3; ++way) {
    const PlaneAxis axis = planeAxis(job, document.view(), plane.layer, plane.volumeAxes()[way]);
    const bool isCentred =
        isFrequencyAxis(job, plane.layer, axis.axis) && job.transform().basis == Basis::Fourier;
    const QPointF end = flattened(corners[1 << way]);
    marks.push_back(
        {.colour = axisColours[way],
         .path = segment(flattened(corners[0]), end),
         .place = end,
         .label = say("{} {}{} {}", axis.name, isCentred ? "±" : "",
                      number(static_cast<double>(axis.length) * axis.step / (isCentred ? 2 : 1), 3),
                      unitName(axis.unit)),
         .use = Mark::Use::Frame});
  }
  if (role == Role::Image && job.recipe().find<RegionStep>() != nullptr)
    marks.push_back(
        {.colour = QColor(255, 190, 40), .path = edgesOf(cornersOf(plane, job.transform().region))});
  marks.push_back({.colour = QColor(255, 190, 40, 130),
                   .path = cutThrough(corners, *plane.camera, document.view().volume),
                   .use = Mark::Use::Aid});
}

}  // namespace fscope::ui
