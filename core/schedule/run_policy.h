#pragma once

#include "core/data/index.h"

namespace fscope {

/// What steers one call besides its demand.
struct RunPolicy {
  bool provisional = false;  ///< As Job::provisional.
  /// The work only reads a source, so it runs on the GPU if that holds the samples, and else where they are.
  bool staysWithSource = false;
  bool needsChosenDevice = false;  ///< The CPU may not take it for being small, as for a timing.
  bool inOnePiece = false;         ///< Slabs are of no interest.
  /// A prediction should not wait for a GPU that the job itself would not wait for.
  bool isForecast = false;
  Index describedGpuBytes = 0;  ///< Predict for a card of this size instead of the chosen device.
};

}  // namespace fscope
