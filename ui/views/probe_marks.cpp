#include "ui/views/probe_marks.h"

#include <QPolygonF>

#include "ui/model/overlay.h"
#include "ui/model/probe_place.h"
#include "ui/model/quantities.h"
#include "ui/model/view_place.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

/// The band that a ruler's profile is averaged over.
QPainterPath bandAround(const QLineF& line, int width, const Plane& plane) {
  // At right angles in the specimen.
  const double ratio =
      plane.aspect
          ? std::pow(plane.row.step * *unitFactor(plane.row.unit, plane.column.unit) / plane.column.step, 2)
          : 1;
  const QPointF across(-line.dy() * ratio, line.dx());
  const QPointF aside = across * (width / 2.0 / std::max(1e-300, std::hypot(across.x(), across.y())));
  QPainterPath path;
  path.addPolygon(QPolygonF{line.p1() + aside, line.p2() + aside, line.p2() - aside, line.p1() - aside});
  path.closeSubpath();
  return path;
}

}  // namespace

QPointF imageOffset(const Job& job, const Plane& plane) {
  return {static_cast<double>(firstSample(job, plane.layer, plane.column.axis)),
          plane.isCurve() ? 0 : static_cast<double>(firstSample(job, plane.layer, plane.row.axis))};
}

std::optional<QLineF> probeIn(const Probe& probe, const Job& job, Role role, const Plane& plane) {
  if (probe.kind == Probe::Kind::Spot || probe.isOnResult != (role == Role::Result) || plane.projectAxis ||
      probe.axes != std::vector{plane.row.axis, plane.column.axis})
    return std::nullopt;
  const QLineF line = QLineF(probe.from, probe.to).translated(-imageOffset(job, plane));
  if (probe.kind == Probe::Kind::Ruler) return line;
  const QRectF box = QRectF(line.p1(), line.p2()).normalized().adjusted(-0.5, -0.5, 0.5, 0.5);
  return QLineF(box.topLeft(), box.bottomRight());
}

namespace {

/// Those of the map, where one lies over the picture.
QString valuesInBox(const Document& document, Role role, const Plane& plane, const Probe& box) {
  const Findings& findings = document.findings();
  if (const auto overlay = overlayOn(document, role, plane))
    return overlay->statisticsIn(QRectF(box.from, box.to).normalized().adjusted(-0.5, -0.5, 0.5, 0.5));
  return findings.boxValues.contains(box.name) ? findings.boxValues.at(box.name) : QString();
}

}  // namespace

void addProbeMarks(const Document& document, Role role, const Plane& plane, std::vector<Mark>& marks) {
  const ViewState& view = document.view();
  for (int at = 0; at < std::ssize(view.probes); ++at) {
    const Probe& probe = view.probes[at];
    const auto line = probeIn(probe, document.job(), role, plane);
    if (!line) continue;
    Mark mark{.colour = probeColour, .strong = at == view.chosenProbe, .place = line->center()};
    if (probe.kind == Probe::Kind::Ruler) {
      const Span span = spanOf(probe, document.job());
      mark.path = segment(line->p1(), line->p2());
      mark.label = text(quantity(span.length, span.unit));
      if (probe.width > 1 && !plane.isCurve())
        marks.push_back({.colour = probeColour, .path = bandAround(*line, probe.width, plane)});
    } else {
      mark.path.addRect({line->p1(), line->p2()});
    }
    if (probe.kind == Probe::Kind::Pixel) mark.shape = Mark::Shape::Circle;
    if (probe.kind == Probe::Kind::Box) {
      const QString values = valuesInBox(document, role, plane, probe);
      mark.place = plane.isCurve() ? QPointF(line->x1(), -0.4) : line->p1();
      mark.label = values.isEmpty() ? probe.name : say("{}: {}", probe.name, values);
    }
    marks.push_back(mark);
    if (probe.kind == Probe::Kind::Pixel || !mark.strong) continue;
    for (const QPointF end : {line->p1(), line->p2()})
      marks.push_back({.shape = Mark::Shape::Handle, .colour = probeColour, .place = end});
  }
}

std::shared_ptr<const Overlay> overlayOn(const Document& document, Role role, const Plane& plane) {
  const bool suits =
      role == Role::Image && showsLastAxes(document.job(), plane) && cutsRegion(document.job(), plane);
  return suits ? document.findings().overlay : nullptr;
}

}  // namespace fscope::ui
