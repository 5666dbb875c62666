#include "core/methods/base/correlation/pair.h"

#include <algorithm>

#include "core/methods/base/measuring.h"

namespace fscope {
namespace {

bool isSameScale(const AxisScale& a, const AxisScale& b) {
  if (!a.spacing || !b.spacing) return a.spacing == b.spacing;
  const auto factor = unitFactor(b.unit, a.unit);
  // Headers round a spacing to a few digits.
  return factor && std::abs(*b.spacing * *factor - *a.spacing) <= 1e-4 * *a.spacing;
}

Recipe pairRecipe(const Job& job, const Array& other, Trend trend, WindowKind window) {
  const Array& data = job.data();
  const Transform& transform = job.transform();
  if (transform.stored || other.spectrum)
    fail("a saved spectrum cannot be compared; use the images themselves");
  if (data.shape() != other.shape())
    fail("the shapes differ, {} and {}; cut both to one size first", formatShape(data.shape()),
         formatShape(other.shape()));
  if (isComplex(data.type()) != isComplex(other.type())) fail("one array is real and the other complex");
  for (const int axis : transform.axes) {
    if (isSameScale(data.calibration[axis], other.calibration[axis])) continue;
    fail("the spacings differ, {} and {}; if they are in fact the same, give it (--spacing)",
         formatSpacing(data.calibration), formatSpacing(other.calibration));
  }
  const bool needsDouble =
      !job.recipe().findOr<TransformStep>().precision && outgrows(other, Precision::Single);
  return Recipe()
      .add(TransformStep{.axes = transform.axes,
                         .precision = needsDouble ? Precision::Double : transform.precision})
      .add(RegionStep{transform.region})
      .add(DetrendStep{trend})
      .add(WindowStep{window});
}

Job otherJob(const Job& job, const Array& other, const Region& region) {
  return {other, region.empty() ? job.recipe() : Recipe(job.recipe()).add(RegionStep{region})};
}

}  // namespace

SpectrumPair::SpectrumPair(Demand& demand, const Job& original, const Array& other, Trend trend,
                           WindowKind window, const Region& otherRegion)
    : job(original.with(pairRecipe(original, other, trend, window))),
      first(demand, job.data(), job.transform()),
      second(demand, other, otherJob(job, other, otherRegion).transform()) {
  requireVariation(job);
  requireVariation(otherJob(job, other, otherRegion), "the second array is");
}

}  // namespace fscope
