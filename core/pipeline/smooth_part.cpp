#include "core/pipeline/smooth_part.h"

#include "core/kernels/smooth_part.h"

namespace fscope {

SmoothPart::SmoothPart(Demand& demand, const Transform& transform, const Geometry& work) : geometry_(work) {
  geometry_.basis = Basis::Fourier;
  geometry_.block = 0;
  const Position lengths = work.arrange(transform.signalShape, 1);
  std::copy(lengths.begin() + work.grid.firstAxis, lengths.end(),
            &geometry_.grid.extents[work.grid.firstAxis]);
  if (transform.basis != Basis::Fourier || transform.paddedShape != transform.signalShape) {
    inverse_ = demand.fft(geometry_.fft(Direction::Inverse), Direction::Inverse);
    bytes_ = roundUp(geometry_.bytes(), bufferAlignment);
  }
  for (int axis = work.grid.firstAxis; axis < maxAxes; ++axis) {
    Geometry face = geometry_;
    face.realSignal = false;
    face.grid.extents[axis] = 1;
    faces_.push_back({face, demand.fft(face.fft(Direction::Forward), Direction::Forward), bytes_});
    bytes_ += roundUp(face.bytes(), bufferAlignment);
  }
}

void SmoothPart::add(Workbench& bench, const Input& input, void* spectrum, double scale) const {
  visitPrecision(geometry_.precision, [&]<class Real>(Real) {
    AddSmoothSpectrum<Real> kernel{geometry_.spectrum<Complex<Real>>(spectrum),
                                   {},
                                   input.tables.steps<Real>(),
                                   static_cast<Real>(scale),
                                   leavesSignal()};
    for (int axis = geometry_.grid.firstAxis; const Face& face : faces_) {
      kernel.faces[axis] = face.geometry.signal<Complex<Real>>(input.memory + face.offset);
      bench.run(FaceJumps<Real>{input.source, input.signal, input.trend, axis, kernel.faces[axis]});
      bench.fft(face.fft, kernel.faces[axis++].data);
    }
    bench.run(kernel);
  });
}

void* SmoothPart::signal(Workbench& bench, const Input& input) const {
  add(bench, input, input.memory, geometry_.inverseScale());
  bench.fft(inverse_.value(), input.memory);
  return input.memory;
}

void SmoothPart::subtractFrom(Workbench& bench, const Input& input, void* spectrum) const {
  add(bench, input, spectrum, -1);
}

}  // namespace fscope
