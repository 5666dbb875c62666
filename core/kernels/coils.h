#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/samples.h"

namespace fscope {

/// The root sum of squares along one axis of a dense complex signal.
template <class Real>
struct CombineCoils {
  const Complex<Real>* signal;
  Strides strides;
  Index coilStride;
  int coils;
  double scale;
  Block<Real> target;

  Domain domain() const { return {target.grid.extents, coils}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Complex<Real>* in = signal + offsetOf(row, strides);
    Real* out = target.row(row);
    xs.each([&](int x) {
      double sum = 0;
      FSCOPE_UNROLL
      for (int coil = 0; coil < coils; ++coil)
        sum += power(valueAs<Complex<double>>(in[x * strides[lastAxis] + coil * coilStride]) * scale);
      out[x] = static_cast<Real>(std::sqrt(sum));
    });
  }
};

FSCOPE_KERNEL_OVER_REALS(CombineCoils);

}  // namespace fscope
