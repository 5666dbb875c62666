#include "core/io/base/scales.h"

#include <fmt/core.h>

#include "core/data/text.h"

namespace fscope::io {

std::optional<double> spacingIn(const AxisScale& scale, std::string_view unit) {
  const auto factor = unitFactor(scale.unit, unit);
  if (!scale.spacing || !factor) return std::nullopt;
  return *scale.spacing * *factor;
}

AxisScale inHandyUnit(const AxisScale& scale) {
  if (!scale.spacing || (scale.unit != "m" && scale.unit != "1/m")) return scale;
  const char* unit = scale.unit == "1/m"     ? "1/nm"
                     : *scale.spacing < 1e-6 ? "nm"
                     : *scale.spacing < 1e-3 ? "um"
                                             : "mm";
  return {spacingIn(scale, unit), unit, scale.kind};
}

double widenDecimal(float value) { return parseNumber(fmt::format("{}", value)).value_or(value); }

}  // namespace fscope::io
