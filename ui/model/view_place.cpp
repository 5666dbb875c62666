#include "ui/model/view_place.h"

namespace fscope::ui {

Layer layerOf(const ViewState& view, Role role) {
  if (isSpectral(role)) return Layer::Spectrum;
  if (role == Role::Image) return Layer::Image;
  return view.showRemoved ? Layer::Removed : Layer::Result;
}

Index firstSample(const Job& job, Layer layer, int axis) {
  return layer == Layer::Image ? 0 : job.transform().region[axis].begin;
}

bool isFrequencyAxis(const Job& job, Layer layer, int axis) {
  return layer == Layer::Spectrum && job.transform().transforms(axis);
}

int depthAxis(const ViewState& view, int rank) {
  int axis = rank - 1;
  while (axis == view.rowAxis || axis == view.columnAxis) --axis;
  return axis;
}

std::vector<Index> placeIn(const Job& job, const ViewState& view, Layer layer) {
  Shape place = job.shapeOf(layer);
  for (int axis = 0; axis < std::ssize(place); ++axis) {
    const Index wanted = isFrequencyAxis(job, layer, axis) ? job.origin(axis) + view.bin[axis]
                                                           : view.slice[axis] - firstSample(job, layer, axis);
    place[axis] = std::clamp<Index>(wanted, 0, place[axis] - 1);
  }
  return place;
}

void moveTo(ViewState& view, const Job& job, Layer layer, const std::vector<Index>& sample,
            const std::vector<int>& axes) {
  for (const int axis : axes) {
    if (isFrequencyAxis(job, layer, axis))
      view.bin[axis] = sample[axis] - job.origin(axis);
    else
      view.slice[axis] = sample[axis] + firstSample(job, layer, axis);
  }
}

void moveToBins(ViewState& view, const Job& job, const std::vector<double>& bins) {
  for (std::size_t at = 0; at < bins.size(); ++at)
    view.bin[job.transform().axes[at]] = std::llround(bins[at]);
}

void moveToFrequency(ViewState& view, const Job& job, double frequency, const std::string& unit) {
  const std::vector<int>& axes = job.transform().axes;
  const auto inPlane =
      std::ranges::find_if(axes, [&](int axis) { return axis == view.rowAxis || axis == view.columnAxis; });
  const auto along = (inPlane != axes.end() ? inPlane : axes.end() - 1) - axes.begin();
  const double bins = frequency * job.spacingIn(unit)[along] * job.binsPerCycle(axes[along]);
  for (const int axis : axes) view.bin[axis] = axis == axes[along] ? std::llround(bins) : 0;
  if (inPlane == axes.end() || bins <= 0) return;
  const auto length = static_cast<double>(job.shapeOf(Layer::Spectrum)[*inPlane]);
  const bool isCosine = job.transform().basis == Basis::Cosine;
  view.spectrum = {.zoom = std::max(1.0, length / bins / (isCosine ? 1.5 : 3))};
  if (isCosine) view.spectrum.centre = {};
}

void link(ViewState& view, int rank, const ViewState& leader, int leaderRank) {
  for (const auto viewport : {&ViewState::image, &ViewState::spectrum, &ViewState::region,
                              &ViewState::turnedImage, &ViewState::turnedSpectrum}) {
    (view.*viewport).zoom = (leader.*viewport).zoom;
    for (int back = 1; back <= std::min(rank, leaderRank); ++back)
      (view.*viewport).centre[rank - back] = (leader.*viewport).centre[leaderRank - back];
  }
  for (int back = 1; back <= std::min(rank, leaderRank); ++back) {
    view.slice[rank - back] = leader.slice[leaderRank - back];
    view.bin[rank - back] = leader.bin[leaderRank - back];
  }
  if (leader.rowAxis + rank >= leaderRank && leader.rowAxis >= 0) {
    view.rowAxis = leader.rowAxis + rank - leaderRank;
    view.columnAxis = leader.columnAxis + rank - leaderRank;
  }
  if (leaderRank < 3) return;
  view.orthogonal = leader.orthogonal;
  view.projection = leader.projection;
  view.projectedBy = leader.projectedBy;
  view.volume = leader.volume;
}

}  // namespace fscope::ui
