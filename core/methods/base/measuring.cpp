#include "core/methods/base/measuring.h"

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

void requireVariation(const Job& job, std::string_view subject) {
  const Transform& transform = job.transform();
  if (transform.transformSize() == 1 ||
      isConstant(job.data(), transform.stored ? Region() : transform.region))
    fail("{} constant, so there is nothing to measure", subject);
}

Report reportOn(const Job& job, const std::string& unit) {
  Report report{.values = {{.key = "axes", .data = axisNamesOf(job)}}, .notices = axisNotices(job)};
  if (unit.empty()) return report;
  report.values.push_back({.key = "unit", .data = unit});
  report.values.push_back({.key = "frequency_unit", .data = "1/" + unit});
  return report;
}

std::vector<std::string> axisNamesOf(const Job& job) {
  std::vector<std::string> names;
  for (const int axis : job.transform().axes) names.push_back(axisName(axis, job.data().rank()));
  return names;
}

}  // namespace fscope
