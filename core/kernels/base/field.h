#pragma once

#include "core/data/choices.h"
#include "core/kernels/base/block.h"

namespace fscope {

/// A cosine coefficient under `norm`, over the orthonormal one, along one axis.
HOST_DEVICE inline double cosineNormFactor(Norm norm, int index, int length, int block) {
  if (norm == Norm::Ortho) return 1;
  const int start = block > 0 ? index / block * block : 0;
  const double twice = 2.0 * (block > 0 ? lesser(block, length - start) : length);
  const double backward = std::sqrt(index == start ? 2 * twice : twice);
  return norm == Norm::Backward ? backward : backward / twice;
}

/// An image or a spectrum as the user sees it: whole, scaled, centred if need be, with its axes in any
/// order. This is where mirror, conjugate, shift and packing are undone.
template <class Real>
struct Field {
  using Value = Complex<Real>;

  Samples samples;
  Storage storage = Storage::Dense;
  Position extents{1, 1, 1, 1};
  Position origin{};  ///< Where bin 0 appears.
  std::array<bool, maxAxes> transformed{};
  int halvedAxis = lastAxis;
  Real scale = 1;
  bool centredPhase = false;
  Position phaseOrigin{};  ///< The sample from which a centred phase is measured.
  Norm cosineNorm = Norm::Ortho;
  int cosineBlock = 0;

  /// The same field with axis order[i] as axis i.
  Field permuted(const Position& order) const {
    Field result = *this;
    for (int axis = 0; axis < maxAxes; ++axis) {
      const int from = order[axis];
      result.samples.strides[axis] = samples.strides[from];
      result.extents[axis] = extents[from];
      result.origin[axis] = origin[from];
      result.transformed[axis] = transformed[from];
      result.phaseOrigin[axis] = phaseOrigin[from];
      if (from == halvedAxis) result.halvedAxis = axis;
    }
    return result;
  }

  FSCOPE_OUTLINE HOST_DEVICE Value at(Position position) const {
    const Position bin = binAt(position);
    const bool isMirrored =
        storage == Storage::Hermitian && 2 * along(bin, halvedAxis) > along(extents, halvedAxis);
    const auto stored = samples.at<Value>(isMirrored ? mirror(bin) : slotOf(bin));
    const Value value = (isMirrored ? conjugate(stored) : stored) * scale;
    return hasBinFactor() ? value * valueAs<Value>(binFactor(bin)) : value;
  }

  /// Calls `visitor(lanes, read)` for pieces that together cover `xs`; read(x) is the value at column x.
  /// `xs` may be no longer than the lanes' scratch.
  template <class Lanes, class Visitor>
  HOST_DEVICE void visitRow(const Position& row, const Lanes& xs, const Visitor& visitor) const {
    const Position bin = movedTo(binAt(row), lastAxis, 0);
    const bool isSimple = !hasBinFactor() && samples.strides[lastAxis] == 1 &&
                          (storage == Storage::Dense || halvedAxis == lastAxis);
    if (isSimple && samples.type == typeOfValue<Value> && storage != Storage::Reordered) {
      visitComplexRow(bin, xs, visitor);
    } else if (isSimple && !isComplex(samples.type) && storage == Storage::Dense && origin[lastAxis] == 0) {
      samples.visitRow<Real>(bin, [&](auto read) {
        visitor(xs, [read, factor = scale](int x) { return Value{read(x) * factor, 0}; });
      });
    } else if (isSimple && samples.type == typeOfValue<Real> && storage != Storage::Dense) {
      const Real* values = samples.as<Real>() + offsetOf(slotOf(bin), samples.strides);
      visitor(xs, [=, length = extents[lastAxis], isPacked = storage == Storage::PackedCosine,
                   factor = scale](int x) {
        return Value{values[isPacked ? packedSlot(x, length) : reorderedSlot(x, length)] * factor, 0};
      });
    } else {
      visitor(xs, [this, row](int x) { return at(movedTo(row, lastAxis, x)); });
    }
  }

  HOST_DEVICE bool hasBinFactor() const { return centredPhase || cosineNorm != Norm::Ortho; }

 private:
  template <class Lanes, class Visitor>
  HOST_DEVICE void visitComplexRow(const Position& bin, const Lanes& xs, const Visitor& visitor) const {
    const int length = extents[lastAxis];
    const int zero = origin[lastAxis];
    const Real factor = scale;
    const auto visitUpwards = [&](int begin, int end, const Value* values, int first) {
      visitor(xs.within(begin, end), [=](int x) { return values[Index{x} - first] * factor; });
    };
    const Value* direct = samples.as<Value>() + offsetOf(bin, samples.strides);
    const int directEnd = storage == Storage::Hermitian ? lesser(length, zero + length / 2 + 1) : length;
    visitUpwards(zero, directEnd, direct, zero);
    if (storage != Storage::Hermitian) return visitUpwards(0, zero, direct, zero - length);
    const Value* mirrored = samples.as<Value>() + offsetOf(mirror(bin), samples.strides);
    const Index top = zero > 0 ? zero : length;
    const Lanes part = zero > 0 ? xs.within(0, zero) : xs.within(directEnd, length);
    visitor(part, [=, read = part.backwards(mirrored, top)](int x) { return conjugate(read(x)) * factor; });
  }

  HOST_DEVICE Position binAt(Position position) const {
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis)
      position[axis] += position[axis] < origin[axis] ? extents[axis] - origin[axis] : -origin[axis];
    return position;
  }

  HOST_DEVICE Position mirror(Position bin) const {
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis)
      bin[axis] = transformed[axis] ? mirrorBin(bin[axis], extents[axis]) : bin[axis];
    return bin;
  }

  HOST_DEVICE Position slotOf(Position bin) const {
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis) {
      if (storage == Storage::Reordered && transformed[axis])
        bin[axis] = reorderedSlot(bin[axis], extents[axis]);
      if (storage == Storage::PackedCosine && axis == halvedAxis)
        bin[axis] = packedSlot(bin[axis], extents[axis]);
    }
    return bin;
  }

  HOST_DEVICE Complex<double> binFactor(const Position& bin) const {
    double turns = 0;
    double factor = 1;
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis) {
      if (!transformed[axis]) continue;
      turns += static_cast<double>(Index{bin[axis]} * phaseOrigin[axis] % extents[axis]) / extents[axis];
      factor *= cosineNormFactor(cosineNorm, bin[axis], extents[axis], cosineBlock);
    }
    if (!centredPhase) return {factor, 0};
    // Half turns are all there is for even lengths, and they should leave a real value real.
    if (2 * turns == std::floor(2 * turns)) return {turns == std::floor(turns) ? factor : -factor, 0};
    return unitPhasor(turns) * factor;
  }
};

}  // namespace fscope
