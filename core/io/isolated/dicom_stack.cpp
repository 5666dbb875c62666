#include "core/io/isolated/dicom_stack.h"

#include <cmath>

#include "core/io/base/scales.h"

namespace fscope::io {
namespace {

/// Positions closer than this, in mm, are the same.
constexpr double samePlace = 1e-3;

/// A frame, and its number among all as they are stored.
struct NumberedFrame : DicomFrame {
  Index number = 0;
};

using DicomFrames = std::vector<NumberedFrame>;

bool allHave(std::span<const NumberedFrame> frames, auto member) {
  return std::ranges::all_of(frames, [&](const DicomFrame& frame) { return (frame.*member).has_value(); });
}

/// Returns the count of volumes.
Index sortFrames(DicomFrames& frames, bool isOneFile) {
  const auto doesNotFall = [](const DicomFrame& one, const DicomFrame& next) {
    return *next.position > *one.position - samePlace;
  };
  const bool hasPositions = allHave(frames, &DicomFrame::position);
  if (isOneFile && (!hasPositions || std::ranges::adjacent_find(frames, doesNotFall) == frames.end()))
    return 1;
  std::ranges::stable_sort(frames, {}, &DicomFrame::sequence);
  if (!hasPositions) return 1;
  std::ranges::stable_sort(frames, {}, &DicomFrame::position);
  std::vector<DicomFrames> places;
  for (const NumberedFrame& frame : frames) {
    if (places.empty() || *frame.position - *places.back()[0].position > samePlace) places.emplace_back();
    places.back().push_back(frame);
  }
  const std::size_t repeats = places[0].size();
  if (std::ranges::any_of(places, [&](const DicomFrames& place) { return place.size() != repeats; }))
    return 1;
  for (std::size_t slice = 0; slice < places.size(); ++slice) {
    std::ranges::sort(places[slice], {},
                      [](const NumberedFrame& frame) { return std::tie(frame.sequence, frame.number); });
    for (std::size_t time = 0; time < repeats; ++time)
      frames[time * places.size() + slice] = places[slice][time];
  }
  return static_cast<Index>(repeats);
}

struct Gaps {
  double mean = 0;
  /// The first value that is more than 5% off that from the one before, or 0.
  std::size_t uneven = 0;
};

Gaps gapsOf(const std::vector<double>& values) {
  const double mean = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
  for (std::size_t index = 1; index < values.size(); ++index) {
    if (!(std::abs(values[index] - values[index - 1] - mean) <= 0.05 * std::abs(mean) + 1e-4))
      return {mean, index};
  }
  return {mean};
}

/// A slice's thickness says nothing of the distance to the next, so only positions count where there are any.
AxisScale sliceScale(std::span<const NumberedFrame> frames, const DicomHeader& first, Notices& notices) {
  if (frames.size() == 1) return makeScale(first.sliceScale.spacing.value_or(first.thickness), "mm");
  if (!allHave(frames, &DicomFrame::position))
    return first.sliceScale.spacing ? first.sliceScale : first.timeScale;
  std::vector<double> positions;
  for (const DicomFrame& frame : frames) positions.push_back(*frame.position);
  const auto [step, uneven] = gapsOf(positions);
  if (uneven > 0) {
    notices.push_back(
        fmt::format("The slices are unevenly spaced ({:.4g} mm before slice {}, {:.4g} mm on average), so z "
                    "has no spacing. A slice may be missing.",
                    std::abs(positions[uneven] - positions[uneven - 1]), uneven, std::abs(step)));
    return {};
  }
  return withKind(makeScale(widenDecimal(static_cast<float>(std::abs(step))), "mm"), AxisKind::Space);
}

/// Volumes that repeat may also be echoes or gradients, so without even times they are only frames.
AxisScale volumeScale(const DicomFrames& frames, std::size_t slices, const DicomHeader& first) {
  AxisScale scale = slices == 1 ? first.timeScale : AxisScale{};
  if (frames.size() > slices && allHave(frames, &DicomFrame::time)) {
    std::vector<double> times;
    for (std::size_t index = 0; index < frames.size(); index += slices) times.push_back(*frames[index].time);
    const auto [step, uneven] = gapsOf(times);
    if (uneven == 0 && step > 0) scale = makeScale(widenDecimal(static_cast<float>(step)), "s");
  }
  return withKind(scale, isFrameAxis(scale) ? kindOf(scale) : AxisKind::Frames);
}

Placement patientPlacement(std::span<const NumberedFrame> slices, const DicomHeader& first,
                           const AxisScale& depth) {
  Placement placement{.axes = std::vector<PlacedAxis>(4),
                      .world = World::Patient,
                      .unit = "mm",
                      .valueUnit = first.valueUnit};
  if (!allHave(slices, &DicomFrame::corner) || first.alongRow == Vector3{} || !first.rowScale.spacing ||
      !first.columnScale.spacing) {
    return placement.valueUnit.empty() ? Placement{} : placement;
  }
  Vector3 step = scaled(first.normal, depth.spacing.value_or(1));
  if (slices.size() > 1) {
    // With a tilted gantry the slices also move sideways. Less than this much is the rounding of decimals.
    constexpr double leastDrift = 0.02;
    const Vector3 across = advanced(*slices.back().corner, *slices.front().corner, -1);
    const Vector3 straight = scaled(first.normal, dot(across, first.normal));
    step = scaled(norm(advanced(across, straight, -1)) < leastDrift ? straight : across,
                  1 / static_cast<double>(slices.size() - 1));
  }
  const auto toRightAndFront = [](const Vector3& vector) {
    return Vector3{-vector[0], -vector[1], vector[2]};
  };
  placement.origin = toRightAndFront(*slices.front().corner);
  placement.axes[1].step = toRightAndFront(step);
  placement.axes[2].step = toRightAndFront(scaled(first.downColumn, *first.rowScale.spacing));
  placement.axes[3].step = toRightAndFront(scaled(first.alongRow, *first.columnScale.spacing));
  return placement;
}

}  // namespace

DicomStack stackFrames(const DicomSeries& series) {
  const DicomHeader& first = series[0];
  DicomFrames frames;
  for (const DicomHeader& header : series) {
    for (const DicomFrame& frame : header.frames) frames.push_back({frame, std::ssize(frames)});
  }
  DicomStack stack{.volumes = sortFrames(frames, series.size() == 1), .notices = first.notices};
  stack.slices = std::ssize(frames) / stack.volumes;
  stack.places.resize(frames.size());
  for (Index place = 0; place < std::ssize(frames); ++place) stack.places[frames[place].number] = place;
  const auto slices = std::span<const NumberedFrame>(frames).first(stack.slices);
  stack.calibration = {volumeScale(frames, slices.size(), first), sliceScale(slices, first, stack.notices),
                       first.rowScale, first.columnScale};
  stack.placement = patientPlacement(slices, first, stack.calibration[1]);
  return stack;
}

}  // namespace fscope::io
