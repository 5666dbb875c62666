#include "core/pipeline/averaging.h"

#include "core/data/host_room.h"
#include "core/kernels/average.h"
#include "core/kernels/tile_pairs.h"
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

/// Powers add up however two tiles are mixed, and PairTiles prepares only the usual ones.
bool suitsPairs(const Transform& transform) {
  return transform.tile > 0 && transform.tile % PairTiles::atOnce == 0 && transform.real &&
         transform.basis == Basis::Fourier && transform.averagedPart == Part::Power &&
         transform.precision == Precision::Single && transform.axes.size() > 1 &&
         transform.axes.back() + 1 == std::ssize(transform.signalShape) &&
         transform.paddedShape == transform.signalShape && transform.window != WindowKind::None &&
         transform.window != WindowKind::Periodic &&
         (transform.trend == Trend::None || transform.trend == Trend::Mean) &&
         !SetAside::isNeededBy(transform);
}

}  // namespace

TileBatches::TileBatches(const Transform& transform)
    : geometry(Geometry::ofWork(transform)),
      hop(static_cast<int>(transform.tile / 2)),
      tileAxis(transform.tile > 0 ? lastAxis - static_cast<int>(transform.signalShape.size()) : -1) {
  const Position region = geometry.arrange(transform.forFiltering().signalShape, 1);
  for (int axis = geometry.grid.firstAxis; axis < maxAxes && hop > 0; ++axis)
    tiles[axis] = static_cast<int>(tilesAlong(region[axis], transform.tile));
  Index room = bytesAtOnce() / geometry.bytes();
  for (int spare = tileAxis, axis = lastAxis; spare >= 0 && axis >= lastAxis - 1 && room > 1;
       --spare, --axis) {
    geometry.grid.extents[spare] = static_cast<int>(ceilDiv(tiles[axis], ceilDiv(tiles[axis], room)));
    room /= tiles[axis];
  }
  arePaired = tileAxis >= 0 && geometry.grid.extents[tileAxis] > 1 && suitsPairs(transform);
  if (!arePaired) return;
  geometry.grid.extents[tileAxis] = (geometry.grid.extents[tileAxis] + 1) / 2;
  geometry.realSignal = false;
}

Index TileBatches::spectraIn(const Position& counts) const {
  return Domain{arePaired ? movedTo(counts, tileAxis, (counts[tileAxis] + 1) / 2) : counts}.rows();
}

void TileBatches::forEach(const std::function<void(const Position&, const Position&)>& use) const {
  const int across = tileAxis >= 0 ? geometry.grid.extents[tileAxis] * (arePaired ? 2 : 1) : 1;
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

Averaging::Averaging(const Transform& transform, const TileBatches& batches)
    : transform_(transform),
      batches_(batches),
      mean_(Geometry::ofSpectrum(transform)),
      summed_(mean_),
      perTile_(Geometry::ofWork(transform).grid.frames() / mean_.grid.frames()) {
  constexpr Index enoughTotals = 1 << 18, mostCopies = 256;
  summed_.realSignal = batches.geometry.realSignal;
  const Index spectra = batches.geometry.grid.frames() / mean_.grid.frames();
  copies_ = std::clamp<Index>(
      std::min(spectra / AccumulatePart<float>::atOnce, enoughTotals / valuesIn(summed_)), 1, mostCopies);
}

Index Averaging::bytes() const { return copies_ * valuesIn(summed_) * Index{sizeof(double)}; }

void Averaging::add(Workbench& bench, void* spectra, const Position& counts, void* totals) {
  visitValue(mean_.precision, mean_.realSpectrum(), [&]<class Value>(Value) {
    bench.run(AccumulatePart<Value>{
        summed_.spectrum<Value>(spectra), batches_.spectraIn(counts) * perTile_ * valuesIn(summed_),
        static_cast<double*>(totals), copies_ * valuesIn(summed_), transform_.averagedPart,
        static_cast<RealOf<Value>>(normScale(transform_)), cosineNormOf(transform_), added_ == 0});
  });
  added_ += Domain{counts}.rows() * perTile_;
}

void Averaging::finish(Workbench& bench, void* totals, void* target) const {
  visitValue(mean_.precision, mean_.realSpectrum(), [&]<class Value>(Value) {
    bench.run(FinishAverage<Value>{
        {static_cast<double*>(totals), summed_.grid, summed_.spectrum<Value>(totals).pitch},
        static_cast<int>(copies_),
        batches_.arePaired,
        mean_.spectrum<Value>(target),
        transform_.averagedPart,
        static_cast<double>(added_),
        normScale(transform_),
        cosineNormOf(transform_)});
  });
}

}  // namespace fscope
