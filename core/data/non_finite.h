#pragma once

#include "core/data/array.h"

namespace fscope {

/// Replaces NaN and infinity in place, so call it before the array is shared, and returns their count.
/// NanPolicy::Error throws instead, with the count, a place and the option to use.
Index fillNonFinite(Array& array, NanPolicy policy);

/// The same for a supplied array, as its samples are read: the error comes then, and `tell` hears of each
/// fill.
Array withNonFiniteFilled(const Array& array, NanPolicy policy, const std::function<void()>& tell);

}  // namespace fscope
