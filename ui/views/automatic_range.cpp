#include "ui/views/automatic_range.h"

#include "core/shading/contrast.h"

namespace fscope::ui {

Interval suitingRange(const Picture& picture, const Job& job, const Shading& shading) {
  const PictureRequest& request = picture.request;
  const bool isSpectrum =
      request.layer == Layer::Spectrum && (shading.part != Part::Complex || shading.logarithmic);
  if (request.rowAxis < 0 && shading.part != Part::Phase) {
    if (auto span = valueSpan(picture, shading.part, shading.logarithmic)) {
      if (shading.logarithmic) span->low = std::max(span->low, span->high * 1e-12);
      return *span;
    }
  }
  if (!isSpectrum) return imageRange(picture, shading.part, shading.logarithmic);
  const auto zeroAlong = [&](int axis) {
    return axis >= 0 && !request.camera && job.transform().transforms(axis) ? std::optional(job.origin(axis))
                                                                            : std::nullopt;
  };
  return spectrumRange(picture, shading.part, shading.logarithmic,
                       {zeroAlong(request.rowAxis), zeroAlong(request.columnAxis)});
}

Interval AutomaticRange::of(const MadePicture& made, const Job& job, const Shading& shading) {
  const PictureRequest& request = made.key.request;
  Basis basis{made.key.content,
              shading.part,
              shading.logarithmic,
              request.projectAxis,
              request.casting,
              {},
              {request.rowAxis, request.columnAxis}};
  for (const int axis : request.layer == Layer::Spectrum ? job.transform().axes : std::vector<int>())
    basis.frequency.push_back(request.position[axis]);
  const bool isNew = std::exchange(basis_, basis) != basis;
  if (std::exchange(considered_, request) == request && !isNew) return range_;

  if (isNew) wholeWidth_ = 0;
  const bool isBlank = std::ranges::adjacent_find(made.picture.cells, std::not_equal_to(),
                                                  &PictureCell::value) == made.picture.cells.end();
  // A blank slice says nothing about the others.
  if (isBlank && !isNew) return range_;
  const bool isWhole = made.cover().width() * made.cover().height() > 0.999 && !isBlank;
  // A turned volume is pooled anew whenever the hand starts or stops, which should not flicker.
  const int width = request.camera ? 1 : made.picture.width;
  const bool isPooledAnew = isWhole && std::exchange(wholeWidth_, width) != width;
  const Scale held(range_, shading.logarithmic);
  constexpr double leeway = 0.08;
  // A sample says quickly that nothing has changed, as is so for most frames of a drag.
  const Interval sampled = imageRange(made.picture, shading.part, shading.logarithmic);
  const auto stays = [&](double now, double before) {
    return std::abs(held.placeOf(now) - held.placeOf(before)) < leeway / 2;
  };
  if (!isNew && !isPooledAnew && request.rowAxis >= 0 && stays(sampled.low, sampled_.low) &&
      stays(sampled.high, sampled_.high))
    return range_;
  sampled_ = sampled;

  const Interval suiting = suitingRange(made.picture, job, shading);
  const bool isFlat = isWhole && held.shareOf(suiting.high) - held.shareOf(suiting.low) < 0.15;
  if (isNew || isPooledAnew || isFlat) return range_ = suiting;
  if (suiting.low < held.valueAt(-leeway)) range_.low = suiting.low;
  if (suiting.high > held.valueAt(1 + leeway)) range_.high = suiting.high;
  return range_;
}

}  // namespace fscope::ui
