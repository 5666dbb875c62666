#pragma once

#include "core/data/calibration.h"

// Between the spacings that files store and ours.
namespace fscope::io {

/// A scale in another unit, or nothing where the two do not convert.
std::optional<double> spacingIn(const AxisScale& scale, std::string_view unit);

/// A spacing in m or 1/m, in the unit that a microscopist would choose for it. Any other stays as it is.
AxisScale inHandyUnit(const AxisScale& scale);

/// The double with the same shortest decimal form, so that a stored 0.1f is shown as 0.1.
double widenDecimal(float value);

}  // namespace fscope::io
