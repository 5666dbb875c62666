#include "ui/model/probe_place.h"

#include "ui/model/view_place.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

Range samplesBetween(double first, double second) {
  return {std::llround(std::min(first, second)), std::llround(std::max(first, second)) + 1};
}

}  // namespace

Range ProbePlace::rows() const { return samplesBetween(from[1], to[1]); }

Range ProbePlace::columns() const { return samplesBetween(from[0], to[0]); }

std::vector<Index> ProbePlace::sample() const {
  std::vector<Index> sample = plane.position;
  sample[plane.columnAxis] = columns().begin;
  if (plane.rowAxis >= 0) sample[plane.rowAxis] = rows().begin;
  return sample;
}

std::optional<ProbePlace> placeOf(const Probe& probe, const Job& job, const ViewState& view) {
  const int rank = job.data().rank();
  if (probe.kind == Probe::Kind::Spot || !job.canInvert() || (probe.isOnResult && !job.recipe().hasMasks()) ||
      probe.axes[1] >= rank || probe.axes[0] >= probe.axes[1] || (probe.axes[0] < 0) != (rank == 1))
    return std::nullopt;
  const Layer layer = layerOf(view, probe.isOnResult ? Role::Result : Role::Image);
  const auto pointOf = [&](QPointF point) {
    return LayerPlane::Point{
        point.x() - static_cast<double>(firstSample(job, layer, probe.axes[1])),
        rank == 1 ? 0 : point.y() - static_cast<double>(firstSample(job, layer, probe.axes[0]))};
  };
  return ProbePlace{{layer, probe.axes[0], probe.axes[1], placeIn(job, view, layer)},
                    pointOf(probe.from),
                    pointOf(probe.to)};
}

Span spanOf(const Probe& probe, const Job& job) {
  Calibration scales = job.calibration();
  std::ranges::transform(scales, scales.begin(), axisScale);
  return spanBetween(scales, {.rowAxis = probe.axes[0], .columnAxis = probe.axes[1]},
                     {probe.from.x(), probe.from.y()}, {probe.to.x(), probe.to.y()});
}

std::optional<Frequency> frequencyOf(const Probe& probe, const Job& job) {
  if (probe.kind != Probe::Kind::Spot || probe.axes != job.transform().axes) return std::nullopt;
  return job.frequencyOfBin(job.binsOf(probe.cycles, "px"));
}

}  // namespace fscope::ui
