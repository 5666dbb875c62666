#include "core/data/calibration.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/data/error.h"
#include "core/data/text.h"

namespace fscope {
namespace {

struct Spelling {
  std::string_view names;  // lower case, separated by spaces
  std::string_view unit;
  double factor;
};

constexpr Spelling spellings[] = {
    {"m meter meters metre metres", "m", 1},
    {"km", "m", 1000},
    {"cm centimeter centimeters centimetre centimetres", "mm", 10},
    {"in inch inches", "mm", 25.4},
    {"mm millimeter millimeters millimetre millimetres", "mm", 1},
    {"um µm μm \xb5m \\u00b5m micron microns micrometer micrometers micrometre micrometres", "um", 1},
    {"nm nanometer nanometers nanometre nanometres", "nm", 1},
    {"a Å \u212b å \xc5 \\u00c5 \\u212b ang angstrom angstroms ångström Ångström", "A", 1},
    {"pm picometer picometers picometre picometres", "A", 0.01},
    {"s sec second seconds", "s", 1},
    {"ms msec", "s", 1e-3},
    {"us µs μs usec", "s", 1e-6},
    {"min", "s", 60},
    {"px pixel pixels pix voxel voxels", "px", 1},
    {"<undefined> undefined none unknown ??? a.u.", "", 1},
};

const Spelling* findSpelling(std::string_view unit) {
  const std::string lower = lowerCase(unit);
  for (const Spelling& spelling : spellings) {
    const auto names = split(spelling.names, ' ');
    if (std::ranges::find(names, lower) != names.end()) return &spelling;
  }
  return nullptr;
}

std::optional<int> decimalExponent(std::string_view lengthUnit) {
  constexpr std::pair<std::string_view, int> exponents[] = {
      {"m", 0}, {"mm", -3}, {"um", -6}, {"nm", -9}, {"A", -10}};
  for (const auto& [name, exponent] : exponents) {
    if (name == lengthUnit) return exponent;
  }
  return std::nullopt;
}

}  // namespace

AxisScale makeScale(double spacing, std::string_view unit) {
  if (!std::isfinite(spacing) || spacing <= 0) return {};
  unit = trim(unit);
  const bool isReciprocal = unit.starts_with("1/");
  const Spelling* spelling = findSpelling(isReciprocal ? unit.substr(2) : unit);
  if (spelling == nullptr) return {spacing, std::string(unit)};
  if (isReciprocal) return {spacing / spelling->factor, reciprocalUnit(spelling->unit)};
  if (spelling->unit == "px") return {};
  return {spacing * spelling->factor, std::string(spelling->unit)};
}

bool isLengthUnit(std::string_view unit) { return decimalExponent(unit).has_value(); }

std::optional<double> unitFactor(std::string_view from, std::string_view to) {
  if (from == to) return 1.0;
  if (from.starts_with("1/") && to.starts_with("1/")) return unitFactor(to.substr(2), from.substr(2));
  if (!isLengthUnit(from) || !isLengthUnit(to)) return std::nullopt;
  return std::pow(10.0, *decimalExponent(from) - *decimalExponent(to));
}

std::string reciprocalUnit(std::string_view unit) {
  if (unit.empty()) return {};
  return unit.starts_with("1/") ? std::string(unit.substr(2)) : "1/" + std::string(unit);
}

Calibration parseSpacing(std::string_view text) {
  const auto pieces = split(text, ',');
  if (pieces.size() > maxAxes) fail<UsageError>("the spacing '{}' has more than {} values", text, maxAxes);
  Calibration scales(pieces.size());
  std::string unit;
  for (auto axis = pieces.size(); axis-- > 0;) {
    const auto quantity = parseQuantity(pieces[axis]);
    if (!quantity || quantity->first <= 0) {
      fail<UsageError>("'{}' is not a spacing; write positive numbers and a unit, like 0.1,0.05nm", text);
    }
    if (!quantity->second.empty()) unit = quantity->second;
    const std::string base = unit.starts_with('/') ? unit.substr(1) : unit;
    if (!base.empty() && findSpelling(base) == nullptr) {
      fail<UsageError>("'{}' is not a known unit; use m, mm, um, nm, A, s or px", unit);
    }
    scales[axis] = makeScale(quantity->first, base == unit ? unit : "1" + unit);
  }
  return scales;
}

std::string formatSpacing(const Calibration& scales) {
  std::string text;
  for (const AxisScale& scale : scales) {
    std::string unit = scale.unit.starts_with("1/") ? scale.unit.substr(1) : scale.unit;
    if (unit.empty()) unit = scale.spacing ? "a.u." : "px";
    text += fmt::format("{}{}{}", text.empty() ? "" : ",", scale.spacing.value_or(1), unit);
  }
  return text;
}

void overrideSpacing(Calibration& calibration, const Calibration& scales) {
  if (scales.size() > calibration.size()) {
    fail("the spacing has {} values, but the data have {} axes", scales.size(), calibration.size());
  }
  if (scales.size() == 1) std::ranges::fill(calibration, scales.front());
  std::ranges::copy_backward(scales, calibration.end());
}

std::vector<int> frameAxes(const Shape& shape, const Calibration& calibration) {
  const int rank = static_cast<int>(shape.size());
  std::vector<int> axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  const auto leaveOut = [&](auto&& isFrames) {
    if (!std::ranges::all_of(axes, isFrames)) std::erase_if(axes, isFrames);
  };
  leaveOut([&](int axis) { return axis == rank - 4 || calibration[axis].unit == "s"; });
  // A file that gives only its slice distance still holds pictures, so x decides.
  if (calibration.back().spacing)
    leaveOut([&](int axis) { return !calibration[axis].spacing; });
  else
    leaveOut([&](int axis) { return calibration[axis].spacing.has_value(); });
  leaveOut([&](int axis) {
    return axis == rank - 3 && 8 * shape[axis] < std::min(shape[rank - 2], shape[rank - 1]);
  });
  return axes;
}

std::optional<Metric> findMetric(const Calibration& calibration, const std::vector<int>& axes) {
  const AxisScale& last = calibration[axes.back()];
  Metric metric{{}, last.unit};
  if (last.unit.empty()) metric.unit = last.spacing ? "a.u." : "px";
  for (const int axis : axes) {
    const AxisScale& scale = calibration[axis];
    const auto factor = unitFactor(scale.unit, last.unit);
    if (!factor || scale.spacing.has_value() != last.spacing.has_value()) return std::nullopt;
    metric.spacing.push_back(scale.spacing.value_or(1) * *factor);
  }
  return metric;
}

Metric requireMetric(const Calibration& calibration, const std::vector<int>& axes) {
  if (auto metric = findMetric(calibration, axes)) return *metric;
  Calibration chosen;
  for (const int axis : axes) chosen.push_back(calibration[axis]);
  fail(
      "axes {} have spacings {}, whose units do not convert; choose other axes (--axes) or set the spacing "
      "(--spacing)",
      formatAxes(axes, static_cast<int>(calibration.size())), formatSpacing(chosen));
}

}  // namespace fscope
