#pragma once

#include "core/engine/workbench.h"
#include "core/kernels/base/field.h"
#include "core/recipe/job.h"

// Values at full resolution, from the device to the host.
namespace fscope {

/// Fills `target`, which has as many elements as the box, with one part of a field.
template <class Real>
void extract(Workbench& bench, const Field<Real>& field, const std::vector<Range>& box, Part part,
             Array& target);

/// As Engine::output.
Array extractOutput(Workbench& bench, const Job& job, const std::vector<Range>& box);

/// As Engine::valuesAt.
std::vector<std::complex<double>> gatherValues(Workbench& bench, const Job& job, Layer layer,
                                               const std::vector<std::vector<Index>>& positions,
                                               bool centredPhase);

}  // namespace fscope
