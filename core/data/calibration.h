#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/shape.h"

namespace fscope {

/// The distance between samples along one axis. A spacing may come without a unit.
struct AxisScale {
  std::optional<double> spacing;
  std::string unit;

  bool operator==(const AxisScale&) const = default;
};

/// One entry for each axis.
using Calibration = std::vector<AxisScale>;

/// A scale from a file's own words. Lengths become m, mm, um, nm or A, times s, and their reciprocals
/// 1/m and so on. Pixels, placeholders and spacings that are not positive and finite give no scale.
/// Any other unit is kept as it is spelt.
AxisScale makeScale(double spacing, std::string_view unit);

/// How many `to` make one `from`, or nothing where the two do not convert. Equal names always do.
std::optional<double> unitFactor(std::string_view from, std::string_view to);

bool isLengthUnit(std::string_view unit);

/// "nm" and "1/nm" into each other. No unit stays none.
std::string reciprocalUnit(std::string_view unit);

/// Reads "0.1,0.05nm": a value without a unit takes the next one given. Throws UsageError.
Calibration parseSpacing(std::string_view text);

/// The inverse of parseSpacing. An axis without a scale is written "1px".
std::string formatSpacing(const Calibration& scales);

/// Replaces the scales of the last axes. A single scale serves all of them.
void overrideSpacing(Calibration& calibration, const Calibration& scales);

/// The axes that remain when a stack is treated as frames. Left out are a time axis, an uncalibrated
/// axis beside calibrated ones, and a z shorter than an eighth of both y and x.
std::vector<int> frameAxes(const Shape& shape, const Calibration& calibration);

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
