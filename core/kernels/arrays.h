#pragma once

#include "core/kernels/base/block.h"
#include "core/kernels/base/mask_space.h"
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
    const bool hasRow = from[0] >= 0 && from[1] >= 0 && from[2] >= 0;
    const auto fill = [&](auto read) {
      xs.each([&](int x) {
        const int column = hasRow ? sampleAt(x, lastAxis) : -1;
        out[x] = column < 0 ? makeValue<Value>(0) : read(column) * scale;
      });
    };
    if (source.data == nullptr || !hasRow) return fill([](int) { return makeValue<Value>(1); });
    source.visitRow<Value>(from, fill);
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
  Block<Complex<Real>> spectrum;
  Block<Complex<Real>> other;
  Product product;
  Real scale;
  double balance = 0;

  Domain domain() const { return {spectrum.slots(), product >= Product::Wiener ? 8 : 1}; }

  HOST_DEVICE double bendAlong(int axis, int bin) const {
    return spectrum.grid.transforms(axis)
               ? 2 - 2 * std::cos(2 * pi<double> * bin / spectrum.grid.extents[axis])
               : 0;
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    using Wide = Complex<double>;
    Complex<Real>* values = spectrum.row(row);
    const Position& lengths = other.grid.extents;
    const Complex<Real>* factors =
        other.row({row[0] % lengths[0], row[1] % lengths[1], row[2] % lengths[2], 0});
    if (product < Product::Wiener) {
      return xs.each([=, real = scale, imaginary = product == Product::Correlation ? -scale : scale](int x) {
        values[x] = values[x] * Complex<Real>{factors[x].re * real, factors[x].im * imaginary};
      });
    }
    const double rowBend = bendAlong(0, row[0]) + bendAlong(1, row[1]) + bendAlong(2, row[2]);
    xs.each([&](int x) {
      const auto value = valueAs<Wide>(values[x]) * scale, factor = valueAs<Wide>(factors[x]);
      if (product == Product::Phase) {
        const double size = std::hypot(factor.re, factor.im);
        values[x] =
            valueAs<Complex<Real>>((size > 0 ? Wide{factor.re / size, factor.im / size} : Wide{1, 0}) *
                                   std::hypot(value.re, value.im));
        return;
      }
      const double bend = rowBend + bendAlong(lastAxis, x);
      const double divisor = power(factor) + balance * bend * bend;
      values[x] = valueAs<Complex<Real>>(value * conjugate(factor) * (divisor > 0 ? 1 / divisor : 0));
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
    xs.each([=, factor = scale, starts = isFirst](int x) {
      out[x] = starts ? in[x] * factor : out[x] + in[x] * factor;
    });
  }
};

enum class Arithmetic { Add, Subtract, Multiply, Divide };

/// Value by value. Its sum counts the divisions by zero.
template <class Value>
struct CombineValues {
  Samples first;
  Samples second;
  Arithmetic arithmetic;
  bool conjugates;
  double epsilon;
  Block<Value> target;
  Sums sums;

  Domain domain() const { return {target.grid.extents, 8}; }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    using Wide = std::conditional_t<isComplexValue<Value>, Complex<double>, double>;
    Value* out = target.row(row);
    const Index start = offsetOf(row, first.strides), otherStart = offsetOf(row, second.strides);
    xs.each([&](int x) {
      const auto a = first.atOffset<Wide>(start + x), given = second.atOffset<Wide>(otherStart + x);
      const Wide b = conjugates ? conjugate(given) : given;
      if (arithmetic != Arithmetic::Divide) {
        out[x] = valueAs<Value>(arithmetic == Arithmetic::Add        ? a + b
                                : arithmetic == Arithmetic::Subtract ? a - b
                                                                     : a * b);
        return;
      }
      // By the size twice, since its square may not be a double.
      const double size = std::hypot(std::hypot(realPart(b), imagPart(b)), std::sqrt(epsilon));
      if (size == 0) xs.add(0, 1);
      const Wide turned = a * makeValue<Wide>(realPart(b) / size, -imagPart(b) / size);
      out[x] = makeValue<Value>(realPart(turned) / size, imagPart(turned) / size);
    });
  }
};

FSCOPE_KERNEL_OVER_VALUES(PlaceSamples);
FSCOPE_KERNEL_OVER_REALS(MultiplySpectra);
FSCOPE_KERNEL_OVER_VALUES(SampleMask);
FSCOPE_KERNEL_OVER_VALUES(AddPart);
FSCOPE_KERNEL_OVER_VALUES(CombineValues);

}  // namespace fscope
