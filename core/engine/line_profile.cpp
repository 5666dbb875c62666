#include "core/engine/line_profile.h"

#include <algorithm>
#include <cmath>

namespace fscope {

Report lineProfile(Engine& engine, const Job& job, const std::vector<Index>& from,
                   const std::vector<Index>& to, const Progress& progress) {
  if (std::ssize(from) != job.data().rank() || to.size() != from.size())
    fail("a line's ends need one index for every axis");
  Index steps = 0;
  for (std::size_t axis = 0; axis < from.size(); ++axis)
    steps = std::max(steps, std::abs(to[axis] - from[axis]));
  std::vector<std::vector<Index>> positions(steps + 1, from);
  for (Index step = 1; step <= steps; ++step) {
    for (std::size_t axis = 0; axis < from.size(); ++axis)
      positions[step][axis] +=
          std::llround(static_cast<double>((to[axis] - from[axis]) * step) / static_cast<double>(steps));
  }
  std::vector<double> span;
  for (const int axis : job.transform().axes) span.push_back(static_cast<double>(to[axis] - from[axis]));
  const Frequency whole = job.frequencyOfBin(span);
  const auto values = engine.valuesAt(job, Layer::Spectrum, positions, false, progress);
  std::vector<double> distance, frequency, magnitude;
  for (Index step = 0; step <= steps; ++step) {
    distance.push_back(whole.radius * static_cast<double>(step) /
                       static_cast<double>(std::max<Index>(steps, 1)));
    frequency.push_back(job.frequencyAt(positions[step]).radius);
    magnitude.push_back(std::abs(values[step]));
  }
  return {.values = {{.key = "unit", .data = whole.unit}},
          .table = Table{.columns = {{"distance", "distance", "cycles/" + whole.unit, distance},
                                     {"frequency", "frequency", "cycles/" + whole.unit, frequency},
                                     {"magnitude", "magnitude", "value", magnitude}}},
          .curve = Report::Curve{"distance", {"magnitude"}, true}};
}

}  // namespace fscope
