#include "core/pipeline/overlap.h"

#include "core/kernels/arrays.h"
#include "core/pipeline/fields.h"

namespace fscope {
namespace {

/// An axis that is shorter than a block has only one.
Shape offsetsOf(const Transform& transform) {
  Shape offsets(transform.signalShape.size(), 1);
  for (const int axis : transform.axes)
    offsets[axis] = transform.paddedShape[axis] < transform.block ? 1 : transform.block;
  return offsets;
}

Geometry withRoomForOffsets(const Transform& transform) {
  checkOverlap(transform);
  Shape shape = transform.paddedShape;
  const Shape offsets = offsetsOf(transform);
  for (const int axis : transform.axes) shape[axis] = roundUp(shape[axis] + offsets[axis] - 1, offsets[axis]);
  return {transform, shape};
}

}  // namespace

void checkOverlap(const Transform& transform) {
  constexpr Index mostOffsets = 4096;
  if (transform.stored) fail("only the blocks of an image can overlap, and these data are coefficients");
  if (const Index count = elementCount(offsetsOf(transform)); count > mostOffsets)
    fail("blocks of {} have {} offsets, and at most {} can overlap; take smaller blocks", transform.block,
         count, mostOffsets);
}

Overlap::Overlap(Demand& demand, const Transform& transform)
    : forward_(demand, withRoomForOffsets(transform), Direction::Forward),
      inverse_(demand, geometry(), Direction::Inverse),
      work_(demand.buffer<std::byte>(geometry().bytes())) {
  constexpr double secondsPerByteAndOffset = 2e-9;
  demand.takesAbout(secondsPerByteAndOffset * static_cast<double>(geometry().bytes()) *
                    static_cast<double>(elementCount(offsetsOf(transform))));
}

void Overlap::run(Workbench& bench, const Spectrum& spectrum, void* signal,
                  const std::function<void(void*)>& mask) const {
  const Transform& transform = spectrum.transform();
  const Samples source = samplesOf(bench[spectrum.source()], spectrum.data(), transform.region, geometry());
  const Position extents = geometry().arrange(transform.signalShape, 1),
                 offsets = geometry().arrange(offsetsOf(transform), 1);
  const Index count = elementCount(offsetsOf(transform));
  const Tables tables = spectrum.tables(bench);
  void* work = bench[work_];

  for (Index index = 0; index < count; ++index) {
    bench.progress().report("Overlapping blocks", static_cast<double>(index) / static_cast<double>(count));
    const Position corner = movedTo(rowAt(index / offsets[lastAxis], offsets), lastAxis,
                                    static_cast<int>(index % offsets[lastAxis]));
    visitValue(geometry().precision, geometry().realSignal, [&]<class Value>(Value) {
      bench.run(PlaceSamples<Value>{source,
                                    extents,
                                    {-corner[0], -corner[1], -corner[2], -corner[3]},
                                    geometry().grid.extents,
                                    Beyond::Mirror,
                                    1,
                                    geometry().signal<Value>(work)});
      forward_.apply(bench, tables, work);
      mask(work);
      inverse_.apply(bench, tables, work);
      bench.run(AddPart<Value>{geometry().signal<Value>(work), corner, extents,
                               1 / static_cast<RealOf<Value>>(count), index == 0,
                               spectrum.geometry().signal<Value>(signal)});
    });
  }
}

}  // namespace fscope
