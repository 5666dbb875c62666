#pragma once

#include "core/backend/fft_layout.h"
#include "core/data/progress.h"
#include "core/kernels/base/complex.h"

namespace fscope {

/// The transforms along one axis of an array [outer, length, inner], in place.
template <class Real>
class CpuPass {
 public:
  /// As in FftCall.
  struct Call {
    Complex<Real>* data;
    const void* source;
    void* work;
    Direction direction;
    const Progress& progress;
  };

  virtual ~CpuPass() = default;
  virtual Index workBytes() const = 0;
  virtual void execute(const Call& call) = 0;
};

}  // namespace fscope
