#pragma once

#include "core/kernels/arrays.h"
#include "core/pipeline/geometry.h"
#include "core/schedule/workbench.h"

namespace fscope {

/// Reserves Fourier transforms over some axes of a shape, for buffers that a method fills and reads itself.
class WorkGrid {
 public:
  using Buffer = Demand::Piece<std::byte>;

  /// An array where kernels read it.
  struct Content {
    const std::byte* samples;  ///< Null for ones.
    SampleType type;
    Shape shape;  ///< Of the grid's rank.
    std::vector<Index> strides = denseStrides(shape);
  };

  WorkGrid(Demand& demand, const Shape& shape, const std::vector<int>& axes, Precision precision, bool real);

  const Geometry& geometry() const { return geometry_; }
  Buffer reserve(Demand& demand) const { return demand.buffer<std::byte>(geometry_.bytes()); }

  /// From the grid's first sample on. Of the padding, half follows the content's end and half precedes its
  /// start.
  void place(Workbench& bench, const Content& content, Beyond beyond, void* target, double scale = 1) const;
  /// With the content's middle sample first, and zeros around it.
  void placeCentred(Workbench& bench, const Content& content, void* target) const;

  void copy(Workbench& bench, const std::byte* signal, void* target) const;

  void forward(Workbench& bench, void* data) const { bench.fft(forward_, data); }
  /// Unnormalised.
  void inverse(Workbench& bench, void* data) const { bench.fft(inverse_, data); }

  /// place() and forward(), with no copy where the content is the signal already.
  void transform(Workbench& bench, const Content& content, Beyond beyond, void* target) const;

  /// A spectrum by one of the other grid, which has as many frames or one. It is scaled for the way back.
  void multiply(Workbench& bench, void* spectrum, const WorkGrid& otherGrid, void* other, Product product,
                double balance = 0) const;

  /// A box of a signal.
  Array take(Workbench& bench, void* data, const std::vector<Range>& box, double scale = 1) const;
  void takeInto(Workbench& bench, void* data, const std::vector<Range>& box, double scale,
                Array& result) const;

 private:
  void fill(Workbench& bench, const Content& content, const Shape& shift, const Shape& turn, Beyond beyond,
            void* target, double scale) const;

  Shape shape_;
  bool real_;
  Geometry geometry_;
  Demand::Fft forward_, inverse_;
  Buffer exchange_;
};

/// A box of an array whose `samples` are where kernels read them. It repeats along leading axes that it
/// lacks.
WorkGrid::Content contentOf(const std::byte* samples, const Array& array, const std::vector<Range>& box);

}  // namespace fscope
