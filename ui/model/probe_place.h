#pragma once

#include <optional>
#include <vector>

#include "core/engine/probes.h"
#include "ui/model/view_state.h"

// Where probes lie in the layers of a job.
namespace fscope::ui {

/// Where a probe lies in the slice that is shown.
struct ProbePlace {
  LayerPlane plane;
  LayerPlane::Point from, to;  ///< In the layer's own samples.

  Range rows() const;
  Range columns() const;
  /// That of a pixel, along every axis.
  std::vector<Index> sample() const;
};

/// Nothing for a spot, and where the probe's plane or layer is not there.
std::optional<ProbePlace> placeOf(const Probe& probe, const Job& job, const ViewState& view);

/// A ruler's, in the unit that the window shows.
Span spanOf(const Probe& probe, const Job& job);

/// A spot's, if its axes are those of the transform.
std::optional<Frequency> frequencyOf(const Probe& probe, const Job& job);

}  // namespace fscope::ui
