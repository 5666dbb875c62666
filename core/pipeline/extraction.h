#pragma once

#include "core/pipeline/layers.h"

// Values at full resolution, from the device to the host.
namespace fscope {

/// Fills `target`, which has as many elements as the box, with one part of a field.
template <class Real>
void extract(Workbench& bench, const Demand::Piece<std::byte>& exchange, const Field<Real>& field,
             const std::vector<Range>& box, Part part, Array& target);

/// As Engine::output, of a view of the job's output layer.
Array extractOutput(Workbench& bench, const Demand::Piece<std::byte>& exchange, const LayerView& view,
                    const std::vector<Range>& box);

/// As Engine::valuesAt.
std::vector<std::complex<double>> gatherValues(Workbench& bench, const Demand::Piece<std::byte>& exchange,
                                               const LayerView& view,
                                               const std::vector<std::vector<Index>>& positions,
                                               bool centredPhase);

/// Throws unless the layer has values at all the positions.
void requireWithin(const Job& job, Layer layer, const std::vector<std::vector<Index>>& positions);

}  // namespace fscope
