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
    const std::vector<double> centre = map.binsAt(map.centre());
    for (int at = 0; at < std::ssize(from); ++at) {
      if (at + box.from.size() < from.size()) {
        to[at] = map.job().binsPerCycle(map.job().transform().axes[at]) / 2;
        from[at] = -to[at];
      }
      if (!map.spans(at) && (centre[at] - from[at]) * (centre[at] - to[at]) > 0) return std::nullopt;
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

  /// In cycles per pixel along every transformed axis, or with `sign` -1 its mirror image. Where it has no
  /// end, it reaches from -1 to 1.
  static RectangleStep alongAllAxes(const RectangleStep& box, const Job& job, double sign) {
    RectangleStep whole{cyclesPerPixel(box.from, box.unit, job), cyclesPerPixel(box.to, box.unit, job), "px",
                        box.style};
    if (sign < 0) std::tie(whole.from, whole.to) = std::pair(mirrored(whole.from), mirrored(whole.to));
    std::fill_n(whole.from.begin(), whole.from.size() - box.from.size(), -1);
    std::fill_n(whole.to.begin(), whole.to.size() - box.to.size(), 1);
    return whole;
  }

  /// Gives such a box other corners in the plane.
  static RectangleStep between(const SpectrumMap& map, QPointF first, QPointF second, RectangleStep box) {
    const std::vector<double> from = map.cyclesPerPixelAt(first), to = map.cyclesPerPixelAt(second);
    for (int at = 0; at < std::ssize(from); ++at) {
      if (!map.spans(at)) continue;
      // At least so wide that its middle goes altogether.
      const double least =
          std::max(1.0, box.style.soft) / map.job().binsPerCycle(map.job().transform().axes[at]);
      const double missing = std::max(0.0, least - std::abs(to[at] - from[at]));
      const double growth = std::copysign(missing / 2, to[at] - from[at]);
      box.from[at] = from[at] - growth;
      box.to[at] = to[at] + growth;
    }
    return box;
  }

  static std::optional<Gesture> grip(const RectangleStep& box, const MaskPress& press, bool mayHoldInside) {
    for (const double sign : {1, -1}) {
      const auto diagonal =
          sign > 0 || press.map.isMirrored() ? diagonalOf(box, press.map, sign) : std::nullopt;
      if (!diagonal) continue;
      const RectangleStep held = alongAllAxes(box, press.map.job(), sign);
      const QRectF area = QRectF(diagonal->p1(), diagonal->p2()).normalized();
      for (const QPointF corner : {area.topLeft(), area.topRight(), area.bottomLeft(), area.bottomRight()}) {
        if (press.pixelsBetween(corner, press.point) > gripReach) continue;
        return Gesture{.shape = [map = press.map, fixed = 2 * area.center() - corner,
                                 held](QPointF point) { return between(map, fixed, point, held); },
                       .cursor = Qt::SizeFDiagCursor};
      }
      if (!mayHoldInside || !area.contains(press.point)) continue;
      return Gesture{.shape =
                         [map = press.map, area = area.translated(-press.point), held](QPointF point) {
                           return between(map, area.topLeft() + point, area.bottomRight() + point, held);
                         },
                     .cursor = Qt::SizeAllCursor};
    }
    return std::nullopt;
  }

  static std::optional<Gesture> draw(const MaskPress& press, const MaskStyle& style, QPointF) {
    const RectangleStep endless = alongAllAxes({.style = style}, press.map.job(), 1);
    return Gesture{.shape = [endless, map = press.map, start = press.point](QPointF point) {
      return between(map, start, point, endless);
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
