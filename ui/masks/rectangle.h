#pragma once

#include <fmt/ranges.h>

#include "ui/masks/discs.h"
#include "ui/masks/mask_units.h"

namespace fscope::ui {

template <>
struct MaskControls<RectangleStep> {
  static constexpr Tool tool{.name = "rectangle",
                             .caption = "Rec&tangle",
                             .key = "E",
                             .tip = "Rectangle: remove or keep a box of frequencies",
                             .hint = "Drag a box in the spectrum; drag a corner or the inside to change it",
                             .drawIcon =
                                 [](QPainter& painter) {
                                   painter.drawRect(QRectF(1, -7, 7.5, 5));
                                   painter.drawRect(QRectF(-8.5, 2, 7.5, 5));
                                 },
                             .drawsMasks = true};

  /// Its corners as the plane shows them. Nothing if the plane misses it.
  static std::optional<QLineF> diagonalOf(const RectangleStep& box, const SpectrumMap& map, double sign) {
    std::vector<double> from = map.job().binsOf(box.from, box.unit), to = map.job().binsOf(box.to, box.unit);
    if (sign < 0) std::tie(from, to) = std::pair(mirrored(from), mirrored(to));
    const std::vector<double> centre = map.binsAt(map.centre()),
                              aside = map.binsAt(map.centre() + QPointF(1, 1));
    for (std::size_t at = 0; at < from.size(); ++at) {
      if (at + box.from.size() < from.size()) {
        to[at] = map.job().binsPerCycle(map.job().transform().axes[at]) / 2;
        from[at] = -to[at];
      }
      if (centre[at] == aside[at] && (centre[at] - from[at]) * (centre[at] - to[at]) > 0) return std::nullopt;
    }
    QLineF diagonal(map.pointOf(from), map.pointOf(to));
    const QSizeF reach = map.discOf(centre, 1).value_or(QSizeF());
    const QPointF endless(map.hasColumns() ? 0 : reach.width(), map.hasRows() ? 0 : reach.height());
    return QLineF(diagonal.p1() - endless, diagonal.p2() + endless);
  }

  static std::vector<QPainterPath> outline(const RectangleStep& box, const SpectrumMap& map) {
    std::vector<QPainterPath> paths;
    for (const double sign : {1, -1}) {
      const auto diagonal =
          map.isSlice() && (sign > 0 || map.isMirrored()) ? diagonalOf(box, map, sign) : std::nullopt;
      if (diagonal) paths.emplace_back().addRect(QRectF(diagonal->p1(), diagonal->p2()).normalized());
    }
    return paths;
  }

  /// Along the axes that the plane cuts it has no end.
  static RectangleStep between(const SpectrumMap& map, QPointF first, QPointF second,
                               const MaskStyle& style) {
    const std::vector<double> centre = map.binsAt(map.centre()),
                              aside = map.binsAt(map.centre() + QPointF(1, 1));
    RectangleStep box{map.cyclesPerPixelAt(first), map.cyclesPerPixelAt(second), "px", style};
    const std::vector<double> perCycle = map.job().binsOf(std::vector<double>(centre.size(), 1), "px");
    for (std::size_t at = 0; at < centre.size(); ++at) {
      if (centre[at] == aside[at]) std::tie(box.from[at], box.to[at]) = std::pair(-1, 1);
      // At least so wide that its middle goes altogether.
      const double missing =
          std::max(0.0, std::max(1.0, style.soft) / perCycle[at] - std::abs(box.to[at] - box.from[at]));
      const double growth = std::copysign(missing / 2, box.to[at] - box.from[at]);
      box.from[at] -= growth;
      box.to[at] += growth;
    }
    return box;
  }

  static std::optional<Gesture> grip(const RectangleStep& box, const MaskPress& press, bool mayHoldInside) {
    for (const double sign : {1, -1}) {
      const auto diagonal =
          sign > 0 || press.map.isMirrored() ? diagonalOf(box, press.map, sign) : std::nullopt;
      if (!diagonal) continue;
      const QRectF area = QRectF(diagonal->p1(), diagonal->p2()).normalized();
      for (const QPointF corner : {area.topLeft(), area.topRight(), area.bottomLeft(), area.bottomRight()}) {
        if (press.pixelsBetween(corner, press.point) > gripReach) continue;
        return Gesture{.shape = [map = press.map, fixed = 2 * area.center() - corner,
                                 box](QPointF point) { return between(map, fixed, point, box.style); },
                       .cursor = Qt::SizeFDiagCursor};
      }
      if (!mayHoldInside || !area.contains(press.point)) continue;
      return Gesture{.shape =
                         [map = press.map, area = area.translated(-press.point), box](QPointF point) {
                           return between(map, area.topLeft() + point, area.bottomRight() + point, box.style);
                         },
                     .cursor = Qt::SizeAllCursor};
    }
    return std::nullopt;
  }

  static std::optional<Gesture> draw(const MaskPress& press, const MaskStyle& style, QPointF) {
    return Gesture{.shape = [style, map = press.map, start = press.point](QPointF point) {
      return between(map, start, point, style);
    }};
  }

  static std::string caption(const RectangleStep& box, const Job& job) {
    std::vector<double> middle = box.from;
    std::ranges::transform(middle, box.to, middle.begin(),
                           [](double from, double to) { return (from + to) / 2; });
    return fmt::format("{} rectangle {}", verbOf(box.style), frequencyCaption(middle, box.unit, job));
  }

  static void adaptFields(RectangleStep& box, const Job& job, FormFields& fields) {
    for (const auto& [key, corner] : {std::pair("from", &box.from), std::pair("to", &box.to)}) {
      std::vector<double> bins = job.binsOf(*corner, box.unit);
      bins.erase(bins.begin(), bins.end() - std::ssize(*corner));
      *corner = bins;
      for (double& bin : bins) bin = std::round(bin * 100) / 100;
      FormField& field = *std::ranges::find(fields, key, &FormField::key);
      field.value = say("{}", fmt::join(bins, ", "));
      field.tip += ", in signed bins";
    }
    box.unit = "bin";
    replaceField(fields, "unit", {});
  }

  static std::vector<StepOffer> offers() {
    return {{"Rectangle", [](const Job& job) {
               const std::size_t count = std::min<std::size_t>(2, job.transform().axes.size());
               return RectangleStep{std::vector(count, 0.125), std::vector(count, 0.25), "px"};
             }}};
  }
};

}  // namespace fscope::ui
