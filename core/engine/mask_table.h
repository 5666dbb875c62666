#pragma once

#include "core/kernels/base/masks.h"
#include "core/recipe/job.h"

namespace fscope {

/// A job's enabled masks.
std::vector<Operation> masksOf(const Job& job);

/// Its spots, rings, wedges and lattices in the bins of its plain spectrum, the kept ones first.
/// Throws if one does not suit the data.
template <class Real>
std::vector<Mask<Real>> maskTable(const Job& job);

}  // namespace fscope
