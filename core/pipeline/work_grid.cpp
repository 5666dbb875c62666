#include "core/pipeline/work_grid.h"

#include "core/pipeline/extraction.h"
#include "core/pipeline/fields.h"

namespace fscope {

WorkGrid::WorkGrid(Demand& demand, const Shape& shape, const std::vector<int>& axes, Precision precision,
                   bool real)
    : shape_(shape),
      real_(real),
      geometry_({.axes = axes, .precision = precision, .real = real}, shape),
      forward_(demand.fft(geometry_.fft(Direction::Forward), Direction::Forward)),
      inverse_(demand.fft(geometry_.fft(Direction::Inverse), Direction::Inverse)),
      exchange_(demand.exchange<std::byte>()) {
  checkShape(shape);
}

void WorkGrid::fill(Workbench& bench, const Content& content, const Shape& shift, const Shape& turn,
                    Beyond beyond, void* target, double scale) const {
  visitValue(geometry_.precision, geometry_.realSignal, [&]<class Value>(Value) {
    bench.run(
        PlaceSamples<Value>{{content.samples, content.type, geometry_.arrange(content.strides, Index{0})},
                            geometry_.arrange(content.shape, 1),
                            geometry_.arrange(shift, 0),
                            geometry_.arrange(turn, 1),
                            beyond,
                            static_cast<RealOf<Value>>(scale),
                            geometry_.signal<Value>(target)});
  });
}

void WorkGrid::place(Workbench& bench, const Content& content, Beyond beyond, void* target,
                     double scale) const {
  Shape turn(shape_.size());
  std::ranges::transform(shape_, content.shape, turn.begin(),
                         [](Index length, Index own) { return length - (length - own) / 2; });
  fill(bench, content, {}, turn, beyond, target, scale);
}

void WorkGrid::placeCentred(Workbench& bench, const Content& content, void* target) const {
  Shape middle = content.shape;
  for (Index& length : middle) length /= 2;
  fill(bench, content, middle, shape_, Beyond::Zero, target, 1);
}

void WorkGrid::copy(Workbench& bench, const std::byte* signal, void* target) const {
  visitValue(geometry_.precision, geometry_.realSignal, [&]<class Value>(Value) {
    const Block<Value> block = geometry_.signal<Value>(target);
    const Position& extents = block.grid.extents;
    const Index plane = Index{extents[2]} * block.pitch;
    bench.run(PlaceSamples<Value>{{signal, typeOfValue<Value>, {extents[1] * plane, plane, block.pitch, 1}},
                                  extents,
                                  {},
                                  extents,
                                  Beyond::Zero,
                                  1,
                                  block});
  });
}

void WorkGrid::transform(Workbench& bench, const Content& content, Beyond beyond, void* target) const {
  const SampleType type = floatingType(geometry_.precision, !geometry_.realSignal);
  // cuFFT reads real samples in pairs.
  const bool isSignal = content.type == type && content.shape == shape_ &&
                        content.strides == denseStrides(shape_) &&
                        reinterpret_cast<std::uintptr_t>(content.samples) % 16 == 0 &&
                        geometry_.order == Position{0, 1, 2, 3} && geometry_.transformSize() > 1;
  if (!isSignal) place(bench, content, beyond, target);
  bench.fft(forward_, target, isSignal ? content.samples : nullptr);
}

void WorkGrid::multiply(Workbench& bench, void* spectrum, const WorkGrid& otherGrid, void* other,
                        Product product, double balance) const {
  visitPrecision(geometry_.precision, [&]<class Real>(Real) {
    bench.run(MultiplySpectra<Real>{geometry_.spectrum<Complex<Real>>(spectrum),
                                    otherGrid.geometry_.spectrum<Complex<Real>>(other), product,
                                    static_cast<Real>(geometry_.inverseScale()), balance});
  });
}

Array WorkGrid::take(Workbench& bench, void* data, const std::vector<Range>& box, double scale) const {
  Array result(lengthsOfBox(box), floatingType(geometry_.precision, !real_));
  takeInto(bench, data, box, scale, result);
  return result;
}

void WorkGrid::takeInto(Workbench& bench, void* data, const std::vector<Range>& box, double scale,
                        Array& result) const {
  visitPrecision(geometry_.precision, [&]<class Real>(Real) {
    extract(bench, exchange_, signalField<Real>(geometry_, data, scale), box, Part::Complex, result);
  });
}

WorkGrid::Content contentOf(const std::byte* samples, const Array& array, const std::vector<Range>& box) {
  WorkGrid::Content content{samples, array.type(), {}, denseStrides(array.shape())};
  content.strides.insert(content.strides.begin(), box.size() - array.rank(), 0);
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    content.samples += box[axis].begin * content.strides[axis] * sampleBytes(array.type());
    content.shape.push_back(box[axis].length());
  }
  return content;
}

}  // namespace fscope
