#pragma once

#include <memory>

#include "core/backend/fft_layout.h"
#include "core/kernels/base/complex.h"

namespace fscope {

/// One FFTW_ESTIMATE plan for a single contiguous line, out of place. It may destroy its input.
/// Both arrays must be aligned to 64 bytes. Safe to run on several threads at once.
template <class Real>
class FftwLine {
 public:
  FftwLine(Index length, FftKind kind, Direction direction);

  void operator()(void* in, void* out) const;

 private:
  FftKind kind_;
  std::shared_ptr<void> plan_;
};

}  // namespace fscope
