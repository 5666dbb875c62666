#pragma once

#include <QPolygonF>
#include <numbers>

#include "ui/masks/mask_controls.h"

namespace fscope::ui {

template <>
struct MaskControls<WedgeStep> {
  static constexpr Tool tool{
      .name = "wedge",
      .caption = "&Wedge",
      .key = "W",
      .tip = "Wedge: remove or keep a direction",
      .hint = "Click a direction in the spectrum; drag an edge to widen the wedge",
      .drawIcon =
          [](QPainter& painter) {
            painter.drawPolyline(QPolygonF{{8.5, -1.5}, {-8.5, 1.5}, {-4.5, 7.5}, {4.5, -7.5}, {8.5, -1.5}});
          },
      .drawsMasks = true};

  static std::vector<QPainterPath> outline(const WedgeStep& wedge, const SpectrumMap& map) {
    if (!map.showsAngles()) return {};
    const auto edge = [&](double side) {
      const QPointF ray = map.rayOf(wedge.angle + side * wedge.width);
      return segment(map.isMirrored() ? map.centre() - ray : map.centre(), map.centre() + ray);
    };
    return {edge(-0.5), edge(0.5)};
  }

  static std::optional<Gesture> grip(const WedgeStep& wedge, const MaskPress& press, bool mayHoldInside) {
    if (!press.map.showsAngles()) return std::nullopt;
    const double turn = press.map.isMirrored() ? 180 : 360;
    const auto offsetAt = [wedge, turn, map = press.map](QPointF point) {
      return std::remainder(map.angleAt(point) - wedge.angle, turn);
    };
    const double offset = offsetAt(press.point);
    const double pixelsPerDegree =
        press.pixelsBetween(press.point, press.map.centre()) * std::numbers::pi / 180;
    const double outside = (std::abs(offset) - wedge.width / 2) * pixelsPerDegree;
    if (outside > gripReach) return std::nullopt;
    const auto widened = [=](QPointF point) {
      return WedgeStep{wedge.angle, std::clamp(2 * std::abs(offsetAt(point)), 0.2, 180.0), wedge.style};
    };
    const auto turned = [=](QPointF point) {
      return WedgeStep{std::fmod(wedge.angle + offsetAt(point) - offset + 2 * turn, turn), wedge.width,
                       wedge.style};
    };
    if (outside > -std::min(gripReach, wedge.width * pixelsPerDegree / 4))
      return Gesture{.shape = widened, .cursor = Qt::SizeFDiagCursor};
    if (!mayHoldInside) return std::nullopt;
    return Gesture{.shape = turned, .cursor = Qt::SizeAllCursor};
  }

  static std::optional<Gesture> draw(const MaskPress& press, const MaskStyle& style, QPointF) {
    if (!press.map.showsAngles()) return std::nullopt;
    return Gesture{.shape = [style, map = press.map](QPointF point) {
      return WedgeStep{map.angleAt(point), 10, style};
    }};
  }

  static std::string caption(const WedgeStep& wedge, const Job&) {
    return fmt::format("{} wedge {:.1f}°", verbOf(wedge.style), wedge.angle);
  }

  static void adaptFields(WedgeStep&, const Job&, FormFields&) {}

  static std::vector<StepOffer> offers() {
    return {{"Wedge", [](const Job&) { return WedgeStep{}; }}};
  }
};

}  // namespace fscope::ui
