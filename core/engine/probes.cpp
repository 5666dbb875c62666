#include "core/engine/probes.h"

#include <numbers>
#include <numeric>

#include "core/data/axes.h"

namespace fscope {
namespace {

/// With the columns' spacing last.
Metric metricOf(const Calibration& calibration, const LayerPlane& plane) {
  const std::vector<int> axes{plane.rowAxis < 0 ? plane.columnAxis : plane.rowAxis, plane.columnAxis};
  return findMetric(calibration, axes).value_or(Metric{{1, 1}, "px"});
}

double plainValue(const Job& job, Layer layer, std::complex<double> value) {
  return job.isComplex(layer) ? std::abs(value) : value.real();
}

Report curveOf(const std::string& unit, Column along, Column values) {
  Report report{.values = {{.key = "unit", .data = unit}}, .curve = Report::Curve{along.key, {values.key}}};
  report.table = Table{.columns = {std::move(along), std::move(values)}};
  return report;
}

/// Amplitudes from zero frequency to Nyquist, in `fineness` steps for each bin.
std::vector<double> amplitudesOf(Engine& engine, const std::vector<double>& values, Index fineness,
                                 const Progress& progress) {
  const Index count = std::ssize(values);
  Array series({count}, SampleType::Float64);
  std::ranges::copy(values, series.values<double>().begin());
  Recipe recipe = Recipe()
                      .add(DetrendStep{Trend::Mean})
                      .add(WindowStep{WindowKind::Hann})
                      .add(PadStep{{fineness * count}});
  recipe.output = {.part = Part::Magnitude, .half = true};
  Job job(series, recipe);
  job.provisional = true;  // Its length changes with every drag, and is worth no GPU plan.
  Array magnitudes = engine.output(job, progress);
  engine.forget(series);
  std::vector<double> amplitudes;
  // Hann sums to half the count, and each frequency has a mirror image.
  for (const double magnitude : magnitudes.values<double>())
    amplitudes.push_back(4 * magnitude / static_cast<double>(count));
  if (fineness * count % 2 == 0) amplitudes.back() /= 2;
  return amplitudes;
}

/// In steps.
std::optional<double> fringePeriod(Engine& engine, const std::vector<double>& values,
                                   const Progress& progress) {
  constexpr Index fineness = 8;
  constexpr Index fewestFringes = 3;
  if (std::ssize(values) < 4 * fewestFringes) return std::nullopt;
  const std::vector<double> amplitudes = amplitudesOf(engine, values, fineness, progress);
  const auto first = amplitudes.begin() + (2 * fewestFringes - 1) * fineness / 2;
  const auto top = std::max_element(first, amplitudes.end() - 1);
  const auto powerIn = [](auto begin, auto end) { return std::inner_product(begin, end, begin, 0.0); };
  const double lobe =
      powerIn(std::max(first, top - 2 * fineness), top + std::min(2 * fineness, amplitudes.end() - top));
  // Noise gives its strongest lobe a large share only of a short line.
  const double leastShare = std::min(0.9, 0.4 + 16 / static_cast<double>(values.size()));
  const double curvature = 2 * top[0] - top[-1] - top[1];
  const double level = std::abs(values.front());
  if (top[-1] > top[0] || curvature <= 0 || *top < 1e-6 * level ||
      lobe < leastShare * powerIn(first, amplitudes.end()) || *top < 0.25 * std::ranges::max(amplitudes))
    return std::nullopt;
  return static_cast<double>(fineness * std::ssize(values)) /
         (static_cast<double>(top - amplitudes.begin()) + (top[1] - top[-1]) / (2 * curvature));
}

/// The samples around some points, with their weights.
struct Interpolation {
  std::vector<std::vector<Index>> samples;
  std::vector<std::pair<Index, double>> shares;  ///< For each: the step that it counts for, and its weight.

  /// Adds nothing for a point outside the plane.
  void add(const LayerPlane& plane, const Shape& shape, LayerPlane::Point point, Index step) {
    const std::array lengths{shape[plane.columnAxis], plane.rowAxis < 0 ? 1 : shape[plane.rowAxis]};
    for (int corner = 0; corner < 4; ++corner) {
      std::vector<Index> sample = plane.position;
      double weight = 1;
      for (int along = 0; along < 2; ++along) {
        const Index index = static_cast<Index>(std::floor(point[along])) + (corner >> along & 1);
        weight *= index >= 0 && index < lengths[along]
                      ? 1 - std::abs(point[along] - static_cast<double>(index))
                      : 0;
        if (along == 0 || plane.rowAxis >= 0) sample[along == 0 ? plane.columnAxis : plane.rowAxis] = index;
      }
      if (weight <= 0) continue;
      samples.push_back(std::move(sample));
      shares.emplace_back(step, weight);
    }
  }
};

}  // namespace

Span spanBetween(const Calibration& calibration, const LayerPlane& plane, LayerPlane::Point from,
                 LayerPlane::Point to) {
  const Metric metric = metricOf(calibration, plane);
  const double across = (to[0] - from[0]) * metric.spacing[1], down = (to[1] - from[1]) * metric.spacing[0];
  return {std::hypot(across, down), metric.unit,
          std::fmod(std::atan2(-down, across) * 180 / std::numbers::pi + 360, 180)};
}

Calibration calibrateBySpan(Calibration calibration, const LayerPlane& plane, const Span& span, double length,
                            const std::string& unit) {
  if (!(length > 0) || !std::isfinite(length) || span.length <= 0) fail("a length must be positive");
  const Metric metric = metricOf(calibration, plane);
  if (plane.rowAxis >= 0) {
    if (isFrameAxis(calibration[plane.rowAxis]) != isFrameAxis(calibration[plane.columnAxis]))
      fail("a ruler calibrates only a plane whose axes are of one kind");
    calibration[plane.rowAxis] = makeScale(metric.spacing[0] * length / span.length, unit);
  }
  calibration[plane.columnAxis] = makeScale(metric.spacing[1] * length / span.length, unit);
  return calibration;
}

Report profileBetween(Engine& engine, const Job& job, const LayerPlane& plane, LayerPlane::Point from,
                      LayerPlane::Point to, int width, const Progress& progress) {
  const Shape shape = job.shapeOf(plane.layer);
  const Span span = spanBetween(job.calibration(), plane, from, to);
  const double across = to[0] - from[0], down = to[1] - from[1];
  const double steps = std::max(1.0, std::ceil(std::hypot(across, down) - 1e-9));
  // At right angles in the specimen, which is not so in samples unless those are square.
  const Metric metric = metricOf(job.calibration(), plane);
  const double ratio = std::pow(metric.spacing[0] / metric.spacing[1], 2);
  const double norm = std::max(1e-300, std::hypot(down * ratio, across));

  std::vector<double> sums(static_cast<std::size_t>(steps) + 1), weights(sums.size());
  Interpolation some;
  for (Index step = 0; step < std::ssize(sums); ++step) {
    for (int line = 0; line < width; ++line) {
      const double share = static_cast<double>(step) / steps, aside = (line - (width - 1) / 2.0) / norm;
      some.add(plane, shape,
               {from[0] + share * across - aside * down * ratio, from[1] + share * down + aside * across},
               step);
    }
    if (some.samples.size() < 1 << 16 && step + 1 < std::ssize(sums)) continue;
    const auto values = engine.valuesAt(job, plane.layer, some.samples, false, progress);
    for (std::size_t at = 0; at < values.size(); ++at) {
      sums[some.shares[at].first] += some.shares[at].second * plainValue(job, plane.layer, values[at]);
      weights[some.shares[at].first] += some.shares[at].second;
    }
    some = {};
  }
  std::vector<double> distances, values;
  for (std::size_t step = 0; step < sums.size(); ++step) {
    if (weights[step] == 0) continue;
    distances.push_back(span.length * static_cast<double>(step) / steps);
    values.push_back(sums[step] / weights[step]);
  }
  const std::optional<double> period = fringePeriod(engine, values, progress);
  Report report =
      curveOf(span.unit, {"distance", "distance", span.unit, distances}, {"value", "value", "", values});
  if (period) report.values.push_back({"period", "period", span.unit, *period * span.length / steps});
  return report;
}

BoxStatistics statisticsIn(Engine& engine, const Job& job, const LayerPlane& plane, Range rows, Range columns,
                           const Progress& progress) {
  const Shape shape = job.shapeOf(plane.layer);
  const auto within = [&](Range range, int axis) {
    return axis < 0 ? Range{0, 1} : Range{std::max<Index>(range.begin, 0), std::min(range.end, shape[axis])};
  };
  rows = within(rows, plane.rowAxis);
  columns = within(columns, plane.columnAxis);
  if (rows.length() <= 0 || columns.length() <= 0) return {};
  Recipe recipe = job.recipe();
  recipe.output = {.layer = plane.layer};
  const Job whole = job.with(recipe);
  const bool isSource = job.isSource(plane.layer);
  std::vector<Range> box(plane.position.size());
  std::ranges::transform(plane.position, box.begin(), [](Index at) { return Range{at, at + 1}; });
  box[plane.columnAxis] = columns;

  BoxStatistics found;
  // About the first value, so that a large level costs no digits.
  double level = 0, sum = 0, squares = 0;
  const Index band = std::max<Index>(1, (1 << 20) / columns.length());
  for (Index top = rows.begin; top < rows.end; top += band) {
    progress.check();
    if (plane.rowAxis >= 0) box[plane.rowAxis] = {top, std::min(top + band, rows.end)};
    const Array values = isSource ? job.data().cropped(box) : engine.output(whole, progress, box);
    for (Index at = 0; at < values.size(); ++at) {
      const double value = plainValue(job, plane.layer, values.at(at));
      if (found.count++ == 0) level = value;
      sum += value - level;
      squares += (value - level) * (value - level);
    }
  }
  const auto count = static_cast<double>(found.count);
  found.mean = level + sum / count;
  found.deviation = count > 1 ? std::sqrt(std::max(0.0, squares - sum * sum / count) / (count - 1)) : 0;
  return found;
}

Report courseAt(Engine& engine, const Job& job, Layer layer, const std::vector<Index>& sample, int axis,
                const Progress& progress) {
  const Metric metric = requireMetric(job.calibration(), {axis});
  const Index first = layer == Layer::Image ? 0 : job.transform().region[axis].begin;
  std::vector<std::vector<Index>> samples(job.shapeOf(layer)[axis], sample);
  std::vector<double> positions, values;
  for (Index at = 0; at < std::ssize(samples); ++at) {
    samples[at][axis] = at;
    positions.push_back(static_cast<double>(first + at) * metric.spacing[0]);
  }
  for (const std::complex<double> value : engine.valuesAt(job, layer, samples, false, progress))
    values.push_back(plainValue(job, layer, value));
  const std::string name = isFrameAxis(job.calibration()[axis]) ? "t" : axisName(axis, job.data().rank());
  return curveOf(metric.unit, {"position", name, metric.unit, positions}, {"value", "value", "", values});
}

Report spectrumOfCourse(Engine& engine, const Report& course, const Progress& progress) {
  const std::vector<double>& positions = course.table->numbers("position");
  if (positions.size() < 2) fail("a spectrum needs two samples or more");
  const std::vector<double> amplitudes = amplitudesOf(engine, course.table->numbers("value"), 1, progress);
  std::vector<double> frequencies(amplitudes.size());
  for (std::size_t bin = 0; bin < frequencies.size(); ++bin)
    frequencies[bin] =
        static_cast<double>(bin) / (static_cast<double>(positions.size()) * (positions[1] - positions[0]));
  const auto& unit = course.get<std::string>("unit");
  return curveOf(unit, {"frequency", "frequency", "cycles/" + unit, frequencies},
                 {"amplitude", "amplitude", "", amplitudes});
}

}  // namespace fscope
