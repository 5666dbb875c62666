#pragma once

#include <variant>

#include "core/kernels/average.h"
#include "core/kernels/correlation.h"
#include "core/kernels/cosine.h"
#include "core/kernels/extract.h"
#include "core/kernels/filter.h"
#include "core/kernels/load_spectrum.h"
#include "core/kernels/peaks.h"
#include "core/kernels/pool.h"
#include "core/kernels/prepare.h"

namespace fscope {

template <class Real, template <class> class... OverValues>
using KernelVariant =
    std::variant<OverValues<Real>..., OverValues<Complex<Real>>..., DivideByLaplacian<Real>,
                 CosineTwiddle<Real>, Pool<Real>, Extract<Real>, Gather<Real>, Difference<Real>,
                 RingSums<Real>, SectorSums<Real>, FindPeaks<Real>, CrossSpectrum<Real>, ContractRows<Real>>;

/// Every kernel of one precision. A new kernel listed here runs on every backend.
template <class Real>
using Kernel =
    KernelVariant<Real, WeightedMean, FitPolynomial, Prepare, EdgeJumps, BlockCosine, LoadSpectrum,
                  AccumulatePart, FinishAverage, CountStrengths, ApplyMasks, MaskPicture, ColumnMaxima>;

}  // namespace fscope
