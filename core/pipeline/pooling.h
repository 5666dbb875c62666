#pragma once

#include "core/kernels/base/cells.h"
#include "core/pipeline/layers.h"
#include "core/pipeline/picture.h"

namespace fscope {

/// Pools a picture of a view into the exchange buffer, as many rows at a time as that holds, and calls `take`
/// for each such band. Its cells are complex values of the job's precision. Returns their Picture::scale.
double poolPicture(Workbench& bench, const Demand::Piece<std::byte>& exchange, const LayerView& view,
                   const PictureRequest& request, const std::function<void(const Cells& band)>& take);

/// The same, brought to the host.
Picture drawPicture(Workbench& bench, const Demand::Piece<std::byte>& exchange, const LayerView& view,
                    const PictureRequest& request);

}  // namespace fscope
