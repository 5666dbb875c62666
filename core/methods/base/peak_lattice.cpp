#include "core/methods/base/peak_lattice.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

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

std::vector<Peak> peaksIn(const Report& report) {
  const Table& table = *report.table;
  std::vector<Peak> peaks(table.rows());
  for (std::size_t row = 0; row < peaks.size(); ++row) {
    Frequency& frequency = peaks[row].frequency;
    frequency = {.unit = report.get<std::string>("unit"),
                 .radius = 1 / table.numbers("period")[row],
                 .angle = table.numbers("angle")[row]};
    for (const Column& column : table.columns) {
      if (column.isComponent)
        (column.key == "bin" ? frequency.bin : frequency.cycles)
            .push_back(std::get<std::vector<double>>(column.cells)[row]);
    }
    if (frequency.bin.size() > 2) frequency.elevation = table.numbers("elevation")[row];
    peaks[row].amplitude = table.numbers("amplitude")[row];
    peaks[row].contrast = table.numbers("contrast")[row];
  }
  return peaks;
}

SpotStep spotAt(const Peak& peak, const Job& job, double soft) {
  SpotStep spot{.centre = job.spacingIn(peak.frequency.unit), .unit = "px", .style = {false, soft}};
  double distance = 0;
  for (const double bin : peak.frequency.bin) distance = std::hypot(distance, bin);
  spot.radius = std::clamp(distance - std::max(soft / 2, 0.5), 0.0, spot.radius);
  std::ranges::transform(spot.centre, peak.frequency.cycles, spot.centre.begin(), std::multiplies<>());
  return spot;
}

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
