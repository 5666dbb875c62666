#include "core/recipe/job.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fscope {

Job::Job(Array data, Recipe recipe)
    : data_(std::move(data)),
      recipe_(std::move(recipe)),
      transform_(resolveTransform(data_.shape(), data_.type(), data_.calibration, data_.spectrum, recipe_)) {}

const Calibration& Job::calibration() const {
  return transform_.stored ? transform_.stored->originalCalibration : data_.calibration;
}

bool Job::canInvert() const { return !transform_.stored || transform_.stored->part == Part::Complex; }

bool Job::isComplex(Layer layer) const {
  if (layer == Layer::Mask) return false;
  if (layer == Layer::Spectrum && transform_.basis == Basis::Fourier) return true;
  return !transform_.real;
}

Shape Job::shapeOf(Layer layer) const {
  if (layer == Layer::Spectrum) return transform_.spectrumShape();
  if (layer == Layer::Mask) return transform_.plain().spectrumShape();
  if (layer == Layer::Image && !transform_.stored) return data_.shape();
  return transform_.plain().signalShape;
}

Layer Job::outputLayer() const {
  return recipe_.output.layer.value_or(recipe_.hasMasks() || transform_.stored ? Layer::Result
                                                                               : Layer::Spectrum);
}

Index Job::origin(int axis) const {
  return transform_.basis == Basis::Fourier && transform_.transforms(axis) ? transform_.paddedShape[axis] / 2
                                                                           : 0;
}

double Job::binsPerCycle(int axis) const {
  const Index length = transform_.paddedShape[axis];
  if (transform_.basis == Basis::Fourier) return static_cast<double>(length);
  return 2.0 * static_cast<double>(transform_.block > 0 ? std::min(transform_.block, length) : length);
}

Calibration Job::spectrumCalibration() const {
  Calibration scales = calibration();
  for (const int axis : transform_.axes) {
    AxisScale& scale = scales[axis];
    const std::string unit = scale.spacing ? reciprocalUnit(scale.unit) : "1/px";
    scale = {1 / (binsPerCycle(axis) * scale.spacing.value_or(1)), unit};
  }
  return scales;
}

Frequency Job::frequencyOfBin(const std::vector<double>& bin) const {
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
  return frequency;
}

Frequency Job::frequencyAt(const std::vector<Index>& position) const {
  std::vector<double> bin;
  for (const int axis : transform_.axes) {
    const Index index = position[axis] - origin(axis);
    bin.push_back(static_cast<double>(transform_.block > 0 ? index % transform_.block : index));
  }
  return frequencyOfBin(bin);
}

std::vector<double> Job::spacingIn(const std::string& unit) const {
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

std::vector<double> Job::binsOf(const std::vector<double>& vector, const std::string& unit) const {
  const std::vector<int>& axes = transform_.axes;
  if (vector.size() > axes.size()) {
    fail("a mask has {} coordinates, but only {} {} transformed ({})", vector.size(), axes.size(),
         axes.size() == 1 ? "axis is" : "axes are", formatAxes(axes, data_.rank()));
  }
  std::vector<double> bins(axes.size(), 0);
  std::ranges::copy_backward(vector, bins.end());
  if (unit == "bin") return bins;
  const std::vector<double> spacing = spacingIn(unit);
  for (std::size_t index = 0; index < axes.size(); ++index)
    bins[index] *= binsPerCycle(axes[index]) * spacing[index];
  return bins;
}

}  // namespace fscope
