#include "core/analysis/pair.h"

#include <algorithm>

#include "core/analysis/rings.h"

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
  return Recipe()
      .add(TransformStep{.axes = transform.axes, .precision = transform.precision})
      .add(RegionStep{transform.region})
      .add(DetrendStep{trend})
      .add(WindowStep{window});
}

}  // namespace

JobPair::JobPair(const Job& job, const Array& other, Trend trend, WindowKind window)
    : first(job.data(), pairRecipe(job, other, trend, window)), second(other, first.recipe()) {
  requireVariation(first);
  requireVariation(second, "the second array is");
}

Demand JobPair::demand(Index exchangeBytes) const {
  Demand demand{.transform = first.transform(), .exchangeBytes = exchangeBytes};
  if (second.data().data() != first.data().data()) demand.partner = second.transform();
  return demand;
}

}  // namespace fscope
