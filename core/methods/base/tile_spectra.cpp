#include "core/methods/base/tile_spectra.h"

#include "core/data/axes.h"
#include "core/kernels/base/windows.h"
#include "core/methods/base/measuring.h"
#include "core/pipeline/fields.h"

namespace fscope {
namespace {

Shape tileCounts(const Job& job, Index tile) {
  const Region& region = job.transform().region;
  if (job.transform().axes.size() > 3) fail("tiles have at most three axes; name them (--axes)");
  if (tile < 4) fail("a tile takes at least 4 samples along each axis, and there are {}", tile);
  Shape counts;
  for (int axis = 0; axis < std::ssize(region); ++axis) {
    const Index length = region[axis].length();
    if (job.transform().transforms(axis) && length < tile)
      fail("a tile of {} is longer than axis {}, which has {}; choose a smaller one (--tile)", tile,
           axisName(axis, job.data().rank()), length);
    counts.push_back(job.transform().transforms(axis) ? tilesAlong(length, tile) : length);
  }
  return counts;
}

/// Batches of equal size, with so many samples that a GPU is busy.
WorkGrid batchGrid(Demand& demand, const Transform& transform, Index tile, Index tiles) {
  constexpr Index batchSamples = Index{1} << 24;
  Shape shape(transform.axes.size(), tile);
  const Index batches = ceilDiv(tiles, std::max<Index>(1, batchSamples / elementCount(shape)));
  shape.insert(shape.begin(), ceilDiv(tiles, batches));
  expectTransforms(demand, shape, static_cast<double>(batches));
  return {demand, shape, axesFrom(1, static_cast<int>(shape.size())), transform.precision, transform.real};
}

}  // namespace

TileSpectra::TileSpectra(Demand& demand, const Job& job, Index tile, const std::vector<int>& order)
    : job_(job),
      tile_(tile),
      counts_(alongAxes(tileCounts(job, tile), order)),
      hops_(alongAxes(denseStrides(job.data().shape()), order)),
      calibration_(alongAxes(job.calibration(), order)),
      grid_(batchGrid(demand, job.transform(), tile, elementCount(counts_))),
      source_(demand.source(job.data())),
      values_(grid_.reserve(demand)),
      totals_(demand.buffer<Complex<double>>(batch())),
      window_(demand.buffer<double>(tile)) {
  for (std::size_t index = 0; index < order.size(); ++index) {
    if (!job.transform().transforms(order[index])) continue;
    hops_[index] *= hop();
    if (auto& spacing = calibration_[index].spacing) *spacing *= static_cast<double>(hop());
  }
}

void TileSpectra::transform(Workbench& bench, Index first) const {
  Samples samples = boxField<float>(bench[source_], job_.data(), job_.transform().region).samples;
  samples.strides =
      overFourAxes(alongAxes(denseStrides(job_.data().shape()), job_.transform().axes), Index{0});
  const Geometry& geometry = grid_.geometry();
  visitValue(geometry.precision, geometry.realSignal, [&]<class Value>(Value) {
    using Real = RealOf<Value>;
    auto* window = reinterpret_cast<Real*>(bench[window_]);
    if (first == 0) {
      std::vector<Real> weights(tile_);
      for (Index index = 0; index < tile_; ++index)
        weights[index] = static_cast<Real>(
            windowAt(WindowKind::Hann, static_cast<double>(index) / static_cast<double>(tile_)));
      bench.upload(window, weights);
    }
    bench.run(GatherTiles<Value>{samples,
                                 overFourAxes(counts_, 1),
                                 overFourAxes(hops_, Index{0}),
                                 first,
                                 window,
                                 geometry.signal<Value>(bench[values_]),
                                 {&bench[totals_]->re, 2 * batch()}});
    grid_.forward(bench, bench[values_]);
    bench.run(RemoveTileMeans<Real>{geometry.spectrum<Complex<Real>>(bench[values_]), bench[totals_]});
  });
}

}  // namespace fscope
