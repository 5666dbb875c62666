#pragma once

#include "ui/masks/mask_controls.h"
#include "ui/model/quantities.h"
#include "ui/model/typed_numbers.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {

template <>
struct MaskControls<RingStep> {
  static constexpr Tool tool{.name = "ring",
                             .caption = "R&ing",
                             .key = "O",
                             .tip = "Ring: a low, high or band pass",
                             .hint = "Click in the spectrum for a cut-off, or drag outwards for a band",
                             .drawIcon =
                                 [](QPainter& painter) {
                                   for (const double radius : {4.0, 8.0})
                                     painter.drawEllipse({}, radius, radius);
                                 },
                             .drawsMasks = true,
                             .keepsAtFirst = true};

  /// With the same periods along x.
  static RingStep inUnit(RingStep ring, const Job& job, const std::string& unit) {
    const double factor = job.spacingIn(unit).back() / job.spacingIn(ring.unit).back();
    if (ring.shortest) *ring.shortest *= factor;
    if (ring.longest) *ring.longest *= factor;
    ring.unit = unit;
    return ring;
  }

  static RingStep ordered(RingStep ring) {
    if (ring.shortest && ring.longest && *ring.shortest > *ring.longest)
      std::swap(ring.shortest, ring.longest);
    return ring;
  }

  static double periodAt(const SpectrumMap& map, QPointF point, const std::string& unit) {
    const double least = map.radiusAt(map.centre() + QPointF(0.5, 0.5), unit);
    return 1 / std::max({map.radiusAt(point, unit), least, 1e-200});
  }

  static std::vector<QPainterPath> outline(const RingStep& ring, const SpectrumMap& map) {
    std::vector<QPainterPath> paths;
    for (const auto& period : {ring.shortest, ring.longest}) {
      if (const auto size = period ? map.ringOf(1 / *period, ring.unit) : std::nullopt)
        paths.push_back(ellipseAt(map.centre(), *size));
    }
    return paths;
  }

  static std::optional<Gesture> grip(const RingStep& ring, const MaskPress& press, bool) {
    const SpectrumMap map = press.map;
    const double radius = map.radiusAt(press.point, ring.unit);
    const double perPixel =
        std::max(map.radiusAt(map.centre() + QPointF(press.pixel.width(), 0), ring.unit),
                 map.radiusAt(map.centre() + QPointF(0, press.pixel.height()), ring.unit)) -
        map.radiusAt(map.centre(), ring.unit) * 0.9;
    for (const auto edge : {&RingStep::shortest, &RingStep::longest}) {
      if (!(ring.*edge) || std::abs(1 / *(ring.*edge) - radius) > gripReach * perPixel) continue;
      const auto shape = [ring, edge, map](QPointF point) {
        RingStep changed = ring;
        changed.*edge = periodAt(map, point, ring.unit);
        return ordered(changed);
      };
      return Gesture{.shape = shape, .cursor = Qt::SizeFDiagCursor};
    }
    return std::nullopt;
  }

  /// A click, or a drag from the centre, gives a disc. Any other drag gives a band.
  static std::optional<Gesture> draw(const MaskPress& press, const MaskStyle& style, QPointF) {
    const SpectrumMap map = press.map;
    const QPointF start = press.point;
    const bool fromCentre =
        map.binsBetween(map.centre(), start) < 2 * gripReach * press.binsPerPixelFrom(map.centre());
    return Gesture{.shape = [=, unit = map.roundUnit()](QPointF point) {
      RingStep ring{periodAt(map, point, unit), std::nullopt, unit, style};
      if (!fromCentre && point != start) ring.longest = periodAt(map, start, unit);
      return ordered(ring);
    }};
  }

  static std::string caption(const RingStep& step, const Job& job) {
    const RingStep ring = inUnit(step, job, lengthUnit(job));
    const std::string first = quantity(ring.shortest.value_or(ring.longest.value_or(0)), ring.unit, 3);
    if (ring.shortest && ring.longest)
      return fmt::format("Band {} {} to {}", ring.style.keep ? "pass" : "stop", first,
                         quantity(*ring.longest, ring.unit, 3));
    return fmt::format("{} pass {}", ring.shortest.has_value() == ring.style.keep ? "Low" : "High", first);
  }

  static void adaptFields(RingStep& ring, const Job& job, FormFields& fields) {
    const RingStep shown = inUnit(ring, job, lengthUnit(job));
    for (const auto edge : {&RingStep::shortest, &RingStep::longest}) {
      FormField& field =
          *std::ranges::find(fields, edge == &RingStep::shortest ? "shortest" : "longest", &FormField::key);
      field.tip = "A period in px or a length. Empty leaves this side open.";
      field.value = shown.*edge ? text(quantity(*(shown.*edge), shown.unit)) : QString();
      field.apply = [&ring, edge, job, unit = shown.unit](const std::string& typed) {
        if (typed.empty()) return (ring.*edge).reset();
        const auto [period, given] = readQuantity(typed);
        ring = inUnit(ring, job, given.empty() ? unit : given);
        ring.*edge = period;
      };
    }
    replaceField(fields, "unit", {});
  }

  static std::vector<StepOffer> offers() {
    // In a length where the data have one, so that the ring is round.
    const auto ofPixels = [](const RingStep& ring) {
      return [ring](const Job& job) { return inUnit(ring, job, lengthUnit(job)); };
    };
    return {{"Low pass", ofPixels({.shortest = 8})},
            {"High pass", ofPixels({.longest = 32})},
            {"Band pass", ofPixels({4, 32})}};
  }
};

}  // namespace fscope::ui
