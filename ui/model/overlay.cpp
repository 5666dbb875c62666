#include "ui/model/overlay.h"

#include <QTransform>

#include "ui/model/quantities.h"
#include "ui/model/wording.h"

namespace fscope::ui {

Overlay::Overlay(Report::Map map, const std::optional<Interval>& range)
    : map(std::move(map)),
      shading(shadingOf(this->map)),
      image(static_cast<int>(this->map.values.shape()[1]), static_cast<int>(this->map.values.shape()[0]),
            QImage::Format_ARGB32_Premultiplied) {
  if (image.isNull()) throw std::bad_alloc();
  shading.range = range.value_or(shading.range);
  shadeMap(this->map, shading, reinterpret_cast<std::uint32_t*>(image.bits()));
}

QString Overlay::title() const {
  return map.unit.empty() ? text(map.title) : say("{} ({})", map.title, unitName(map.unit));
}

QString Overlay::readoutAt(QPointF point) const {
  const QPoint cell(
      static_cast<int>(std::floor((point.x() - box().left()) / box().width() * image.width())),
      static_cast<int>(std::floor((point.y() - box().top()) / box().height() * image.height())));
  if (!image.rect().contains(cell)) return {};
  const Index index = Index{cell.y()} * image.width() + cell.x();
  const bool isUnsure = !map.trust.empty() && map.trust.at(index).real() < 0.5;
  return say("{} {} {}{}", map.title, number(map.values.at(index).real()), unitName(map.unit),
             isUnsure ? " (unsure)" : "");
}

QString Overlay::statisticsIn(const QRectF& part) const {
  const QTransform toCells =
      QTransform::fromScale(image.width() / box().width(), image.height() / box().height())
          .translate(-box().left(), -box().top());
  const QRect cells = toCells.mapRect(part).toRect() & image.rect();
  const std::span<const float> values = map.values.values<float>();
  const std::span<const float> trust =
      map.trust.empty() ? std::span<const float>() : map.trust.values<float>();
  double count = 0, mean = 0, squares = 0;
  for (int y = cells.top(); y <= cells.bottom(); ++y) {
    for (Index at = Index{y} * image.width() + cells.left(), end = at + cells.width(); at < end; ++at) {
      if (!std::isfinite(values[at]) || (!trust.empty() && trust[at] < 0.5)) continue;
      const double away = values[at] - mean;
      mean += away / ++count;
      squares += away * (values[at] - mean);
    }
  }
  // Angles have no mean across their jump.
  if (count == 0 || map.kind == Report::Map::Kind::Cyclic) return {};
  return say("{} {}", withScatter(mean, 3, std::sqrt(squares / count), 2), unitName(map.unit)).trimmed();
}

}  // namespace fscope::ui
