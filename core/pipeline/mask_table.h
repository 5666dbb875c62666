#pragma once

#include "core/recipe/job.h"

namespace fscope {

/// Throws unless every enabled mask can be placed in the job's spectrum.
void checkMasks(const Job& job);

/// The job's masks that have a shape, as the bytes of a list of Mask in its precision.
struct MaskTable {
  explicit MaskTable(const Job& job);

  /// Grows in steps, so that most new masks allocate nothing.
  static Index bytesFor(Index masks);

  std::vector<std::byte> bytes;
  int count = 0;
  bool anyAdds = false;
  bool keepsOrigin = false;
};

}  // namespace fscope
