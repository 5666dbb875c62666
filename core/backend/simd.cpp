#include "core/backend/simd.h"

#include "core/data/error.h"

namespace fscope {

void refuseProcessor() {
  fail(
      "this build is for processors with AVX2, and this one has none; build it here, or with "
      "scripts/package");
}

}  // namespace fscope
