#include "core/engine/demand.h"

#include <algorithm>

#include "core/engine/tables.h"
#include "core/kernels/base/masks.h"

namespace fscope {

ScratchLayout::ScratchLayout(const Transform& transform) {
  const auto take = [this](bool needed, Index size) {
    return std::exchange(bytes, bytes + (needed ? roundUp(size, bufferAlignment) : 0));
  };
  const Geometry averaged = Geometry::ofSpectrum(transform);
  const Index workBytes = Geometry::ofWork(transform).bytes();
  const Index values =
      averaged.bytes() / sampleBytes(floatingType(transform.precision, !averaged.realSpectrum()));
  spare = take(transform.block > 0, workBytes);
  smooth = take(transform.window == WindowKind::Periodic, Geometry::ofSmooth(transform).bytes());
  work = take(transform.isAveraged(), workBytes);
  totals = take(transform.isAveraged(), values * Index{sizeof(double)});
}

Needs::Needs(const Demand& demand) {
  const auto addTransform = [this](const Geometry& geometry, Direction direction) {
    const auto layout = geometry.fft(direction);
    if (layout && std::ranges::find(transforms, *layout) == transforms.end()) transforms.push_back(*layout);
  };
  const auto addSource = [this](const Transform& transform) {
    inputBytes += elementCount(transform.sourceShape) * sampleBytes(transform.sourceType);
  };
  const auto addSpectrum = [&](const Transform& transform) {
    totalBytes += Geometry::ofSpectrum(transform).bytes() + Tables(transform).bytes();
    if (transform.stored) return;
    scratchBytes = std::max(scratchBytes, ScratchLayout(transform).bytes);
    addTransform(Geometry::ofWork(transform), Direction::Forward);
    if (transform.window != WindowKind::Periodic || transform.axes.size() == 1) return;
    addTransform(Geometry::ofSmooth(transform), Direction::Forward);
    addTransform(Geometry::ofSmooth(transform), Direction::Inverse);
  };

  const Transform& transform = demand.transform;
  const Transform plain = transform.plain();
  const Geometry filtered = Geometry::ofWork(plain);
  addSource(transform);
  if (demand.spectrum) addSpectrum(transform);
  if (demand.needsPlain() && !(demand.spectrum && plain == transform)) addSpectrum(plain);
  if (demand.masks > 0) totalBytes += maskTableBytes(demand.masks);
  totalBytes += demand.results * (filtered.bytes() + energyBytes);
  if (demand.roundTrip) addTransform(filtered, Direction::Forward);
  if (demand.roundTrip || demand.results > 0) {
    addTransform(filtered, Direction::Inverse);
    scratchBytes = std::max(scratchBytes, ScratchLayout(plain).bytes);
  }
  if (demand.partner) {
    addSource(*demand.partner);
    addSpectrum(*demand.partner);
  }
  if (demand.crossSpectrum) {
    scratchBytes = std::max(scratchBytes, Geometry::ofFrame(transform).bytes());
    addTransform(Geometry::ofFrame(transform), Direction::Inverse);
  }
  spectrumBytes = Geometry::ofSpectrum(transform).bytes();
  // At most what a large picture takes. It follows the source, so that resizing a region leaves it alone.
  const Index usual = std::clamp(elementCount(transform.sourceShape) * 4, Index{128} << 10, Index{16} << 20);
  exchangeBytes = std::max(demand.exchangeBytes, usual);
  totalBytes += inputBytes + scratchBytes + exchangeBytes;
}

Index maskTableBytes(int masks) { return roundUp(masks, 32) * Index{sizeof(Mask<double>)}; }

}  // namespace fscope
