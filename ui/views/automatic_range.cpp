#include "ui/views/automatic_range.h"

#include "core/shading/contrast.h"

namespace fscope::ui {
namespace {

Interval chooseRange(const MadePicture& made, const Job& job, Role role, const Shading& shading) {
  const Picture& picture = made.picture;
  const PictureRequest& request = made.key.request;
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

Interval AutomaticRange::of(const MadePicture& made, const Job& job, const ViewState& view, Role role,
                            const Shading& shading) {
  const Basis basis{made.key.content, shading.part, shading.logarithmic,
                    made.key.request.projectAxis.has_value()};
  const QRectF cover = made.cover();
  const bool isWhole = cover.width() * cover.height() > 0.999;
  const bool isOwnPlane =
      made.key.request.rowAxis == view.rowAxis && made.key.request.columnAxis == view.columnAxis;
  if (basis == basis_ && (sawWholePlane_ || !isWhole || !isOwnPlane)) return range_;
  basis_ = basis;
  range_ = chooseRange(made, job, role, shading);
  // A blank slice says nothing about the others.
  sawWholePlane_ = isWhole && isOwnPlane &&
                   std::ranges::adjacent_find(made.picture.cells, std::not_equal_to(), &PictureCell::value) !=
                       made.picture.cells.end();
  return range_;
}

}  // namespace fscope::ui
