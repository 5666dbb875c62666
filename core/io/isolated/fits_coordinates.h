#pragma once

#include "core/io/base/codec.h"
#include "core/io/isolated/fits_cards.h"

namespace fscope::io {

/// With an axis's number, our keyword for a mark that the unit does not tell.
inline constexpr std::string_view fitsKindKeyword = "AXKIND";

/// Gives `decoded`, which has its shape, the calibration and the placement that the world coordinates mean.
void readFitsCoordinates(const FitsCards& cards, Decoded& decoded);

}  // namespace fscope::io
