#pragma once

#include "ui/masks/discs.h"
#include "ui/masks/mask_units.h"

namespace fscope::ui {

template <>
struct MaskControls<SpotStep> {
  static constexpr Tool tool{.name = "spot",
                             .caption = "&Spot",
                             .key = "S",
                             .tip = "Spot: click a peak to remove or keep it",
                             .hint = "Click a peak in the spectrum, or drag from it to set the radius",
                             .drawIcon =
                                 [](QPainter& painter) {
                                   for (const QPointF centre : {QPointF(4.5, -4), QPointF(-4.5, 4)}) {
                                     painter.drawEllipse(centre, 3.8, 3.8);
                                     drawDot(painter, centre, 1.3);
                                   }
                                 },
                             .drawsMasks = true};

  static std::vector<QPainterPath> outline(const SpotStep& spot, const SpectrumMap& map) {
    std::vector<QPainterPath> paths;
    const std::vector<double> bins = map.job().binsOf(spot.centre, spot.unit);
    addDisc(map, bins, spot.radius, paths);
    if (map.isMirrored()) addDisc(map, mirrored(bins), spot.radius, paths);
    return paths;
  }

  static std::optional<Gesture> grip(const SpotStep& spot, const MaskPress& press, bool) {
    const auto moved = [spot](const std::vector<double>& cycles) {
      return SpotStep{cycles, "px", spot.radius, spot.style};
    };
    const auto resized = [spot](double radius) {
      return SpotStep{spot.centre, spot.unit, radius, spot.style};
    };
    const std::vector<double> bins = press.map.job().binsOf(spot.centre, spot.unit);
    auto hold = gripDisc(press, bins, spot.radius, moved, resized);
    return hold || !press.map.isMirrored() ? hold
                                           : gripDisc(press, mirrored(bins), spot.radius, moved, resized);
  }

  static std::optional<Gesture> draw(const MaskPress& press, const MaskStyle& style, QPointF peak) {
    return Gesture{
        .shape = [=, map = press.map, start = press.point, radius = clickedRadius(press)](QPointF point) {
          return SpotStep{map.cyclesPerPixelAt(peak), "px",
                          point == start ? radius : draggedRadius(map, map.binsAt(peak), point), style};
        }};
  }

  static std::string caption(const SpotStep& spot, const Job& job) {
    return fmt::format("{} spot {}", verbOf(spot.style), frequencyCaption(spot.centre, spot.unit, job));
  }

  static void adaptFields(SpotStep& spot, const Job& job, FormFields& fields) {
    spot.centre = cyclesPerPixel(spot.centre, spot.unit, job);
    spot.unit = "px";
    replaceField(fields, "centre", frequencyFields(spot.centre, job));
    replaceField(fields, "unit", {});
  }

  static std::vector<StepOffer> offers() {
    return {{"Spot", [](const Job& job) { return SpotStep{firstFrequency(job), "px"}; }}};
  }
};

}  // namespace fscope::ui
