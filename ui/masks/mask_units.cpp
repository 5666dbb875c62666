#include "ui/masks/mask_units.h"

#include <cmath>
#include <numbers>

namespace fscope::ui {

std::vector<double> cyclesPerPixel(const std::vector<double>& vector, const std::string& unit,
                                   const Job& job) {
  std::vector<double> cycles = job.binsOf(vector, unit);
  for (std::size_t at = 0; at < cycles.size(); ++at) cycles[at] /= job.binsPerCycle(job.transform().axes[at]);
  return cycles;
}

double radiusOf(const std::vector<double>& cycles, const Job& job, const std::string& unit) {
  const std::vector<double> spacing = job.spacingIn(unit);
  double radius = 0;
  for (std::size_t at = 0; at < cycles.size(); ++at) radius = std::hypot(radius, cycles[at] / spacing[at]);
  return radius;
}

std::vector<double> withPeriod(std::vector<double> cycles, const Job& job, double period,
                               const std::string& unit) {
  if (period <= 0) fail("a period must be positive");
  if (std::isinf(1 / radiusOf(cycles, job, unit))) cycles.back() = 1;
  const double factor = 1 / radiusOf(cycles, job, unit) / period;
  for (double& component : cycles) component *= factor;
  return cycles;
}

std::vector<double> withAngle(std::vector<double> cycles, const Job& job, double degrees) {
  const auto metric = findMetric(job.calibration(), job.transform().axes);
  const std::vector<double> spacing = metric ? metric->spacing : job.spacingIn("px");
  const std::size_t x = cycles.size() - 1;
  const std::size_t y = x - 1;
  const double radius = std::hypot(cycles[x] / spacing[x], cycles[y] / spacing[y]);
  const double angle = degrees * std::numbers::pi / 180;
  cycles[x] = radius * std::cos(angle) * spacing[x];
  // A cosine spectrum shows only positive frequencies.
  cycles[y] = (job.transform().basis == Basis::Cosine ? std::abs(std::sin(angle)) : -std::sin(angle)) *
              radius * spacing[y];
  return cycles;
}

}  // namespace fscope::ui
