#include "core/methods/base/peak_lattice.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace fscope {
namespace {

double product(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double degreesBetween(const std::vector<double>& a, const std::vector<double>& b) {
  return std::acos(std::clamp(product(a, b) / std::sqrt(product(a, a) * product(b, b)), -1.0, 1.0)) * 180 /
         std::numbers::pi;
}

/// So much of a lattice's first peak, and so much of its second.
Peak mixOf(const ExplainingLattice& lattice, double one, double other) {
  Peak peak = lattice.first;
  Frequency& mix = peak.frequency;
  for (std::size_t axis = 0; axis < mix.bin.size(); ++axis) {
    mix.bin[axis] = one * mix.bin[axis] + other * lattice.second.frequency.bin[axis];
    mix.cycles[axis] = one * mix.cycles[axis] + other * lattice.second.frequency.cycles[axis];
  }
  mix.radius = std::sqrt(product(mix.cycles, mix.cycles));
  return peak;
}

/// Adds the point at `indices` over `parts`, and takes the two shortest vectors.
void include(ExplainingLattice& lattice, std::array<long, 2> indices, long parts) {
  // By Euclid's steps, until the second vector has no first index.
  std::array<long, 2> lead{parts, 0};
  while (indices[0] != 0) {
    const long times = lead[0] / indices[0];
    lead = std::exchange(indices, {lead[0] - times * indices[0], lead[1] - times * indices[1]});
  }
  const long height = std::gcd(parts, indices[1]);
  const auto share = [=](long index) { return static_cast<double>(index) / static_cast<double>(parts); };
  lattice = {mixOf(lattice, share(lead[0]), share(lead[1])), mixOf(lattice, 0, share(height)),
             lattice.cells * static_cast<int>(parts * parts / std::abs(lead[0] * height)),
             lattice.unexplained};
  do {
    if (lattice.second.frequency.radius < lattice.first.frequency.radius)
      std::swap(lattice.first, lattice.second);
    const std::vector<double>& shorter = lattice.first.frequency.cycles;
    lattice.second =
        mixOf(lattice,
              -std::rint(product(shorter, lattice.second.frequency.cycles) / product(shorter, shorter)), 1);
  } while (lattice.second.frequency.radius < lattice.first.frequency.radius);
}

ExplainingLattice refined(ExplainingLattice result, const std::vector<Peak>& strong, int mostCells) {
  for (const Peak& peak : strong) {
    const Lattice lattice = latticeOf(result.first, result.second);
    const double along = product(lattice.a, peak.frequency.cycles),
                 across = product(lattice.b, peak.frequency.cycles);
    const auto liesOn = [&](int parts) {
      const Frequency nearest =
          mixOf(result, std::rint(along * parts) / parts, std::rint(across * parts) / parts).frequency;
      const double miss = std::sqrt(std::inner_product(
          nearest.bin.begin(), nearest.bin.end(), peak.frequency.bin.begin(), 0.0, std::plus<>(),
          [](double one, double other) { return (one - other) * (one - other); }));
      // The finer a lattice is, the nearer any peak is to it by chance.
      return miss < (parts == 1 ? peak.width / 2 + 0.1 * (std::abs(along) + std::abs(across))
                                : peak.width / 6) &&
             std::abs(std::remainder(along * parts, 1)) + std::abs(std::remainder(across * parts, 1)) < 0.25;
    };
    int parts = 1;
    while (parts <= 8 && !liesOn(parts)) ++parts;
    if (parts > 8 || result.cells * parts > mostCells)
      ++result.unexplained;
    else if (parts > 1)
      include(result, {std::lround(along * parts), std::lround(across * parts)}, parts);
  }
  return result;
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
    peaks[row].width = table.numbers("width")[row];
    peaks[row].periodError = table.numbers("period_error")[row];
  }
  return peaks;
}

SpotStep spotAt(const Peak& peak, const Job& job, double soft) {
  SpotStep spot{.centre = job.spacingIn(peak.frequency.unit), .unit = "px", .style = {false, soft}};
  double distance = 0;
  for (const double bin : peak.frequency.bin) distance = std::hypot(distance, bin);
  spot.radius = std::clamp(distance - std::max(soft / 2, 0.5), 0.0, std::max(spot.radius, 1.2 * peak.width));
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

ExplainingLattice latticeExplaining(const Peak& first, const Peak& second, const std::vector<Peak>& others) {
  std::vector<Peak> strong = others;
  std::erase_if(strong, [&](const Peak& peak) {
    return peak.amplitude < std::min(first.amplitude, second.amplitude) / 20;
  });
  ExplainingLattice own = refined({first, second}, strong, 1);
  // The peaks of other domains fall on a fine enough lattice by chance, so a large cell needs many, and must
  // leave few.
  for (const int mostCells : {49, 4}) {
    ExplainingLattice finer = refined({first, second}, strong, mostCells);
    const int gained = own.unexplained - finer.unexplained;
    // A cell that fits only a few times into the region is no period of it.
    const std::vector<double>& shortest = finer.first.frequency.bin;
    if (product(shortest, shortest) >= 16 && gained * gained * 4 >= finer.cells &&
        gained >= (finer.cells > 4 ? 4 : 1) * finer.unexplained)
      return finer;
  }
  return own;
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
