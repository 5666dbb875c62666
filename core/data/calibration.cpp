#include "core/data/calibration.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/data/axes.h"
#include "core/data/error.h"
#include "core/data/text.h"

namespace fscope {
namespace {

bool isTimeLike(const AxisScale& scale) { return isFrameAxis(scale) || scale.unit == "1/s"; }

/// A few thick slices are mostly measured one by one, even though they lie in space.
bool isFineDepth(const AxisScale& z, const AxisScale& x) {
  return z.kind == AxisKind::Space &&
         z.spacing.value_or(1) * unitFactor(z.unit, x.unit).value_or(1) <= 1.5 * x.spacing.value_or(1);
}

AxisKind kindAfter(const AxisScale& before, const AxisScale& given) {
  if (given.kind != AxisKind::Unknown) return given.kind;
  if (given.unit.empty() || unitFactor(before.unit, given.unit)) return before.kind;
  const AxisKind implied = kindOf(given);
  if (implied == AxisKind::Unknown) return before.kind == AxisKind::Space ? before.kind : implied;
  return before.kind == AxisKind::Unknown ? before.kind : implied;
}

}  // namespace

std::span<const std::string_view> namesOf(AxisKind) {
  static constexpr std::string_view names[] = {"unknown", "space", "time", "frames", "frequency"};
  return names;
}

AxisKind kindOf(const AxisScale& scale) {
  if (scale.kind != AxisKind::Unknown) return scale.kind;
  if (scale.unit == "s") return AxisKind::Time;
  return scale.unit.starts_with("1/") ? AxisKind::Frequency : AxisKind::Unknown;
}

bool isFrameAxis(const AxisScale& scale) {
  return kindOf(scale) == AxisKind::Time || kindOf(scale) == AxisKind::Frames;
}

AxisScale withKind(AxisScale scale, AxisKind kind) {
  scale.kind = kind;
  return scale;
}

bool hasSameSpacing(const AxisScale& one, const AxisScale& other) {
  if (!one.spacing || !other.spacing) return one.spacing == other.spacing;
  const auto factor = unitFactor(one.unit, other.unit);
  return factor && std::abs(*one.spacing * *factor / *other.spacing - 1) < 1e-12;
}

AxisScale makeScale(double spacing, std::string_view unit) {
  const UnitMeaning meaning = findUnit(unit).value_or(UnitMeaning{std::string(trim(unit))});
  spacing *= meaning.factor;
  if (!std::isfinite(spacing) || spacing <= 0 || meaning.unit == "px") return {};
  return {spacing, meaning.unit};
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
    if (!unit.empty() && !findUnit(unit)) {
      fail<UsageError>("'{}' is not a known unit; use m, mm, um, nm, A, s, deg, arcsec or px", unit);
    }
    scales[axis] = makeScale(quantity->first, unit);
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
  const auto replace = [](AxisScale& scale, const AxisScale& given) {
    scale = withKind(given, kindAfter(scale, given));
  };
  if (scales.size() == 1) {
    const auto isOfItsSort = [&](const AxisScale& scale) {
      return isTimeLike(scale) == isTimeLike(scales[0]);
    };
    const bool servesAll = std::ranges::none_of(calibration, isOfItsSort);
    for (AxisScale& scale : calibration) {
      if (servesAll || isOfItsSort(scale)) replace(scale, scales[0]);
    }
    return;
  }
  for (std::size_t index = 0; index < scales.size(); ++index)
    replace(calibration[calibration.size() - scales.size() + index], scales[index]);
}

std::vector<int> frameAxes(const Shape& shape, const Calibration& calibration, bool thinFrames) {
  const int rank = static_cast<int>(shape.size());
  std::vector<int> axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  const auto leaveOut = [&](auto&& isFrames) {
    if (!std::ranges::all_of(axes, isFrames)) std::erase_if(axes, isFrames);
  };
  leaveOut([&](int axis) { return axis == rank - 4 || isFrameAxis(calibration[axis]); });
  // A file that gives only its slice distance still holds pictures, so x decides.
  if (calibration[axes.back()].spacing)
    leaveOut([&](int axis) { return !calibration[axis].spacing; });
  else
    leaveOut([&](int axis) { return calibration[axis].spacing.has_value(); });
  leaveOut([&](int axis) {
    return axis == rank - 3 && (thinFrames || !isFineDepth(calibration[axis], calibration.back())) &&
           8 * shape[axis] < std::min(shape[rank - 2], shape[rank - 1]);
  });
  return axes;
}

std::vector<int> resolveAxes(const std::vector<int>& axes, const Calibration& calibration) {
  const int rank = static_cast<int>(calibration.size());
  auto time = std::ranges::find_if(calibration, isFrameAxis);
  if (time == calibration.end()) time = std::ranges::find_if(calibration, isTimeLike);
  std::vector<int> named = axes;
  if (rank < maxAxes && time != calibration.end())
    std::ranges::replace(named, -maxAxes, static_cast<int>(time - calibration.begin()));
  return resolveAxes(named, rank);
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
