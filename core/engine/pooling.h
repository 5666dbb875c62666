#pragma once

#include "core/engine/picture.h"
#include "core/engine/workbench.h"
#include "core/kernels/base/cells.h"
#include "core/recipe/job.h"

namespace fscope {

/// Pools a picture into the exchange buffer, as many rows at a time as that holds, and calls `take` for
/// each such band. Its cells are complex values of the job's precision.
void poolPicture(Workbench& bench, const Job& job, const PictureRequest& request,
                 const std::function<void(const Cells& band)>& take);

/// The same, brought to the host.
Picture drawPicture(Workbench& bench, const Job& job, const PictureRequest& request);

}  // namespace fscope
