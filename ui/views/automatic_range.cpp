#include "ui/views/automatic_range.h"

#include "core/view/contrast.h"

namespace fscope::ui {
namespace {

Interval chooseRange(const Delivery& delivery, const Job& job, Role role, const Shading& shading) {
  const Picture& picture = delivery.picture;
  const PictureRequest& request = delivery.order.request;
  if (request.rowAxis < 0 && shading.part != Part::Phase) {
    if (auto span = valueSpan(picture, shading.part, shading.logarithmic)) {
      if (shading.logarithmic) span->low = std::max(span->low, span->high * 1e-12);
      return *span;
    }
  }
  if (!isSpectral(role) || (shading.part == Part::Complex && !shading.logarithmic))
    return imageRange(picture, shading.part, shading.logarithmic);
  const auto zeroAlong = [&](int axis) {
    return axis >= 0 && job.transform().transforms(axis) ? std::optional(job.origin(axis)) : std::nullopt;
  };
  return spectrumRange(picture, shading.part, shading.logarithmic,
                       {zeroAlong(request.rowAxis), zeroAlong(request.columnAxis)});
}

}  // namespace

Interval AutomaticRange::of(const Delivery& delivery, const Job& job, const ViewState& view, Role role,
                            const Shading& shading) {
  const Basis basis{delivery.order.content, shading.part, shading.logarithmic,
                    delivery.order.request.projectAxis.has_value()};
  const QRectF cover = delivery.cover();
  const bool isWhole = cover.width() * cover.height() > 0.999;
  const bool isOwnPlane =
      delivery.order.request.rowAxis == view.rowAxis && delivery.order.request.columnAxis == view.columnAxis;
  if (basis == basis_ && (sawWholePlane_ || !isWhole || !isOwnPlane)) return range_;
  basis_ = basis;
  range_ = chooseRange(delivery, job, role, shading);
  // A blank slice says nothing about the others.
  sawWholePlane_ = isWhole && isOwnPlane &&
                   std::ranges::adjacent_find(delivery.picture.cells, std::not_equal_to(),
                                              &PictureCell::value) != delivery.picture.cells.end();
  return range_;
}

}  // namespace fscope::ui
