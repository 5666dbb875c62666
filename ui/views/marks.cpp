#include "ui/views/marks.h"

#include <QLineF>
#include <QSizeF>

#include "ui/masks/masks.h"
#include "ui/masks/spectrum_map.h"
#include "ui/model/probe_place.h"
#include "ui/model/quantities.h"
#include "ui/model/wording.h"
#include "ui/views/planes.h"
#include "ui/views/probe_marks.h"
#include "ui/views/volume_marks.h"

namespace fscope::ui {
namespace {

constexpr QColor regionColour(255, 190, 40);
constexpr QColor guideColour(255, 255, 255, 210);
constexpr QColor findingColour(255, 160, 60);

void addRegion(const Job& job, const Plane& plane, std::vector<Mark>& marks) {
  if (job.recipe().find<RegionStep>() == nullptr || !cutsRegion(job, plane)) return;
  const QRectF box = regionIn(job, plane);
  QPainterPath path;
  path.addRect(box);
  marks.push_back({.colour = regionColour, .strong = true, .path = path});
  for (const QPointF corner : {box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight()}) {
    marks.push_back({.shape = Mark::Shape::Handle, .colour = regionColour, .place = corner});
  }
}

/// Rings at round periods, about evenly spread out to the highest frequency along the columns.
void addResolutionRings(const Job& job, const SpectrumMap& map, const Plane& plane,
                        std::vector<Mark>& marks) {
  const std::string unit = lengthUnit(job);
  const double highest =
      plane.camera ? 0.5 / job.spacingIn(unit).back()
                   : map.radiusAt({static_cast<double>(plane.column.length), map.centre().y()}, unit);
  if (highest <= 0) return;
  for (const double share : {0.23, 0.46, 0.69, 0.92}) {
    const double exact = 1 / (share * highest);
    const double digit = placeOfDigit(exact, 2);
    const double period = std::round(exact / digit) * digit;
    const auto size = map.ringOf(1 / period, unit);
    if (!size) continue;
    const double down = !map.hasRows()                           ? 0
                        : job.transform().basis == Basis::Cosine ? size->height()
                                                                 : -size->height();
    marks.push_back({.colour = guideColour,
                     .path = ellipseAt(map.centre(), *size),
                     .place = map.centre() + QPointF(map.hasRows() ? 0 : size->width(), down),
                     .label = text(quantity(period, unit))});
  }
}

void addPeaks(const Job& job, const Findings& findings, const SpectrumMap& map, std::vector<Mark>& marks) {
  for (int peak = 0; peak < std::ssize(findings.peaks); ++peak) {
    const bool chosen = std::ranges::count(findings.chosenPeaks, peak) > 0;
    const std::vector<double> bins = job.binsOf(findings.peaks[peak], "px");
    Mark mark{.shape = Mark::Shape::Circle,
              .colour = chosen ? findingColour : guideColour,
              .strong = chosen,
              .use = Mark::Use::Spot};
    for (const double sign : {-1, 1}) {
      const auto place = map.markOf(bins, sign);
      if (!place) continue;
      mark.place = *place;
      if (sign > 0 && (chosen || peak < 9)) mark.label = QString::number(peak + 1);
      marks.push_back(mark);
    }
  }
}

void addProfilePlace(const Findings& findings, const SpectrumMap& map, const Plane& plane,
                     std::vector<Mark>& marks) {
  if (findings.line.size() == 2 && !plane.camera) {
    const QLineF line(lineEndIn(findings.line[0], plane), lineEndIn(findings.line[1], plane));
    marks.push_back({.colour = findingColour, .strong = true, .path = segment(line.p1(), line.p2())});
    for (const QPointF end : {line.p1(), line.p2()})
      marks.push_back({.shape = Mark::Shape::Handle, .colour = findingColour, .place = end});
    if (findings.alongLine)
      marks.push_back(
          {.shape = Mark::Shape::Circle, .colour = Qt::white, .place = line.pointAt(*findings.alongLine)});
  }
  if (findings.angle && map.showsAngles()) {
    const QPointF ray = map.rayOf(*findings.angle);
    marks.push_back(
        {.colour = findingColour, .strong = true, .path = segment(map.centre() - ray, map.centre() + ray)});
  }
  if (const auto size =
          findings.ringFrequency ? map.ringOf(*findings.ringFrequency, findings.ringUnit) : std::nullopt) {
    marks.push_back({.colour = findingColour, .strong = true, .path = ellipseAt(map.centre(), *size)});
  }
}

/// Those of the image, or with a map those of the spectrum.
void addOutlines(const Job& job, const Findings& findings, const SpectrumMap* map, std::vector<Mark>& marks) {
  for (const Report::Outline& outline : findings.outlines) {
    if (outline.isInSpectrum != (map != nullptr)) continue;
    QPolygonF points;
    for (const auto& [y, x] : outline.points)
      points << (map != nullptr ? map->pointOf(job.binsOf({y, x}, "px")) : QPointF(x, y));
    marks.emplace_back(Mark{.colour = findingColour}).path.addPolygon(points);
  }
}

void addCrosshair(const Document& document, const Plane& plane, std::vector<Mark>& marks) {
  const std::vector<Index> place = placeIn(document.job(), document.view(), plane.layer);
  const QPointF point(static_cast<double>(place[plane.column.axis]),
                      static_cast<double>(place[plane.row.axis]));
  const QSizeF size(static_cast<double>(plane.column.length), static_cast<double>(plane.row.length));
  // Open in the middle, so that it hides nothing of what it points at.
  for (const QPointF arm : {QPointF(size.width(), 0), QPointF(-size.width(), 0), QPointF(0, size.height()),
                            QPointF(0, -size.height())}) {
    marks.push_back({.colour = QColor(255, 190, 40, 150),
                     .path = segment(point + arm / 20, point + arm),
                     .use = Mark::Use::Aid});
  }
}

}  // namespace

std::vector<Mark> marksOf(const Document& document, Role role, const Plane& plane) {
  const Job& job = document.job();
  std::vector<Mark> marks;
  if (plane.isTurnedVolume()) addVolumeMarks(document, role, plane, marks);
  if (!plane.camera) {
    if (document.view().orthogonal) addCrosshair(document, plane, marks);
    if (role == Role::Image) addRegion(job, plane, marks);
    if (role == Role::Image && showsLastAxes(job, plane))
      addOutlines(job, document.findings(), nullptr, marks);
    if (!isSpectral(role)) addProbeMarks(document, role, plane, marks);
  }
  if (role != Role::Spectrum) return marks;
  const SpectrumMap map(job, plane);
  if (!map.showsFrequencies()) return marks;
  try {
    const std::vector<Step>& steps = job.recipe().steps;
    for (int step = 0; step < std::ssize(steps); ++step) {
      if (steps[step].enabled) addOutline(steps[step].operation, map, step == document.selectedStep(), marks);
    }
    if (job.transform().block > 0) return marks;
    if (document.view().rings) addResolutionRings(job, map, plane, marks);
    addPeaks(job, document.findings(), map, marks);
    for (const Probe& probe : document.view().probes) {
      const bool isChosen = &probe - document.view().probes.data() == document.view().chosenProbe;
      if (frequencyOf(probe, job))
        addSpot(job, plane, probe.cycles, {.colour = probeColour, .strong = isChosen, .use = Mark::Use::Spot},
                marks);
    }
    addProfilePlace(document.findings(), map, plane, marks);
    if (showsLastAxes(job, plane) && job.transform().transforms(plane.row.axis) &&
        job.transform().transforms(plane.column.axis))
      addOutlines(job, document.findings(), &map, marks);
  } catch (const Error&) {
    return marks;  // Findings from before an edit may not suit the job. Their panel is about to replace them.
  }
  return marks;
}

void addSpot(const Job& job, const Plane& plane, const std::vector<double>& cycles, const Mark& look,
             std::vector<Mark>& marks) {
  const SpectrumMap map(job, plane);
  if (!map.showsFrequencies()) return;
  const std::vector<double> bins = job.binsOf(cycles, "px");
  const Frequency frequency = job.frequencyOfBin(bins);
  const std::string unit = shownUnit(job, frequency.unit);
  Mark mark = look;
  mark.shape = Mark::Shape::Circle;
  if (!mark.colour.isValid()) mark.colour = Qt::white;
  mark.label = text(quantity(*unitFactor(frequency.unit, unit) / frequency.radius, unit, 3));
  for (const double sign : {1, -1}) {
    const auto place = map.markOf(bins, sign);
    if (!place) continue;
    mark.place = *place;
    marks.push_back(mark);
    mark.label.clear();
  }
}

bool showsLastAxes(const Job& job, const Plane& plane) {
  return !plane.camera && !plane.isCurve() && plane.row.axis == job.data().rank() - 2 &&
         plane.column.axis == job.data().rank() - 1;
}

bool cutsRegion(const Job& job, const Plane& plane) {
  for (int axis = 0; axis < std::ssize(plane.position); ++axis) {
    const Range range = job.transform().region[axis];
    const bool isSliced = axis != plane.row.axis && axis != plane.column.axis && axis != plane.projectAxis;
    if (isSliced && (plane.position[axis] < range.begin || plane.position[axis] >= range.end)) return false;
  }
  return true;
}

QRectF regionIn(const Job& job, const Plane& plane) {
  const Range columns = job.transform().region[plane.column.axis];
  const Range rows = plane.isCurve() ? Range{0, 1} : job.transform().region[plane.row.axis];
  return {static_cast<double>(columns.begin) - 0.5, static_cast<double>(rows.begin) - 0.5,
          static_cast<double>(columns.length()), static_cast<double>(rows.length())};
}

QPointF lineEndIn(const std::array<double, maxAxes>& shares, const Plane& plane) {
  const auto along = [&](const PlaneAxis& axis) {
    return axis.axis < 0 ? 0 : std::floor(shares[axis.axis] * static_cast<double>(axis.length));
  };
  return {along(plane.column), along(plane.row)};
}

}  // namespace fscope::ui
