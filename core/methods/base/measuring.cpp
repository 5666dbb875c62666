#include "core/methods/base/measuring.h"

#include <numbers>
#include "core/data/axes.h"
#include "core/data/statistics.h"

namespace fscope {

Job forMeasuring(const Job& job) {
  Recipe recipe = job.recipe();
  recipe.output = {};
  recipe.removeMasks();
  const Transform& transform = job.transform();
  if (const auto& stored = transform.stored) {
    if (stored->basis != Basis::Fourier || (stored->part != Part::Complex && stored->part != Part::Magnitude))
      fail(
          "a saved spectrum can be measured only if it is a complex or magnitude Fourier spectrum; measure "
          "the image");
    if (transform.window != WindowKind::None || transform.paddedShape != stored->transformShape)
      fail<UsageError>("the data are a spectrum already, so they are measured with no window or padding");
    if (stored->averaged)
      fail(
          "the file holds a mean of magnitudes, whose square is not the mean power; measure the image, with "
          "--tile");
  } else {
    recipe.add(TransformStep{.axes = transform.axes, .precision = transform.precision});
    recipe.add(recipe.findOr<WindowStep>()).add(recipe.findOr<DetrendStep>());
  }
  return job.with(recipe);
}

bool looksLikeAMask(const Array& data) {
  if (data.isSupplied() || isComplex(data.type())) return false;
  return data.bounds().low == 0 && data.bounds().high == 1;
}

Array regionOf(const Job& job) { return job.data().cropped(job.transform().region); }

void requireVariation(const Job& job, std::string_view subject) {
  const Transform& transform = job.transform();
  if (transform.transformSize() == 1 ||
      isConstant(job.data(), transform.stored ? Region() : transform.region))
    fail("{} constant, so there is nothing to measure", subject);
}

Precision precisionWith(const Job& job, const Array& other) {
  const bool needsDouble = !job.recipe().findOr<TransformStep>().precision &&
                           (isDouble(other.type()) || outgrows(other, Precision::Single));
  return needsDouble ? Precision::Double : job.transform().precision;
}

void placeLike(Array& result, const Array& source) {
  result.calibration = source.calibration;
  result.placement = source.placement;
}

void placeOnRegion(Array& result, const Job& job, int axes) {
  const int shared = std::min({axes, result.rank(), job.data().rank()});
  result.calibration.assign(result.rank() - shared, {.kind = AxisKind::Frames});
  result.calibration.insert(result.calibration.end(), job.calibration().end() - shared,
                            job.calibration().end());
  if (shared == result.rank()) result.placement = placementOfRegion(job.data(), job.transform().region);
}

double spectraAveragedBy(const Transform& transform) {
  Index count = 1;
  for (int axis = 0; axis < std::ssize(transform.region); ++axis) {
    const Index length = transform.region[axis].length();
    if (transform.transforms(axis) && transform.tile > 0) count *= tilesAlong(length, transform.tile);
    if (!transform.transforms(axis) && transform.averagesFrames) count *= length;
  }
  return static_cast<double>(count);
}

void requireLastAxesOf(const Array& data, const Array& other, std::string_view name) {
  if (other.rank() > data.rank() ||
      !std::equal(other.shape().rbegin(), other.shape().rend(), data.shape().rbegin()))
    fail("the {} is {} and the data are {}; it must have the shape of their last axes", name,
         formatShape(other.shape()), formatShape(data.shape()));
}

void expectTransforms(Demand& demand, const Shape& shape, double count) {
  constexpr double secondsPerSample = 1e-8;
  demand.takesAbout(secondsPerSample * static_cast<double>(elementCount(shape)) * count);
}

Report reportOn(const Job& job, const std::string& unit) {
  Report report{.values = {{.key = "axes", .data = axisNamesOf(job)}}, .notices = axisNotices(job)};
  if (unit.empty()) return report;
  report.values.push_back({.key = "unit", .data = unit});
  report.values.push_back({.key = "frequency_unit", .data = "1/" + unit});
  return report;
}

Report::Outline ellipseOutline(bool isInSpectrum, std::array<double, 2> centre, std::array<double, 2> radii) {
  constexpr int sides = 96;
  Report::Outline outline{isInSpectrum};
  for (int corner = 0; corner <= sides; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / sides;
    outline.points.push_back(
        {centre[0] + radii[0] * std::sin(angle), centre[1] + radii[1] * std::cos(angle)});
  }
  return outline;
}

double interpolated(std::span<const double> places, std::span<const double> values, double place) {
  const auto next = std::ranges::upper_bound(places, place) - places.begin();
  if (next == 0 || next == std::ssize(places)) return next == 0 ? values.front() : values.back();
  return std::lerp(values[next - 1], values[next],
                   (place - places[next - 1]) / (places[next] - places[next - 1]));
}

std::vector<std::string> axisNamesOf(const Job& job) {
  return axisNames(job.transform().axes, job.data().rank());
}

std::vector<std::string> axisNames(const std::vector<int>& axes, int rank) {
  std::vector<std::string> names(axes.size());
  std::ranges::transform(axes, names.begin(), [rank](int axis) { return axisName(axis, rank); });
  return names;
}

}  // namespace fscope
