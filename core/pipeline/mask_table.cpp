#include "core/pipeline/mask_table.h"

#include <algorithm>

#include "core/kernels/base/masks.h"
#include "core/pipeline/factors.h"
#include "core/pipeline/geometry.h"
#include "core/pipeline/overlap.h"
#include "core/recipe/edges.h"

namespace fscope {

namespace {

template <class Real, class Shape>
void append(std::vector<Mask<Real>>& masks, const Shape& shape) {
  masks.emplace_back(shape);
}

template <class Real, class Shape>
void append(std::vector<Mask<Real>>& masks, const std::vector<Shape>& shapes) {
  for (const Shape& shape : shapes) masks.emplace_back(shape);
}

}  // namespace

void checkMasks(const Job& job) {
  static_cast<void>(MaskTable(job));
  checkFactors(job);
  if (job.recipe().findOr<TransformStep>().overlap) checkOverlap(job.transform().forFiltering());
  if (job.recipe().find<DenoiseStep>() != nullptr && job.transform().basis != Basis::Fourier)
    fail("the denoiser needs the Fourier basis; for cosine blocks use a threshold");
}

std::vector<std::string> maskNotices(const Job& job) {
  std::vector<std::string> notices = checkFactors(job);
  if (const auto notice = wrapNotice(job)) notices.push_back(*notice);
  return notices;
}

template <class Real>
MaskSpace<Real> maskSpaceOf(const Transform& shown, const Transform& acting) {
  const Geometry geometry = Geometry::ofWork(acting);
  const bool isFourier = acting.basis == Basis::Fourier;
  MaskSpace<Real> space{geometry.grid,
                        isFourier,
                        isFourier && acting.real,
                        geometry.block,
                        geometry.arrange(shown.paddedShape, 1),
                        shown.basis == Basis::Fourier};
  for (int axis = geometry.grid.firstAxis; axis < maxAxes; ++axis)
    space.binWidth[axis] = static_cast<Real>((shown.basis == acting.basis ? 1.0 : 0.5) *
                                             space.shownExtents[axis] / geometry.grid.extents[axis]);
  return space;
}

template MaskSpace<float> maskSpaceOf(const Transform&, const Transform&);
template MaskSpace<double> maskSpaceOf(const Transform&, const Transform&);

MaskTable::MaskTable(const Job& job) {
  // With tiles, the job's own bins are not those of the filter.
  const FrequencyGrid grid(job.transform().forFiltering(), job.data().calibration);
  visitPrecision(job.transform().precision, [&]<class Real>(Real) {
    std::vector<Mask<Real>> masks;
    for (const Operation& operation : job.recipe().masks()) {
      std::visit(
          [&]<class Kind>(const Kind& step) {
            if constexpr (hasShape(Kind::stage)) append<Real>(masks, step.template shape<Real>(grid));
          },
          operation);
    }
    std::ranges::stable_sort(masks, {}, &Mask<Real>::turn);
    count = static_cast<int>(masks.size());
    anyAdds = std::ranges::count(masks, MaskTurn::Adds, &Mask<Real>::turn) > 0;
    keepsOrigin = std::ranges::any_of(masks, &Mask<Real>::keepsOrigin);
    const auto space = maskSpaceOf<Real>(grid.transform(), grid.transform());
    Real gain = anyAdds && !keepsOrigin ? 0 : 1;
    for (const Mask<Real>& mask : masks)
      mask.visit([&](const auto& shape) {
        shape.visitRow(space, {}, [&](const auto& change) { change(0, gain); });
      });
    originGain = gain;
    std::ranges::copy(std::as_bytes(std::span(masks)), std::back_inserter(bytes));
  });
}

Index MaskTable::bytesFor(Index masks) { return roundUp(masks, 32) * Index{sizeof(Mask<double>)}; }

}  // namespace fscope
