#pragma once

#include "core/engine/engine.h"

namespace fscope {

/// Magnitudes along a straight line across the Spectrum layer as it is shown, at the nearest bins. The ends
/// are positions as in PictureRequest. The table has `distance` from the first, `frequency` and `magnitude`.
Report lineProfile(Engine& engine, const Job& job, const std::vector<Index>& from,
                   const std::vector<Index>& to, const Progress& progress = {});

}  // namespace fscope
