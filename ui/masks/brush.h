#pragma once

#include <QPainterPathStroker>

#include "ui/masks/discs.h"
#include "ui/masks/mask_units.h"

namespace fscope::ui {

template <>
struct MaskControls<BrushStep> {
  static constexpr Tool tool{
      .name = "brush",
      .caption = "&Brush",
      .key = "K",
      .tip = "Brush: paint what to remove or keep",
      .hint = "Paint over the spectrum; zoom in for a finer brush, or set its radius under Steps",
      .drawIcon =
          [](QPainter& painter) {
            painter.drawPolygon(QPolygonF{{8, -8}, {0.5, 2.5}, {-2.5, -0.5}});
            drawDot(painter, {-4, 4}, 3);
            painter.drawLine(-8, 7, -4, 6);
          },
      .drawsMasks = true};

  /// The area of the stroke in the plane, or with `sign` -1 of its mirror image.
  static QPainterPath areaOf(const BrushStep& brush, const SpectrumMap& map, double sign) {
    QPainterPath line;
    std::optional<QSizeF> size;
    for (const std::vector<double>& point : brush.points) {
      std::vector<double> bins = map.job().binsOf(point, brush.unit);
      if (sign < 0) bins = mirrored(bins);
      const auto disc = map.discOf(bins, brush.radius);
      if (!disc) continue;
      if (!std::exchange(size, disc)) line.moveTo(map.pointOf(bins) - QPointF(1e-3, 0));
      line.lineTo(map.pointOf(bins));
    }
    if (!size) return {};
    // Enlarged, since curves become lines of about a unit's length.
    const QTransform enlarged =
        QTransform::fromScale(16 / std::max(size->width(), 0.1), 16 / std::max(size->height(), 0.1));
    QPainterPathStroker stroker(QPen(Qt::black, 32, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    return enlarged.inverted().map(stroker.createStroke(enlarged.map(line)).simplified());
  }

  static std::vector<QPainterPath> outline(const BrushStep& brush, const SpectrumMap& map) {
    std::vector<QPainterPath> paths{areaOf(brush, map, 1)};
    if (map.isMirrored()) paths.push_back(areaOf(brush, map, -1));
    return paths;
  }

  static std::optional<Gesture> grip(const BrushStep&, const MaskPress&, bool) { return std::nullopt; }

  static std::optional<Gesture> draw(const MaskPress& press, const MaskStyle& style, QPointF) {
    const auto stroke =
        std::make_shared<BrushStep>(BrushStep{.unit = "px", .radius = clickedRadius(press), .style = style});
    const auto last = std::make_shared<QPointF>();
    return Gesture{.shape = [stroke, last, map = press.map](QPointF point) {
      const bool hasMoved = stroke->points.empty() || map.binsBetween(*last, point) >= stroke->radius / 2;
      if (hasMoved && stroke->points.size() < BrushStep::mostPoints)
        stroke->points.push_back(map.cyclesPerPixelAt(*last = point));
      return *stroke;
    }};
  }

  static std::string caption(const BrushStep& brush, const Job& job) {
    return fmt::format("{} stroke from {}", verbOf(brush.style),
                       frequencyCaption(brush.points.front(), brush.unit, job));
  }

  static void adaptFields(BrushStep&, const Job&, FormFields& fields) {
    for (const char* key : {"points", "unit"}) replaceField(fields, key, {});
  }

  static std::vector<StepOffer> offers() {
    return {{"Brush stroke", [](const Job& job) {
               return BrushStep{{firstFrequency(job), withPeriod(firstFrequency(job), job, 4, "px")}, "px"};
             }}};
  }
};

}  // namespace fscope::ui
