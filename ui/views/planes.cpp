#include "ui/views/planes.h"

#include "ui/model/document.h"
#include "ui/model/quantities.h"
#include "ui/model/wording.h"
#include "ui/views/turning.h"

namespace fscope::ui {
namespace {

std::optional<double> aspectOf(const PlaneAxis& row, const PlaneAxis& column) {
  const auto factor = unitFactor(row.unit, column.unit);
  if (row.axis < 0 || !factor) return std::nullopt;
  const double aspect = static_cast<double>(column.length) * column.step /
                        (static_cast<double>(row.length) * row.step * *factor);
  // A sliver would show nothing.
  return aspect > 1 / 16.0 && aspect < 16 ? std::optional(aspect) : std::nullopt;
}

/// Where values are summed or seen through a camera, complex ones count by their magnitudes.
bool keepsPhase(const ViewState& view) {
  return !view.volume.isShown && (!view.projection || view.projectedBy == Casting::Maximum);
}

/// How the cells of a spectrum that holds only one part give that part.
Part cellPart(const Job& job, Part fixed) {
  if (job.transform().isAveraged()) return Part::Power;
  if (fixed == Part::Power || fixed == Part::Psd) return Part::Psd;
  return fixed == Part::Magnitude || fixed == Part::LogMagnitude ? Part::Complex : Part::Real;
}

}  // namespace

PlaneAxis planeAxis(const Job& job, const ViewState& view, Layer layer, int axis) {
  if (axis < 0) return {};
  AxisScale scale = axisScale(job.calibration()[axis]);
  // Axes that have a measure in common share the unit of the last.
  const std::string last = axisScale(job.calibration().back()).unit;
  if (const auto factor = scale.spacing ? unitFactor(scale.unit, last) : std::nullopt)
    scale = {*scale.spacing * *factor, last};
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

Part fixedPart(const Job& job) {
  const Transform& transform = job.transform();
  if (transform.stored) return transform.stored->part;
  return isDensity(job) ? Part::Psd : transform.isAveraged() ? Part::Power : Part::Complex;
}

bool hasRole(const Job& job, Role role) {
  if (role == Role::Phase) return job.isComplex(Layer::Spectrum) && fixedPart(job) == Part::Complex;
  return role == Role::Spectrum || job.canInvert();
}

bool hasPicture(const Job& job, const ViewState& view, Role role, Cut cut) {
  const bool suitsView =
      view.volume.isShown ? cut >= Cut::Volume : cut == Cut::Own || (view.orthogonal && cut < Cut::Volume);
  return suitsView && hasRole(job, role) && (role != Role::Phase || keepsPhase(view)) &&
         (role != Role::Result || job.recipe().hasMasks());
}

Index coordinateOffset(const Job& job, const ViewState& view, Layer layer, int axis) {
  return firstSample(job, layer, axis) - (view.centredImage ? job.data().shape()[axis] / 2 : 0);
}

bool allowsLogarithm(Part part) {
  return part == Part::Complex || part == Part::Magnitude || part == Part::Power || part == Part::Psd;
}

Plane planeOf(const Job& job, const ViewState& view, Role role, Cut cut) {
  std::array<int, 3> axes{view.rowAxis, view.columnAxis,
                          job.data().rank() > 2 ? depthAxis(view, job.data().rank()) : -1};
  if (cut == Cut::Second || cut == Cut::Third) std::swap(axes[cut == Cut::Second ? 0 : 1], axes[2]);
  if (axes[0] > axes[1]) std::swap(axes[0], axes[1]);
  Plane plane{.layer = layerOf(view, role)};
  plane.row = planeAxis(job, view, plane.layer, axes[0]);
  plane.column = planeAxis(job, view, plane.layer, axes[1]);
  plane.aspect = aspectOf(plane.row, plane.column);
  if (view.projection && cut < Cut::Volume) {
    plane.projectAxis = axes[2];
    plane.casting = view.projectedBy;
  }
  plane.position = placeIn(job, view, plane.layer);
  for (const int axis : {axes[0], axes[1], view.projection || cut >= Cut::Volume ? axes[2] : -1}) {
    if (axis >= 0) plane.position[axis] = 0;
  }
  if (cut >= Cut::Volume)
    turn(plane, planeAxis(job, view, plane.layer, axes[2]), job, view.volume, cut == Cut::Oblique);
  plane.ofPower = (plane.casting == Casting::Mean || plane.casting == Casting::Sum) &&
                  shadingOf(job, view, role).part == Part::Power;
  return plane;
}

std::vector<Index> sampleAt(const Plane& plane, QPointF point) {
  std::vector<Index> sample = plane.position;
  sample[plane.column.axis] = std::clamp<Index>(std::llround(point.x()), 0, plane.column.length - 1);
  if (!plane.isCurve())
    sample[plane.row.axis] = std::clamp<Index>(std::llround(point.y()), 0, plane.row.length - 1);
  return sample;
}

Viewport ViewState::* viewportOf(const Job& job, const ViewState& view, Role role) {
  if (view.volume.isShown) return isSpectral(role) ? &ViewState::turnedSpectrum : &ViewState::turnedImage;
  if (isSpectral(role)) return &ViewState::spectrum;
  return role == Role::Result && job.recipe().find<RegionStep>() != nullptr ? &ViewState::region
                                                                            : &ViewState::image;
}

std::vector<Part> partsFor(const Job& job, const ViewState& view, Role role) {
  if (role == Role::Phase) return {Part::Phase};
  if (role != Role::Spectrum) {
    if (job.transform().real) return {Part::Complex};
    if (!keepsPhase(view)) return {Part::Magnitude};
    return {Part::Magnitude, Part::Phase, Part::Real, Part::Imag};
  }
  if (fixedPart(job) != Part::Complex) return {fixedPart(job)};
  if (!keepsPhase(view)) return {Part::Magnitude, Part::Power};
  if (job.isComplex(Layer::Spectrum)) return {Part::Magnitude, Part::Power, Part::Real, Part::Imag};
  return {Part::Magnitude, Part::Power, Part::Real};
}

Shading shadingOf(const Job& job, const ViewState& view, Role role) {
  const Look& look = view.look(role);
  const std::vector<Part> parts = partsFor(job, view, role);
  Shading shading{.part = std::ranges::count(parts, look.part) > 0 ? look.part : parts.front(),
                  .map = look.map};
  const Part part = shading.part;
  shading.logarithmic = look.logarithmic && allowsLogarithm(part);
  if (role == Role::Spectrum && fixedPart(job) != Part::Complex) shading.part = cellPart(job, part);
  if (shading.part == Part::Real && !keepsPhase(view)) shading.part = Part::Complex;
  if (part == Part::Phase && role != Role::Phase) shading.map = view.look(Role::Phase).map;
  return shading;
}

QString titleOf(const Job& job, const ViewState& view, Role role, const Plane& plane) {
  const bool isFixed = role == Role::Spectrum && fixedPart(job) != Part::Complex;
  const Part part = isFixed ? fixedPart(job) : shadingOf(job, view, role).part;
  QString title = titleOf(part);
  if (part == Part::Phase) title += " (rad)";
  if (part == Part::Psd) {
    const auto metric = findMetric(job.calibration(), job.transform().axes);
    if (metric)
      title += say(" ({})", densityUnit(job.data().placement.valueUnit, metric->unit,
                                        static_cast<int>(metric->spacing.size())));
  }
  if (!isSpectral(role)) {
    const QString name = role == Role::Image ? (job.data().rank() > 1 ? "Image" : "Signal")
                         : view.showRemoved  ? "Removed"
                                             : "Result";
    title = part == Part::Complex ? name : name + ", " + title.toLower();
  } else if (job.transform().basis == Basis::Cosine) {
    title = part == Part::Real ? "Cosine coefficients" : "Cosine " + title.toLower();
  }
  if (isFixed && !keepsPhase(view) && cellPart(job, part) == Part::Real) title += " without its sign";
  if (plane.casting == Casting::Surface)
    return say(
        "{}, surface at {}", title,
        number(std::pow(plane.camera->level, shadingOf(job, view, role).part == Part::Power ? 2 : 1), 3));
  if (plane.casting == Casting::Slice) return title + ", oblique slice";
  return plane.camera || plane.projectAxis ? say("{}, {}", title, nameOf(plane.casting)) : title;
}

QString captionOf(const Job& job, const Plane& plane) {
  if (plane.isCurve() || plane.isTurnedVolume()) return {};
  const auto unitOf = [](const PlaneAxis& axis) {
    return axis.unit.empty() ? QString() : say(" ({})", unitName(axis.unit));
  };
  if (!plane.camera)
    return plane.column.name + (plane.column.unit == plane.row.unit ? "" : unitOf(plane.column)) + ", " +
           plane.row.name + unitOf(plane.row);
  const Vector3 normal = plane.camera->attitude.forward();
  QString caption = "⊥";
  for (int way = 0; way < 3; ++way) {
    if (std::abs(normal[way]) < 0.005) continue;
    caption += say(" {:+.2f}{}", normal[way], axisLabel(job.calibration(), plane.volumeAxes()[way]));
  }
  return caption + unitOf(plane.row);
}

}  // namespace fscope::ui
