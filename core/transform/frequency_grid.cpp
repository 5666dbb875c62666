#include "core/transform/frequency_grid.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/data/axes.h"
#include "core/data/error.h"

namespace fscope {

FrequencyGrid::FrequencyGrid(Transform transform, const Calibration& calibration)
    : transform_(std::move(transform)),
      calibration_(transform_.stored ? transform_.stored->originalCalibration : calibration) {}

Index FrequencyGrid::origin(int axis) const {
  return transform_.basis == Basis::Fourier && transform_.transforms(axis) ? transform_.paddedShape[axis] / 2
                                                                           : 0;
}

double FrequencyGrid::binsPerCycle(int axis) const {
  const Index length = transform_.paddedShape[axis];
  if (transform_.basis == Basis::Fourier) return static_cast<double>(length);
  return 2.0 * static_cast<double>(transform_.block > 0 ? std::min(transform_.block, length) : length);
}

Calibration FrequencyGrid::spectrumCalibration() const {
  Calibration scales = calibration();
  for (const int axis : transform_.axes) {
    AxisScale& scale = scales[axis];
    const std::string unit = scale.spacing ? reciprocalUnit(scale.unit) : "1/px";
    scale = {1 / (binsPerCycle(axis) * scale.spacing.value_or(1)), unit};
  }
  return scales;
}

Frequency FrequencyGrid::frequencyOfBin(const std::vector<double>& bin) const {
  const std::vector<int>& axes = transform_.axes;
  const Metric metric =
      findMetric(calibration(), axes).value_or(Metric{std::vector<double>(axes.size(), 1), "px"});
  Frequency frequency{.bin = bin, .unit = metric.unit};
  for (std::size_t index = 0; index < axes.size(); ++index) {
    frequency.cycles.push_back(bin[index] / (binsPerCycle(axes[index]) * metric.spacing[index]));
    frequency.radius = std::hypot(frequency.radius, frequency.cycles.back());
  }
  const double alongY = axes.size() > 1 ? frequency.cycles[axes.size() - 2] : 0;
  const double turn = transform_.real ? 180 : 360;
  frequency.angle =
      std::fmod(std::atan2(-alongY, frequency.cycles.back()) * 180 / std::numbers::pi + 360, turn);
  // What would be printed as a whole turn is measured no better than 0 is.
  if (frequency.angle > turn - 5e-4) frequency.angle = 0;
  if (axes.size() > 2) {
    const double radians = frequency.angle * std::numbers::pi / 180;
    const double outwards = frequency.cycles.back() * std::cos(radians) - alongY * std::sin(radians);
    const double depth = frequency.cycles[axes.size() - 3];
    frequency.elevation =
        std::atan2(outwards < 0 ? -depth : depth, std::abs(outwards)) * 180 / std::numbers::pi;
  }
  return frequency;
}

Frequency FrequencyGrid::frequencyAt(const std::vector<Index>& position) const {
  std::vector<double> bin;
  for (const int axis : transform_.axes) {
    const Index index = position[axis] - origin(axis);
    bin.push_back(static_cast<double>(transform_.block > 0 ? index % transform_.block : index));
  }
  return frequencyOfBin(bin);
}

std::vector<double> FrequencyGrid::spacingIn(const std::string& unit) const {
  std::vector<double> spacing(transform_.axes.size(), 1);
  if (unit == "px") return spacing;
  const Metric metric = requireMetric(calibration(), transform_.axes);
  const auto factor = unitFactor(metric.unit, unit);
  if (!factor) {
    fail("a mask is given in {}, but the data are in {}; give it in px or set the spacing (--spacing)", unit,
         metric.unit);
  }
  std::ranges::transform(metric.spacing, spacing.begin(), [&](double step) { return step * *factor; });
  return spacing;
}

std::vector<double> FrequencyGrid::binsOf(const std::vector<double>& vector, const std::string& unit) const {
  const std::vector<int>& axes = transform_.axes;
  if (vector.size() > axes.size()) {
    fail("a mask has {} coordinates, but only {} {} transformed ({})", vector.size(), axes.size(),
         axes.size() == 1 ? "axis is" : "axes are", formatAxes(axes, static_cast<int>(calibration_.size())));
  }
  std::vector<double> bins(axes.size(), 0);
  std::ranges::copy_backward(vector, bins.end());
  if (unit == "bin") return bins;
  const std::vector<double> spacing = spacingIn(unit);
  for (std::size_t index = 0; index < axes.size(); ++index)
    bins[index] *= binsPerCycle(axes[index]) * spacing[index];
  return bins;
}

FrequencyGrid::BinSteps FrequencyGrid::binSteps(const std::vector<double>& spacing) const {
  std::vector<double> steps(spacing.size(), 0);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const int axis = transform_.axes[index];
    if (spacing[index] > 0 && transform_.paddedShape[axis] > 1)
      steps[index] = 1 / (binsPerCycle(axis) * spacing[index]);
  }
  const double widest = std::max(std::ranges::max(steps), std::numeric_limits<double>::min());
  for (double& step : steps) step /= widest;
  return {steps, widest};
}

}  // namespace fscope
