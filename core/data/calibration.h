#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/axes.h"
#include "core/data/shape.h"
#include "core/data/units.h"

namespace fscope {

/// What an axis is. Frames are separate pictures with no distance between them, such as particles.
enum class AxisKind { Unknown, Space, Time, Frames, Frequency };

/// "unknown", "space" and so on, for nameOf and fromName.
std::span<const std::string_view> namesOf(AxisKind);

/// The distance between samples along one axis. A spacing may come without a unit.
struct AxisScale {
  std::optional<double> spacing;
  std::string unit;
  /// What the file or the user has said; see kindOf.
  AxisKind kind = AxisKind::Unknown;

  bool operator==(const AxisScale&) const = default;
};

/// The axis's mark. Without one, seconds make it Time and a reciprocal unit Frequency.
AxisKind kindOf(const AxisScale& scale);

/// Whether kindOf is Time or Frames.
bool isFrameAxis(const AxisScale& scale);

AxisScale withKind(AxisScale scale, AxisKind kind);

/// Equal but for their marks, and for rounding between units.
bool hasSameSpacing(const AxisScale& one, const AxisScale& other);

/// One entry for each axis.
using Calibration = std::vector<AxisScale>;

/// A scale from a file's own words, in the unit that findUnit gives, with no mark. Pixels, placeholders and
/// spacings that are not positive and finite give no scale. An unknown unit is kept as it is spelt.
AxisScale makeScale(double spacing, std::string_view unit);

/// Reads "0.1,0.05nm": a value without a unit takes the next one given. Throws UsageError.
Calibration parseSpacing(std::string_view text);

/// The inverse of parseSpacing. An axis without a scale is written "1px".
std::string formatSpacing(const Calibration& scales);

/// Replaces the scales of the last axes. A single scale serves all axes of its sort: a time serves those of
/// time and frames, and anything else the others; if there are none of its sort, it serves all.
/// An axis keeps its mark, unless the scale brings one or has a unit that contradicts it.
void overrideSpacing(Calibration& calibration, const Calibration& scales);

/// The axes that remain when a stack is treated as frames. Left out are the axes of time and frames, the
/// first of four, and an uncalibrated axis beside calibrated ones. Last, a z shorter than an eighth of both y
/// and x is left out, unless it is marked as space and its spacing is at most 1.5 times that of x. With
/// `thinFrames` there is no such exception.
std::vector<int> frameAxes(const Shape& shape, const Calibration& calibration, bool thinFrames = false);

/// As resolveAxes for a rank. With fewer than four axes, t (-4) names the first axis of time or frames, or
/// else one in 1/s.
std::vector<int> resolveAxes(const std::vector<int>& axes, const Calibration& calibration);

/// Spacings of some axes in one unit, that of the last of them.
struct Metric {
  std::vector<double> spacing;
  /// "px" where none is calibrated, and "a.u." for spacings that came without a unit.
  std::string unit;

  bool operator==(const Metric&) const = default;
};

/// Nothing where the axes' units do not convert into each other.
std::optional<Metric> findMetric(const Calibration& calibration, const std::vector<int>& axes);

/// As findMetric, but throws an error that names the units and the remedy.
Metric requireMetric(const Calibration& calibration, const std::vector<int>& axes);

}  // namespace fscope
