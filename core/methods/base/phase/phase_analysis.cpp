#include "core/methods/base/phase/phase_analysis.h"

#include "core/kernels/strain.h"

namespace fscope {
namespace {

/// From the phase gradients of LatticeWaves to e_xx, e_xy, e_yx and e_yy: u = -G⁻¹P / 2π.
std::array<double, 16> strainMixture(const PhaseAnalysis::Spots& spots, const std::vector<double>& spacing) {
  const std::vector<double> g = spots[0].cyclesPerSample(), h = spots[1].cyclesPerSample();
  const double factor = -1 / (2 * pi<double> * (g[1] * h[0] - g[0] * h[1]));
  const double inverse[2][2] = {{h[0], -g[0]}, {-h[1], g[1]}};
  std::array<double, 16> mixture{};
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j) {
      for (int wave = 0; wave < 2; ++wave)
        mixture[4 * (2 * i + j) + 2 * wave + j] = factor * inverse[i][wave] * spacing[1 - i] / spacing[1 - j];
    }
  }
  return mixture;
}

}  // namespace

PhaseAnalysis::PhaseAnalysis(Demand& demand, const Job& job, Index planeSamples)
    : image(demand, job),
      grid_(demand, {image.rows(), image.columns()}, {0, 1}, image.precision(), false),
      realGrid_(demand, {image.rows(), image.columns()}, {0, 1}, image.precision(), true),
      spectrum_(realGrid_.reserve(demand)),
      waves_{grid_.reserve(demand), grid_.reserve(demand)},
      planes_(demand.buffer<std::byte>(planeSamples * sampleBytes(floatingType(image.precision(), false)))),
      sums_(demand.buffer<double>(12)) {}

template <class Real>
LatticeWaves<Real> PhaseAnalysis::lattice(Workbench& bench, const Spots& spots) const {
  LatticeWaves<Real> result{{}, image.rows(), image.columns()};
  for (int index = 0; index < 4; ++index) {
    result.waves[index / 2] = reinterpret_cast<const Complex<Real>*>(bench[waves_[index / 2]]);
    result.turns[index] = unitPhasor(-spots[index / 2].cyclesPerSample()[1 - index % 2]);
  }
  return result;
}

void PhaseAnalysis::refine(Workbench& bench, Spots& spots, const Region& reference) const {
  image.fill(bench, realGrid_.geometry(), bench[spectrum_]);
  realGrid_.forward(bench, bench[spectrum_]);
  std::array<double, 16> unmixed{};
  for (std::size_t index = 0; index < 4; ++index) unmixed[5 * index] = 1;
  for (int round = 0; round < 8; ++round) {
    for (const int wave : {0, 1})
      spots[wave].take(bench, realGrid_.geometry(), bench[spectrum_], grid_, bench[waves_[wave]], 2, true,
                       bench[sums_]);
    const std::vector<double> gradients = over(bench, spots, unmixed, reference).mean;
    double largest = 0;
    for (int index = 0; index < 4; ++index) {
      const int axis = 1 - index % 2;
      const double move = gradients[index] / (2 * pi<double>)*(axis == 0 ? image.rows() : image.columns());
      spots[index / 2].bins[axis] += move;
      largest = std::max(largest, std::abs(move) / spots[index / 2].widths()[axis]);
    }
    if (largest < 0.005) return;
  }
}

PhaseAnalysis::Statistics PhaseAnalysis::over(Workbench& bench, const Spots& spots,
                                              const std::array<double, 16>& mixture,
                                              const Region& box) const {
  const auto rows = static_cast<int>(box[0].length()), columns = static_cast<int>(box[1].length());
  const std::vector<double> sums = visitPrecision(image.precision(), [&]<class Real>(Real) {
    return bench.sum(MixGradients<Real>{lattice<Real>(bench, spots), mixture, static_cast<int>(box[0].begin),
                                        static_cast<int>(box[1].begin), rows, columns, 1, nullptr, 0},
                     sums_, 12);
  });
  Statistics statistics;
  for (int kind = 0; kind < 6; ++kind) {
    statistics.mean.push_back(sums[kind] / rows / columns);
    statistics.deviation.push_back(
        std::sqrt(std::max(0.0, sums[6 + kind] / rows / columns - power(statistics.mean.back()))));
  }
  return statistics;
}

PhaseAnalysis::Statistics PhaseAnalysis::strainOver(Workbench& bench, const Spots& spots,
                                                    const Region& box) const {
  return over(bench, spots, strainMixture(spots, image.metric().spacing), box);
}

Array PhaseAnalysis::planes(Workbench& bench, const Spots& spots, double scale, const Shape& shape, int first,
                            int stride) const {
  std::array<double, 16> mixture = strainMixture(spots, image.metric().spacing);
  for (double& share : mixture) share *= scale;
  return bench.bring(shape, floatingType(image.precision(), false), bench[planes_], [&](void* out) {
    visitPrecision(image.precision(), [&]<class Real>(Real) {
      bench.run(MixGradients<Real>{lattice<Real>(bench, spots),
                                   mixture,
                                   first,
                                   first,
                                   static_cast<int>(shape[1]),
                                   static_cast<int>(shape[2]),
                                   stride,
                                   static_cast<Real*>(out),
                                   static_cast<int>(shape[0]),
                                   {bench[sums_], 12}});
    });
  });
}

}  // namespace fscope
