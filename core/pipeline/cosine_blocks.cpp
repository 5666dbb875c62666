#include "core/pipeline/cosine_blocks.h"

#include "core/data/host_room.h"
#include "core/kernels/cosine_blocks.h"

namespace fscope {
namespace {

template <class Real, int Side>
void multiplyBlocks(Workbench& bench, const Geometry& geometry, bool isInverse, void* data) {
  const int components = geometry.realSignal ? 1 : 2, pitch = components * geometry.grid.extents[lastAxis];
  const Block<Real> values{
      static_cast<Real*>(data), {movedTo(geometry.grid.extents, lastAxis, pitch)}, pitch};
  const auto multiply = [&](int axis, int start, int length, int blocks) {
    if (length < 2 || blocks == 0) return;
    MultiplyBlocks<Real, Side> kernel{values, components, axis, start, length, blocks};
    for (int from = 0; from < length; ++from) {
      for (int to = 0; to < Side; ++to) {
        const int own = std::min(to, length - 1), bin = isInverse ? from : own,
                  sample = isInverse ? own : from;
        kernel.weights[from].values[to] =
            static_cast<Real>(std::sqrt((bin == 0 ? 1.0 : 2.0) / length) *
                              std::cos(pi<double> * (sample + 0.5) * bin / length));
      }
    }
    bench.run(kernel);
  };
  for (int axis = geometry.grid.firstAxis; axis < maxAxes; ++axis) {
    const int length = geometry.grid.extents[axis], whole = length / geometry.block;
    multiply(axis, 0, geometry.block, whole);
    multiply(axis, whole * geometry.block, length % geometry.block, 1);
  }
}

}  // namespace

CosineBlocks::CosineBlocks(Demand& demand, const Geometry& geometry, Direction direction)
    : geometry_(geometry), direction_(direction), scratch_(demand.scratch(0)) {
  for (unsigned edges = 0; edges < 1U << maxAxes && !areShort(); ++edges) addKind(demand, edges);
}

bool CosineBlocks::areShort() const {
  return geometry_.block <= (geometry_.precision == Precision::Single ? 16 : 8);
}

/// `edges` has a bit for each axis along which the blocks are those at the far edge.
void CosineBlocks::addKind(Demand& demand, unsigned edges) {
  const Position& extents = geometry_.grid.extents;
  const std::vector<Index> dense = denseStrides({extents.begin(), extents.end()});
  Index offset = 0;
  Position counts{};
  Strides hops{};
  Shape sides;
  std::vector<Index> strides;
  for (int axis = 0; axis < maxAxes; ++axis) {
    const int block = geometry_.grid.transforms(axis) ? geometry_.block : 1, whole = extents[axis] / block;
    const bool isEdge = (edges >> axis & 1) != 0;
    const int side = isEdge ? extents[axis] % block : block;
    counts[axis] = isEdge ? 1 : whole;
    if (side == 0 || counts[axis] == 0) return;
    hops[axis] = block * dense[axis];
    offset += isEdge ? whole * hops[axis] : 0;
    if (side == 1) continue;
    sides.push_back(side);
    strides.push_back(dense[axis]);
  }
  if (sides.empty()) return;
  const Transform transform{.axes = axesFrom(0, static_cast<int>(sides.size())),
                            .signalShape = sides,
                            .paddedShape = sides,
                            .basis = Basis::Cosine,
                            .precision = geometry_.precision,
                            .real = geometry_.realSignal};
  Geometry batch = Geometry::ofWork(transform);
  const Index all = Domain{counts}.totalCost(),
              room = std::min(Index{32} << 20, bytesAtOnce()) / batch.bytes();
  batch.grid.extents = movedTo(batch.grid.extents, batch.grid.firstAxis - 1,
                               static_cast<int>(ceilDiv(all, ceilDiv(all, std::max<Index>(1, room)))));
  scratch_ = demand.scratch(std::max(scratch_.count(), batch.bytes()));
  kinds_.push_back({offset,
                    counts,
                    hops,
                    overFourAxes(strides, Index{0}),
                    transform,
                    {demand, batch, direction_},
                    demand.buffer<std::byte>(Tables(transform).bytes())});
}

template <class Value>
void CosineBlocks::transformKind(Workbench& bench, const Kind& kind, Value* data) const {
  const Tables tables(kind.transform, bench[kind.tables]);
  bench.upload(bench[kind.tables], tables.contents(bench.progress()));
  const Geometry& batch = kind.change.geometry();
  const Index all = Domain{kind.counts}.totalCost();
  // An inverse FFT multiplies by its size.
  const auto scale = static_cast<RealOf<Value>>(
      direction_ == Direction::Inverse ? 1 / static_cast<double>(batch.transformSize()) : 1);
  for (Index first = 0; first < all; first += batch.grid.frames()) {
    const auto move = [&](bool gathers) {
      Block<Value> frames = gathers == (direction_ == Direction::Forward)
                                ? batch.signal<Value>(bench[scratch_])
                                : batch.spectrum<Value>(bench[scratch_]);
      frames.grid.extents = movedTo(frames.grid.extents, frames.grid.firstAxis - 1,
                                    static_cast<int>(std::min(batch.grid.frames(), all - first)));
      bench.run(MoveBlocks<Value>{data + kind.offset, kind.counts, kind.hops, kind.strides, first, frames,
                                  gathers, scale});
    };
    move(true);
    kind.change.apply(bench, tables, bench[scratch_]);
    move(false);
  }
}

void CosineBlocks::apply(Workbench& bench, void* data) const {
  const bool isInverse = direction_ == Direction::Inverse;
  visitValue(geometry_.precision, geometry_.realSignal, [&]<class Value>(Value) {
    for (const Kind& kind : kinds_) transformKind(bench, kind, static_cast<Value*>(data));
    if (geometry_.block <= 8)
      multiplyBlocks<RealOf<Value>, 8>(bench, geometry_, isInverse, data);
    else if (areShort())
      multiplyBlocks<float, 16>(bench, geometry_, isInverse, data);
  });
}

}  // namespace fscope
