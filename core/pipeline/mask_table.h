#pragma once

#include "core/recipe/job.h"

namespace fscope {

template <class Real>
struct MaskSpace;

/// Throws unless every enabled mask can be placed in the job's spectrum.
void checkMasks(const Job& job);

/// What the user should hear before trusting the job's filter.
std::vector<std::string> maskNotices(const Job& job);

/// For masks that are drawn in one transform and act in another.
template <class Real>
MaskSpace<Real> maskSpaceOf(const Transform& shown, const Transform& acting);

/// The job's masks that have a shape, as the bytes of a list of Mask in its precision.
struct MaskTable {
  explicit MaskTable(const Job& job);

  /// Grows in steps, so that most new masks allocate nothing.
  static Index bytesFor(Index masks);

  std::vector<std::byte> bytes;
  int count = 0;
  bool anyAdds = false;
  bool keepsOrigin = false;
  double originGain = 1;
};

}  // namespace fscope
