#include "core/pipeline/averaging.h"

#include "core/data/host_room.h"
#include "core/kernels/average.h"
#include "core/pipeline/spectrum.h"

namespace fscope {
namespace {

Index valuesIn(const Geometry& spectrum) {
  return spectrum.bytes() / sampleBytes(floatingType(spectrum.precision, !spectrum.realSpectrum()));
}

CosineNorm cosineNormOf(const Transform& transform) {
  const bool isLogarithm = transform.basis == Basis::Cosine && transform.averagedPart == Part::LogMagnitude;
  return {isLogarithm ? transform.norm : Norm::Ortho, static_cast<int>(transform.block)};
}

}  // namespace

TileBatches::TileBatches(const Transform& transform)
    : geometry(Geometry::ofWork(transform)),
      hop(static_cast<int>(transform.tile / 2)),
      tileAxis(transform.tile > 0 ? lastAxis - static_cast<int>(transform.signalShape.size()) : -1) {
  const Position region = geometry.arrange(transform.forFiltering().signalShape, 1);
  for (int axis = geometry.grid.firstAxis; axis < maxAxes && hop > 0; ++axis)
    tiles[axis] = static_cast<int>(region[axis] - transform.tile) / hop + 1;
  Index room = bytesAtOnce() / geometry.bytes();
  for (int spare = tileAxis, axis = lastAxis; spare >= 0 && axis >= lastAxis - 1 && room > 1;
       --spare, --axis) {
    geometry.grid.extents[spare] = static_cast<int>(ceilDiv(tiles[axis], ceilDiv(tiles[axis], room)));
    room /= tiles[axis];
  }
}

void TileBatches::forEach(const std::function<void(const Position&, const Position&)>& use) const {
  const int across = tileAxis >= 0 ? geometry.grid.extents[tileAxis] : 1;
  const int down = tileAxis >= 1 ? geometry.grid.extents[tileAxis - 1] : 1;
  for (int plane = 0; plane < tiles[0] * tiles[1]; ++plane) {
    for (int y = 0; y < tiles[2]; y += down) {
      for (int x = 0; x < tiles[3]; x += across) {
        const Position counts = movedTo({1, 1, 1, 1}, tileAxis, std::min(across, tiles[3] - x));
        use({plane / tiles[1] * hop, plane % tiles[1] * hop, y * hop, x * hop},
            movedTo(counts, tileAxis - 1, std::min(down, tiles[2] - y)));
      }
    }
  }
}

Averaging::Averaging(const Transform& transform, const Geometry& batch)
    : transform_(transform),
      mean_(Geometry::ofSpectrum(transform)),
      perTile_(Geometry::ofWork(transform).grid.frames() / mean_.grid.frames()) {
  constexpr Index enoughTotals = 1 << 18;
  const Index spectra = batch.grid.frames() / mean_.grid.frames();
  copies_ =
      std::max<Index>(1, std::min(spectra / AccumulatePart<float>::atOnce, enoughTotals / valuesIn(mean_)));
}

Index Averaging::bytes() const { return copies_ * valuesIn(mean_) * Index{sizeof(double)}; }

void Averaging::add(Workbench& bench, void* spectra, Index tiles, void* totals) {
  visitValue(mean_.precision, mean_.realSpectrum(), [&]<class Value>(Value) {
    bench.run(AccumulatePart<Value>{
        mean_.spectrum<Value>(spectra), tiles * perTile_ * valuesIn(mean_), static_cast<double*>(totals),
        copies_ * valuesIn(mean_), transform_.averagedPart, static_cast<RealOf<Value>>(normScale(transform_)),
        cosineNormOf(transform_), added_ == 0});
  });
  added_ += tiles * perTile_;
}

void Averaging::finish(Workbench& bench, void* totals, void* target) const {
  visitValue(mean_.precision, mean_.realSpectrum(), [&]<class Value>(Value) {
    const Block<Value> spectrum = mean_.spectrum<Value>(target);
    bench.run(FinishAverage<Value>{{static_cast<double*>(totals), spectrum.grid, spectrum.pitch},
                                   static_cast<int>(copies_),
                                   spectrum,
                                   transform_.averagedPart,
                                   static_cast<double>(added_),
                                   normScale(transform_),
                                   cosineNormOf(transform_)});
  });
}

}  // namespace fscope
