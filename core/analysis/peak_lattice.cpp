#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/analysis/peaks.h"

namespace fscope {
namespace {

double product(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double degreesBetween(const std::vector<double>& a, const std::vector<double>& b) {
  return std::acos(std::clamp(product(a, b) / std::sqrt(product(a, a) * product(b, b)), -1.0, 1.0)) * 180 /
         std::numbers::pi;
}

}  // namespace

Lattice latticeOf(const Peak& first, const Peak& second) {
  const std::vector<double>& g = first.frequency.cycles;
  const std::vector<double>& h = second.frequency.cycles;
  const double determinant = product(g, g) * product(h, h) - std::pow(product(g, h), 2);
  // Orders of one reflection agree in direction only as well as they were measured: about half a degree.
  if (determinant <= 1e-4 * product(g, g) * product(h, h))
    fail("the two peaks lie on one line through zero frequency; choose two in different directions");
  Lattice lattice{.unit = first.frequency.unit};
  for (std::size_t axis = 0; axis < g.size(); ++axis) {
    lattice.a.push_back((product(h, h) * g[axis] - product(g, h) * h[axis]) / determinant);
    lattice.b.push_back((product(g, g) * h[axis] - product(g, h) * g[axis]) / determinant);
  }
  lattice.lengthA = std::sqrt(product(lattice.a, lattice.a));
  lattice.lengthB = std::sqrt(product(lattice.b, lattice.b));
  lattice.angle = degreesBetween(lattice.a, lattice.b);
  lattice.reciprocalAngle = degreesBetween(g, h);
  return lattice;
}

Calibration calibrateByPeak(const Job& job, const Peak& peak, double period, const std::string& unit) {
  if (!(period > 0) || !std::isfinite(period)) fail<UsageError>("a spacing must be a positive number");
  const std::vector<double> spacing = job.spacingIn(peak.frequency.unit);
  Calibration calibration = job.calibration();
  for (std::size_t index = 0; index < spacing.size(); ++index)
    calibration[job.transform().axes[index]] = makeScale(spacing[index] * period / peak.period(), unit);
  return calibration;
}

}  // namespace fscope
