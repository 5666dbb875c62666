#pragma once

#include <vector>

#include "core/recipe/job.h"
#include "ui/model/view_state.h"

// Where a view stands in the layers of a job.
namespace fscope::ui {

Layer layerOf(const ViewState& view, Role role);

/// The place in the image of a layer's first sample.
Index firstSample(const Job& job, Layer layer, int axis);

bool isFrequencyAxis(const Job& job, Layer layer, int axis);

/// The axis that orthogonal slices, the projection and the 3-D view add to the plane. Needs three axes or
/// more.
int depthAxis(const ViewState& view, int rank);

/// The view's place in a layer, along every axis.
std::vector<Index> placeIn(const Job& job, const ViewState& view, Layer layer);

/// Moves it to a sample of a layer.
void moveTo(ViewState& view, const Job& job, Layer layer, const std::vector<Index>& sample,
            const std::vector<int>& axes);

/// Moves the spectrum's slices to signed bins, one for each transformed axis.
void moveToBins(ViewState& view, const Job& job, const std::vector<double>& bins);

/// Shows a frequency, in cycles per `unit`: in its slice where only axes off the plane are transformed, as in
/// a temporal spectrum, and else by zooming to its ring.
void moveToFrequency(ViewState& view, const Job& job, double frequency, const std::string& unit);

/// Gives `view` the zoom, slices and turn of another file's. Axes are matched from the last.
void link(ViewState& view, int rank, const ViewState& leader, int leaderRank);

}  // namespace fscope::ui
