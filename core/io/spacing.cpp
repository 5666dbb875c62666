#include <algorithm>

#include "core/io/io.h"

namespace fscope {
namespace {

/// The frequency step times the signal's spacing is one over this.
double binsPerCycle(const SpectrumRecord& record, int axis) {
  const Index length = record.transformShape[axis];
  if (record.basis == Basis::Fourier) return static_cast<double>(length);
  return 2.0 * static_cast<double>(record.block > 0 ? std::min(record.block, length) : length);
}

}  // namespace

void correctSpacing(Array& array, const Calibration& scales) {
  const Calibration before = array.calibration;
  overrideSpacing(array.calibration, scales);
  if (!array.spectrum) return;
  SpectrumRecord& record = *array.spectrum;
  for (int axis = 0; axis < array.rank(); ++axis) {
    AxisScale& stored = array.calibration[axis];
    AxisScale& original = record.originalCalibration[axis];
    if (stored == before[axis]) continue;
    if (!std::ranges::binary_search(record.axes, axis)) {
      original = stored;
      continue;
    }
    AxisScale signal{stored.spacing, stored.unit};
    const double other = 1 / (binsPerCycle(record, axis) * stored.spacing.value_or(1));
    if (stored.spacing && stored.unit.starts_with("1/") == before[axis].unit.starts_with("1/")) {
      signal = makeScale(other, reciprocalUnit(stored.unit));
    } else {
      stored = {other, stored.spacing ? reciprocalUnit(stored.unit) : "1/px", before[axis].kind};
    }
    Calibration marked{original};
    overrideSpacing(marked, {signal});
    original = marked[0];
  }
}

}  // namespace fscope
