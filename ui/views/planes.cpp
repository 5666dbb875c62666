#include "ui/views/planes.h"

#include "ui/model/document.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

Layer layerOf(const ViewState& view, Role role) {
  if (isSpectral(role)) return Layer::Spectrum;
  if (role == Role::Image) return Layer::Image;
  return view.showRemoved ? Layer::Removed : Layer::Result;
}

/// The place in the image of a layer's first sample.
Index firstSample(const Job& job, Layer layer, int axis) {
  return layer == Layer::Image ? 0 : job.transform().region[axis].begin;
}

bool isFrequencyAxis(const Job& job, Layer layer, int axis) {
  return layer == Layer::Spectrum && job.transform().transforms(axis);
}

PlaneAxis planeAxis(const Job& job, const ViewState& view, Layer layer, int axis) {
  if (axis < 0) return {};
  const AxisScale scale = handyScale(job.calibration()[axis]);
  PlaneAxis result{axis,
                   job.shapeOf(layer)[axis],
                   static_cast<double>(-coordinateOffset(job, view, layer, axis)),
                   scale.spacing.value_or(1),
                   scale.spacing ? scale.unit : "px",
                   text(axisLabel(job.calibration(), axis))};
  if (result.unit.empty()) result.unit = "a.u.";
  // Blocks of cosine coefficients lie where their samples lay.
  if (isFrequencyAxis(job, layer, axis) && job.transform().block == 0) {
    result.origin = static_cast<double>(job.origin(axis));
    result.step = 1 / (job.binsPerCycle(axis) * result.step);
    result.unit = reciprocalUnit(result.unit);
    result.name.prepend('f');
  }
  return result;
}

std::optional<double> aspectOf(const PlaneAxis& row, const PlaneAxis& column) {
  const auto factor = unitFactor(row.unit, column.unit);
  if (row.axis < 0 || !factor) return std::nullopt;
  const double aspect = static_cast<double>(column.length) * column.step /
                        (static_cast<double>(row.length) * row.step * *factor);
  // A sliver would show nothing.
  return aspect > 1 / 16.0 && aspect < 16 ? std::optional(aspect) : std::nullopt;
}

/// How the cells of a spectrum that holds only one part give that part.
Part cellPart(const Job& job, Part fixed) {
  if (job.transform().isAveraged()) return Part::Power;
  if (fixed == Part::Power || fixed == Part::Psd) return Part::Psd;
  return fixed == Part::Magnitude || fixed == Part::LogMagnitude ? Part::Complex : Part::Real;
}

}  // namespace

Part fixedPart(const Job& job) {
  const Transform& transform = job.transform();
  if (transform.stored) return transform.stored->part;
  return isDensity(job) ? Part::Psd : transform.isAveraged() ? Part::Power : Part::Complex;
}

bool hasRole(const Job& job, Role role) {
  if (role == Role::Phase) return job.isComplex(Layer::Spectrum) && fixedPart(job) == Part::Complex;
  return role == Role::Spectrum || job.canInvert();
}

Index coordinateOffset(const Job& job, const ViewState& view, Layer layer, int axis) {
  return firstSample(job, layer, axis) - (view.centredImage ? job.data().shape()[axis] / 2 : 0);
}

bool allowsLogarithm(Part part) {
  return part == Part::Complex || part == Part::Magnitude || part == Part::Power || part == Part::Psd;
}

int depthAxis(const ViewState& view, int rank) {
  int axis = rank - 1;
  while (axis == view.rowAxis || axis == view.columnAxis) --axis;
  return axis;
}

std::vector<Index> placeIn(const Job& job, const ViewState& view, Layer layer) {
  Shape place = job.shapeOf(layer);
  for (int axis = 0; axis < std::ssize(place); ++axis) {
    const Index wanted = isFrequencyAxis(job, layer, axis) ? job.origin(axis) + view.bin[axis]
                                                           : view.slice[axis] - firstSample(job, layer, axis);
    place[axis] = std::clamp<Index>(wanted, 0, place[axis] - 1);
  }
  return place;
}

Plane planeOf(const Job& job, const ViewState& view, Role role, int cut) {
  std::array<int, 3> axes{view.rowAxis, view.columnAxis,
                          job.data().rank() > 2 ? depthAxis(view, job.data().rank()) : -1};
  if (cut > 0) std::swap(axes[cut - 1], axes[2]);
  if (axes[0] > axes[1]) std::swap(axes[0], axes[1]);
  Plane plane{.layer = layerOf(view, role)};
  plane.row = planeAxis(job, view, plane.layer, axes[0]);
  plane.column = planeAxis(job, view, plane.layer, axes[1]);
  plane.aspect = aspectOf(plane.row, plane.column);
  if (view.projection) plane.projectAxis = axes[2];
  plane.position = placeIn(job, view, plane.layer);
  for (const int axis : {axes[0], axes[1], plane.projectAxis.value_or(-1)}) {
    if (axis >= 0) plane.position[axis] = 0;
  }
  return plane;
}

std::vector<Index> sampleAt(const Plane& plane, QPointF point) {
  std::vector<Index> sample = plane.position;
  sample[plane.column.axis] = std::clamp<Index>(std::llround(point.x()), 0, plane.column.length - 1);
  if (!plane.isCurve())
    sample[plane.row.axis] = std::clamp<Index>(std::llround(point.y()), 0, plane.row.length - 1);
  return sample;
}

void moveTo(ViewState& view, const Job& job, const Plane& plane, QPointF point) {
  const std::vector<Index> sample = sampleAt(plane, point);
  for (const int axis : {plane.row.axis, plane.column.axis}) {
    if (isFrequencyAxis(job, plane.layer, axis)) {
      view.bin[axis] = sample[axis] - job.origin(axis);
    } else {
      view.slice[axis] = sample[axis] + firstSample(job, plane.layer, axis);
    }
  }
}

Viewport ViewState::* viewportOf(const Job& job, Role role) {
  if (isSpectral(role)) return &ViewState::spectrum;
  return role == Role::Result && job.recipe().find<RegionStep>() != nullptr ? &ViewState::region
                                                                            : &ViewState::image;
}

std::vector<Part> partsFor(const Job& job, Role role) {
  if (role == Role::Phase) return {Part::Phase};
  if (role != Role::Spectrum) {
    if (job.transform().real) return {Part::Complex};
    return {Part::Magnitude, Part::Phase, Part::Real, Part::Imag};
  }
  if (fixedPart(job) != Part::Complex) return {fixedPart(job)};
  if (job.isComplex(Layer::Spectrum)) return {Part::Magnitude, Part::Power, Part::Real, Part::Imag};
  return {Part::Magnitude, Part::Power, Part::Real};
}

Shading shadingOf(const Job& job, const ViewState& view, Role role) {
  const Look& look = view.look(role);
  const std::vector<Part> parts = partsFor(job, role);
  Shading shading{.part = std::ranges::count(parts, look.part) > 0 ? look.part : parts.front(),
                  .map = look.map};
  const Part part = shading.part;
  shading.logarithmic = look.logarithmic && allowsLogarithm(part);
  if (role == Role::Spectrum && fixedPart(job) != Part::Complex) shading.part = cellPart(job, part);
  if (part == Part::Phase && role != Role::Phase) shading.map = view.look(Role::Phase).map;
  return shading;
}

QString titleOf(const Job& job, const ViewState& view, Role role) {
  const bool isFixed = role == Role::Spectrum && fixedPart(job) != Part::Complex;
  const Part part = isFixed ? fixedPart(job) : shadingOf(job, view, role).part;
  QString title = titleOf(part);
  if (part == Part::Phase) title += " (rad)";
  if (part == Part::Psd) {
    const auto metric = findMetric(job.calibration(), job.transform().axes);
    if (metric) title += say(" ({})", densityUnit(metric->unit, static_cast<int>(metric->spacing.size())));
  }
  if (!isSpectral(role)) {
    const QString name = role == Role::Image ? (job.data().rank() > 1 ? "Image" : "Signal")
                         : view.showRemoved  ? "Removed"
                                             : "Result";
    title = part == Part::Complex ? name : name + ", " + title.toLower();
  } else if (job.transform().basis == Basis::Cosine) {
    title = part == Part::Real ? "Cosine coefficients" : "Cosine " + title.toLower();
  }
  return view.projection ? title + ", maximum" : title;
}

}  // namespace fscope::ui
