#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/mask_space.h"
#include "core/kernels/base/parts.h"
#include "core/kernels/base/samples.h"

// Kernels that work on two arrays.

namespace fscope {

/// What lies beyond an array's edges.
enum class Beyond { Zero, Nearest, Mirror };

/// Fills a buffer with an array. Position p takes sample p + shift, less the buffer's length from `turn` on,
/// so that what lies before the array's start comes at the buffer's end.
template <class Value>
struct PlaceSamples {
  Samples source;  ///< Without data, every sample is 1.
  Position extents;
  Position shift;
  Position turn;
  Beyond beyond;
  RealOf<Value> scale;
  Block<Value> target;
  int begin = greater(0, -shift[lastAxis]);  ///< The column of the array's first.

  Domain domain() const { return {target.grid.extents}; }

  /// -1 for none.
  HOST_DEVICE int sampleAt(int position, int axis) const {
    const int moved = position + shift[axis];
    const int own = moved < turn[axis] ? moved : moved - target.grid.extents[axis];
    if (own >= 0 && own < extents[axis]) return own;
    const int reflected = beyond == Beyond::Nearest ? own : own < 0 ? -1 - own : 2 * extents[axis] - 1 - own;
    return beyond == Beyond::Zero ? -1 : greater(0, lesser(reflected, extents[axis] - 1));
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Value* out = target.row(row);
    const Position from{sampleAt(row[0], 0), sampleAt(row[1], 1), sampleAt(row[2], 2), 0};
    if (from[0] < 0 || from[1] < 0 || from[2] < 0)
      return xs.each([=](int x) { out[x] = makeValue<Value>(0); });
    const int move = shift[lastAxis];
    const int end =
        source.data == nullptr ? begin : greater(begin, lesser(turn[lastAxis], extents[lastAxis]) - move);
    const auto fill = [&](int x) {
      const int column = sampleAt(x, lastAxis);
      out[x] = column < 0               ? makeValue<Value>(0)
               : source.data == nullptr ? makeValue<Value>(scale)
                                        : source.at<Value>(movedTo(from, lastAxis, column)) * scale;
    };
    xs.within(0, begin).each(fill);
    xs.within(end, target.length()).each(fill);
    if (begin == end) return;
    const auto copy = [&](auto read) {
      xs.within(begin, end)
          .map([=](int x) { return read(x + move); },
               [=, factor = scale](int x, Value value) { out[x] = value * factor; });
    };
    // Real samples often go into a complex transform.
    if (isComplexValue<Value> && !isComplex(source.type)) {
      return source.visitRow<RealOf<Value>>(
          from, [&](auto read) { copy([=](int x) { return makeValue<Value>(read(x)); }); });
    }
    source.visitRow<Value>(from, copy);
  }
};

enum class Product {
  Convolution,
  Correlation,
  Wiener,  ///< The inverse of a convolution, held back by the Laplacian.
  Phase,   ///< The first's magnitude with the second's phase.
};

/// Changes a spectrum by another, which has as many frames or one.
template <class Real>
struct MultiplySpectra {
  static constexpr int shortRow = 160;

  Block<Complex<Real>> spectrum;
  Block<Complex<Real>> other;
  Product product;
  Real scale;
  double balance = 0;

  Domain domain() const { return {spectrum.slots(), product >= Product::Wiener ? 2 : 1}; }

  /// 2 - 2 cos(2 pi bin / length)
  HOST_DEVICE static Real bendAt(int bin, int length) {
    return 4 * power(sineNearZero(static_cast<Real>(lesser(bin, length - bin)) *
                                  (pi<Real> / static_cast<Real>(length))));
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    using Value = Complex<Real>;
    Value* values = spectrum.row(row);
    const Position& lengths = other.grid.extents;
    const Value* factors = other.row({row[0] % lengths[0], row[1] % lengths[1], row[2] % lengths[2], 0});
    const auto change = [&](auto changed) {
      xs.map([=, unit = scale](int x) { return changed(x, values[x] * unit, valueAs<Value>(factors[x])); },
             [=](int x, Value value) { values[x] = valueAs<Value>(value); });
    };
    if (product < Product::Wiener) {
      return change(
          [sign = product == Product::Correlation ? Real(-1) : Real(1)](int, Value value, Value factor) {
            return value * Value{factor.re, factor.im * sign};
          });
    }
    if (product == Product::Phase) {
      return change([](int, Value value, Value factor) {
        const Real size = magnitude(factor), divisor = size > 0 ? size : 1;
        return Value{size > 0 ? factor.re / divisor : 1, factor.im / divisor} * magnitude(value);
      });
    }
    Real rowBend = 0;
    FSCOPE_UNROLL
    for (int axis = 0; axis < lastAxis; ++axis)
      rowBend += spectrum.grid.transforms(axis) ? bendAt(row[axis], spectrum.grid.extents[axis]) : 0;
    change([=, length = spectrum.length(), weight = static_cast<Real>(lesser(balance, 1e30))](
               int x, Value value, Value factor) {
      const Real divisor = power(factor) + weight * power(rowBend + bendAt(x, length));
      const Real safe = divisor > 0 ? divisor : 1;
      return value * Value{factor.re / safe, -factor.im / safe};
    });
  }
};

/// Multiplies factors, which are stored as a spectrum is, by the nearest value of a mask that is laid out as
/// the spectrum is shown.
template <class Value>
struct SampleMask {
  Samples mask;  ///< Without data, the factors are set to 1.
  MaskSpace<RealOf<Value>> space;
  Block<Value> factors;

  Domain domain() const { return {factors.slots(), 16}; }

  FSCOPE_OUTLINE HOST_DEVICE Value at(Position bin) const {
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis) {
      if (!space.fourier || !space.grid.transforms(axis)) continue;
      const int length = space.shownExtents[axis];
      bin[axis] =
          (static_cast<int>(std::rint(space.binAlong(axis, bin[axis]))) + length / 2 + length) % length;
    }
    return mask.at<Value>(bin);
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    Value* out = factors.row(row);
    xs.each([&](int x) {
      const Position bin = movedTo(row, lastAxis, factors.binAt(x) % factors.length());
      out[x] = mask.data == nullptr ? makeValue<Value>(1)
               : space.mirrored
                   ? out[x] * (at(bin) + conjugate(at(space.grid.mirror(bin)))) * RealOf<Value>(0.5)
                   : out[x] * at(bin);
    });
  }
};

/// Adds a multiple of a part of one signal to another.
template <class Value>
struct AddPart {
  Block<Value> source;
  Position corner;
  Position extents;
  RealOf<Value> scale;
  bool isFirst;  ///< The target counts as 0.
  Block<Value> target;

  Domain domain() const { return {extents}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const Value* in =
        source.row({row[0] + corner[0], row[1] + corner[1], row[2] + corner[2], 0}) + corner[lastAxis];
    Value* out = target.row(row);
    if (isFirst) xs.each([=](int x) { out[x] = makeValue<Value>(0); });
    xs.map([=, factor = scale](int x) { return out[x] + in[x] * factor; },
           [=](int x, Value value) { out[x] = valueAs<Value>(value); });
  }
};

FSCOPE_KERNEL_OVER_VALUES(PlaceSamples);
FSCOPE_KERNEL_OVER_REALS(MultiplySpectra);
FSCOPE_KERNEL_OVER_VALUES(SampleMask);
FSCOPE_KERNEL_OVER_VALUES(AddPart);

}  // namespace fscope
