#include "ui/views/gestures.h"

#include <numbers>

#include "ui/model/mask_units.h"
#include "ui/views/marks.h"
#include "ui/views/spectrum_map.h"

namespace fscope::ui {
namespace {

/// How near, in pixels, the pointer must be to take hold of an edge.
constexpr double reach = 5;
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

double binsBetween(const SpectrumMap& map, QPointF first, QPointF second) {
  return std::hypot(map.hasColumns() ? first.x() - second.x() : 0,
                    map.hasRows() ? first.y() - second.y() : 0);
}

/// The bins that a pixel spans on the way from one point to another.
double binsPerPixel(const Press& press, const SpectrumMap& map, QPointF from) {
  const QPointF to(map.hasColumns() ? press.point.x() : from.x(), map.hasRows() ? press.point.y() : from.y());
  const double pixels = press.pixelsBetween(from, to);
  return pixels > 0 ? binsBetween(map, from, to) / pixels : press.pixel.width();
}

/// The radius in bins that a drag from the middle of a disc to a point gives.
double draggedRadius(const SpectrumMap& map, const std::vector<double>& bins, QPointF point) {
  const double radius = std::hypot(binsBetween(map, map.pointOf(bins), point), map.depthOf(bins));
  return std::max(0.5, std::round(radius * 10) / 10);
}

double periodAt(const SpectrumMap& map, QPointF point, const std::string& unit) {
  const double least = map.radiusAt(map.centre() + QPointF(0.5, 0.5), unit);
  return 1 / std::max({map.radiusAt(point, unit), least, 1e-200});
}

RingStep ordered(RingStep ring) {
  if (ring.shortest && ring.longest && *ring.shortest > *ring.longest) std::swap(ring.shortest, ring.longest);
  return ring;
}

/// Finds the hold that each kind of mask offers at the press.
struct MaskGrip {
  const Press& press;
  const SpectrumMap& map;
  int step;
  bool mayHoldInside;

  const Job& job() const { return press.document.job(); }

  /// `moved` and `resized` give the step from a new centre in cycles per pixel, and from a new radius.
  template <class Move, class Resize>
  std::optional<Gesture> holdDisc(const std::vector<double>& bins, double radius, const Move& moved,
                                  const Resize& resized) const {
    const auto disc = map.discOf(bins, radius);
    if (!disc) return std::nullopt;
    const QPointF middle = map.pointOf(bins);
    const double scale = binsPerPixel(press, map, middle);
    const double distance = binsBetween(map, middle, press.point) / scale;
    const double edge = (map.hasColumns() ? disc->width() : disc->height()) / scale;
    if (distance > edge + reach - 1) return std::nullopt;
    if (distance > std::max(edge - reach / 2, reach - 1)) {
      return Gesture{step, [=, map = map](QPointF point) { return resized(draggedRadius(map, bins, point)); },
                     Qt::SizeFDiagCursor};
    }
    const std::vector<double> perBin = job().binsOf(std::vector<double>(bins.size(), 1), "px");
    return Gesture{step,
                   [=, map = map, start = press.point](QPointF point) {
                     const std::vector<double> from = map.binsAt(middle);
                     std::vector<double> cycles = map.binsAt(middle + point - start);
                     for (std::size_t at = 0; at < cycles.size(); ++at)
                       cycles[at] = (bins[at] + cycles[at] - from[at]) / perBin[at];
                     return moved(cycles);
                   },
                   Qt::SizeAllCursor};
  }

  std::optional<Gesture> operator()(const SpotStep& spot) const {
    const auto moved = [spot](const std::vector<double>& cycles) {
      return SpotStep{cycles, "px", spot.radius, spot.style};
    };
    const auto resized = [spot](double radius) {
      return SpotStep{spot.centre, spot.unit, radius, spot.style};
    };
    const std::vector<double> bins = job().binsOf(spot.centre, spot.unit);
    auto hold = holdDisc(bins, spot.radius, moved, resized);
    return hold || !map.isMirrored() ? hold : holdDisc(mirrored(bins), spot.radius, moved, resized);
  }

  std::optional<Gesture> operator()(const LatticeStep& lattice) const {
    const LatticeStep inPixels = inCyclesPerPixel(lattice, job());
    for (std::size_t vector = 0; vector < lattice.vectors.size(); ++vector) {
      const auto moved = [inPixels, vector](const std::vector<double>& cycles) {
        LatticeStep changed = inPixels;
        changed.vectors[vector] = cycles;
        return changed;
      };
      const auto resized = [lattice](double radius) {
        return LatticeStep{lattice.vectors, lattice.unit, radius, lattice.style};
      };
      if (auto hold =
              holdDisc(job().binsOf(lattice.vectors[vector], lattice.unit), lattice.radius, moved, resized))
        return hold;
    }
    return std::nullopt;
  }

  std::optional<Gesture> operator()(const RingStep& ring) const {
    const double radius = map.radiusAt(press.point, ring.unit);
    const double perPixel =
        std::max(map.radiusAt(map.centre() + QPointF(press.pixel.width(), 0), ring.unit),
                 map.radiusAt(map.centre() + QPointF(0, press.pixel.height()), ring.unit));
    for (const auto edge : {&RingStep::shortest, &RingStep::longest}) {
      if (!(ring.*edge) || std::abs(1 / *(ring.*edge) - radius) >
                               reach * (perPixel - map.radiusAt(map.centre(), ring.unit) * 0.9))
        continue;
      return Gesture{step,
                     [ring, edge, map = map](QPointF point) {
                       RingStep changed = ring;
                       changed.*edge = periodAt(map, point, ring.unit);
                       return ordered(changed);
                     },
                     Qt::SizeFDiagCursor};
    }
    return std::nullopt;
  }

  std::optional<Gesture> operator()(const WedgeStep& wedge) const {
    if (!map.showsAngles()) return std::nullopt;
    const double turn = map.isMirrored() ? 180 : 360;
    const auto offsetAt = [wedge, turn, map = map](QPointF point) {
      return std::remainder(map.angleAt(point) - wedge.angle, turn);
    };
    const double offset = offsetAt(press.point);
    const double pixelsPerDegree = press.pixelsBetween(press.point, map.centre()) * std::numbers::pi / 180;
    const double outside = (std::abs(offset) - wedge.width / 2) * pixelsPerDegree;
    if (outside > reach) return std::nullopt;
    if (outside > -std::min(reach, wedge.width * pixelsPerDegree / 4)) {
      return Gesture{step,
                     [=](QPointF point) {
                       return WedgeStep{wedge.angle, std::clamp(2 * std::abs(offsetAt(point)), 0.2, 180.0),
                                        wedge.style};
                     },
                     Qt::SizeFDiagCursor};
    }
    if (!mayHoldInside) return std::nullopt;
    return Gesture{step,
                   [=](QPointF point) {
                     return WedgeStep{std::fmod(wedge.angle + offsetAt(point) - offset + 2 * turn, turn),
                                      wedge.width, wedge.style};
                   },
                   Qt::SizeAllCursor};
  }

  template <class Other>
  std::optional<Gesture> operator()(const Other&) const {
    return std::nullopt;
  }
};

/// With a drawing tool, only masks of its own kind are in the way.
bool toolHolds(Tool tool, const Operation& operation) {
  if (tool == Tool::Spot) return std::holds_alternative<SpotStep>(operation);
  if (tool == Tool::Ring) return std::holds_alternative<RingStep>(operation);
  if (tool == Tool::Wedge) return std::holds_alternative<WedgeStep>(operation);
  if (tool == Tool::Lattice) return std::holds_alternative<LatticeStep>(operation);
  return tool != Tool::Line;
}

/// Adds a vector to the selected lattice while it has fewer than the transform has axes.
Gesture drawLattice(const Press& press, const SpectrumMap& map, const LatticeStep& fresh, QPointF peak) {
  const Document& document = press.document;
  const int step = document.selectedStep();
  const auto* selected =
      step < 0 ? nullptr : std::get_if<LatticeStep>(&document.recipe().steps[step].operation);
  const bool grows =
      selected != nullptr && selected->unit == "px" &&
      selected->vectors.size() < std::min<std::size_t>(3, document.job().transform().axes.size());
  return {grows ? step : -1,
          [map, peak, start = press.point, base = grows ? *selected : fresh](QPointF point) {
            LatticeStep lattice = base;
            lattice.vectors.push_back(map.cyclesPerPixelAt(point == start ? peak : point));
            return lattice;
          },
          Qt::CrossCursor, true};
}

}  // namespace

std::optional<Gesture> regionGesture(const Press& press, Tool tool) {
  const Job& job = press.document.job();
  if (job.transform().stored) return std::nullopt;
  const int step = regionStepOf(job.recipe());
  const QRectF box = regionIn(job, press.plane);
  const QPointF start = press.point;
  const QSizeF slack = press.pixel * reach;
  const bool isNear =
      step >= 0 &&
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
  if (tool != Tool::Region) return std::nullopt;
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

void fitTiles(Recipe& recipe, const RegionStep& region, const Job& job) {
  const std::vector<Range> ranges = resolveRanges(region.ranges, job.data().shape());
  for (Step& step : recipe.steps) {
    auto* average = std::get_if<AverageStep>(&step.operation);
    for (const int axis : job.transform().axes) {
      while (average != nullptr && average->tile > std::max<Index>(3, ranges[axis].length()))
        average->tile /= 2;
    }
  }
}

std::optional<Gesture> grabMask(const Press& press, Tool tool) {
  const SpectrumMap map(press.document.job(), press.plane);
  if (!map.hasRows() && !map.hasColumns()) return std::nullopt;
  const std::vector<Step>& steps = press.document.recipe().steps;
  for (int step = static_cast<int>(steps.size()); step-- > 0;) {
    if (!steps[step].enabled || !toolHolds(tool, steps[step].operation)) continue;
    if (auto hold = std::visit(
            MaskGrip{press, map, step, tool == Tool::Wedge || step == press.document.selectedStep()},
            steps[step].operation))
      return hold;
  }
  return std::nullopt;
}

std::optional<Gesture> drawMask(const Press& press, Tool tool, bool keep, QPointF peak) {
  const SpectrumMap map(press.document.job(), press.plane);
  const bool canDraw =
      tool == Tool::Wedge ? map.showsAngles() : drawsMasks(tool) && (map.hasRows() || map.hasColumns());
  if (!canDraw || !press.document.job().canInvert()) return std::nullopt;
  const MaskStyle style{.keep = keep};
  const QPointF start = press.point;
  const double pixel =
      std::max(map.hasColumns() ? press.pixel.width() : 0, map.hasRows() ? press.pixel.height() : 0);
  const double radius = std::max(3.0, std::round(4 * pixel));
  if (tool == Tool::Lattice) return drawLattice(press, map, {{}, "px", radius, style}, peak);
  Gesture gesture{.actsAtOnce = true};
  if (tool == Tool::Spot) {
    gesture.shape = [=](QPointF point) {
      return SpotStep{map.cyclesPerPixelAt(peak), "px",
                      point == start ? radius : draggedRadius(map, map.binsAt(peak), point), style};
    };
  } else if (tool == Tool::Wedge) {
    gesture.shape = [=](QPointF point) { return WedgeStep{map.angleAt(point), 10, style}; };
  } else {
    // A click, or a drag from the centre, gives a disc. Any other drag gives a band.
    const bool fromCentre =
        binsBetween(map, map.centre(), start) < 2 * reach * binsPerPixel(press, map, map.centre());
    gesture.shape = [=, unit = map.roundUnit()](QPointF point) {
      RingStep ring{periodAt(map, point, unit), std::nullopt, unit, style};
      if (!fromCentre && point != start) ring.longest = periodAt(map, start, unit);
      return ordered(ring);
    };
  }
  return gesture;
}

}  // namespace fscope::ui
