#pragma once

// A report's map in colours, to lay over its image.

#include "core/report/report.h"
#include "core/shading/shading.h"

namespace fscope {

/// Colours that suit its kind, over a range that holds all but the outliers among its trusted values.
Shading shadingOf(const Report::Map& map);

/// Writes one 0xAARRGGBB pixel for each value, premultiplied, as opaque as the value is trusted.
void shadeMap(const Report::Map& map, const Shading& shading, std::uint32_t* pixels);

}  // namespace fscope
