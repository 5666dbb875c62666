#pragma once

#include <cstdint>
#include <cstring>
#include <limits>

#include "core/kernels/base/complex.h"

// The shapes of masks, in bins. Each has
//
//   bool adds() const;         it is a kept area: gains then start at 0, and such shapes come first
//   bool keepsOrigin() const;  zero frequency passes although it may lie outside
//   void visitRow(space, row, visitor) const;
//
// Unless the row is left as it is, visitRow calls visitor(change), where change(bin, gain) updates the gain
// at a bin of the last axis. A shape is listed in Mask, at the end.
namespace fscope {

/// Signed bins along the axes of a Grid, 0 along those that are not transformed.
template <class Real>
using Bins = std::array<Real, maxAxes>;

template <class Real>
HOST_DEVICE Real dot(const Bins<Real>& a, const Bins<Real>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/// The squared radius at which a row starts, after `metric` has scaled each axis.
template <class Real>
HOST_DEVICE Real rowSquareOf(const Bins<Real>& row, const Bins<Real>& metric) {
  const Bins<Real> scaled{row[0] * metric[0], row[1] * metric[1], row[2] * metric[2], 0};
  return dot(scaled, scaled);
}

/// The spectrum in which masks lie.
template <class Real>
struct MaskSpace {
  Grid grid;
  bool fourier = true;
  bool mirrored = true;  ///< A Fourier spectrum of real data.
  int block = 0;

  HOST_DEVICE Real binAlong(int axis, int index) const {
    const int length = grid.extents[axis];
    if (!grid.transforms(axis)) return 0;
    if (fourier) return static_cast<Real>(signedBin(index, length));
    if (block == 0) return static_cast<Real>(index);
    // A shorter block at the far edge has wider bins.
    const int own = index % block;
    return static_cast<Real>(own) * static_cast<Real>(lesser(block, length)) /
           static_cast<Real>(lesser(block, length - index + own));
  }

  HOST_DEVICE Bins<Real> binsAt(const Position& position) const {
    return {binAlong(0, position[0]), binAlong(1, position[1]), binAlong(2, position[2]),
            binAlong(3, position[3])};
  }

  /// A Nyquist bin stands for both signs of its frequency, and a cosine for both signs along y. Taking the
  /// greater of `inside` at either keeps a mask symmetric, so that real data stay real.
  template <class Inside>
  HOST_DEVICE Real atEitherSign(const Bins<Real>& bin, const Inside& inside) const {
    Bins<Real> other = bin;
    bool isAmbiguous = !fourier;
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis) {
      const bool flips =
          fourier ? -2 * bin[axis] == static_cast<Real>(grid.extents[axis]) : axis == lastAxis - 1;
      other[axis] = flips ? -bin[axis] : bin[axis];
      isAmbiguous = isAmbiguous || flips;
    }
    return isAmbiguous ? greater(inside(bin), inside(other)) : inside(bin);
  }
};

/// What the shapes share that keep or remove an area.
template <class Real>
struct Area {
  bool keep;
  Real soft;

  /// 1 well inside the cut-off, 0 well outside, and a raised cosine across it. A hard edge counts a bin on
  /// the cut-off as inside, also where rounding has moved it.
  HOST_DEVICE Real edge(Real distance, Real cutoff, Real size) const {
    const Real beyond = distance - cutoff;
    if (soft == 0) return beyond <= 4 * std::numeric_limits<Real>::epsilon() * size ? 1 : 0;
    if (2 * std::abs(beyond) >= soft) return beyond < 0 ? 1 : 0;
    return raisedCosine(beyond / soft);
  }

  FSCOPE_OUTLINE HOST_DEVICE static Real raisedCosine(Real across) {
    return Real(0.5) - Real(0.5) * std::sin(pi<Real> * across);
  }

  HOST_DEVICE Real inDisc(Real squaredDistance, Real radius) const {
    const Real reach = radius + soft + 1;
    return squaredDistance > reach * reach ? 0 : edge(std::sqrt(squaredDistance), radius, radius);
  }

  HOST_DEVICE void apply(Real share, Real& gain) const {
    if (share > 0) gain = keep ? greater(gain, share) : gain * (1 - share);
  }
};

template <class Real>
struct SpotShape {
  Area<Real> area;
  Real radius;
  Bins<Real> centre;

  bool adds() const { return area.keep; }
  bool keepsOrigin() const { return area.keep; }

  template <class Visitor>
  HOST_DEVICE void visitRow(const MaskSpace<Real>& space, const Bins<Real>& row,
                            const Visitor& visitor) const {
    // The squared distance along one axis to the centre, or with `sign` -1 to its mirror.
    const auto squaredGap = [&](Real sign, int axis, Real bin) {
      const Real gap = std::abs(bin - sign * centre[axis]);
      const Real shortest =
          space.fourier ? lesser(gap, std::abs(static_cast<Real>(space.grid.extents[axis]) - gap)) : gap;
      return shortest * shortest;
    };
    const auto rowGap = [&](Real sign) {
      return squaredGap(sign, 0, row[0]) + squaredGap(sign, 1, row[1]) + squaredGap(sign, 2, row[2]);
    };
    const Real near = rowGap(1);
    const Real far = space.mirrored ? rowGap(-1) : std::numeric_limits<Real>::infinity();
    if (area.inDisc(lesser(near, far), radius) == 0) return;
    visitor([&](Real bin, Real& gain) {
      const Real square = lesser(near + squaredGap(1, lastAxis, bin), far + squaredGap(-1, lastAxis, bin));
      area.apply(area.inDisc(square, radius), gain);
    });
  }
};

/// Rings and wedges measure in the widest bin, after `metric` has made lengths physical.
template <class Real>
struct RingShape {
  Area<Real> area;
  Real outer;  ///< Negative if it has none, as `inner`.
  Real inner;
  Bins<Real> metric;

  bool adds() const { return area.keep; }
  bool keepsOrigin() const { return false; }

  template <class Visitor>
  HOST_DEVICE void visitRow(const MaskSpace<Real>&, const Bins<Real>& row, const Visitor& visitor) const {
    const Real rowSquare = rowSquareOf(row, metric);
    if (outer >= 0 && area.inDisc(rowSquare, outer) == 0) return;
    visitor([rowSquare, step = metric[lastAxis], area = area, outer = outer, inner = inner](Real bin,
                                                                                            Real& gain) {
      const Real distance = std::sqrt(rowSquare + bin * step * bin * step);
      const Real inside = outer < 0 ? 1 : area.edge(distance, outer, outer);
      area.apply(inner < 0 ? inside : inside * (1 - area.edge(distance, inner, inner)), gain);
    });
  }
};

template <class Real>
struct WedgeShape {
  Area<Real> area;
  Bins<Real> metric;
  Complex<Real> direction;
  Complex<Real> opening;  ///< Half its width.

  static Complex<Real> turnedBy(double degrees) { return valueAs<Complex<Real>>(unitPhasor(degrees / 360)); }

  bool adds() const { return area.keep; }
  bool keepsOrigin() const { return area.keep; }

  HOST_DEVICE Real inside(const Bins<Real>& bin) const {
    const Complex<Real> wave{bin[3] * metric[3], -bin[2] * metric[2]};
    if (wave.re == 0 && wave.im == 0) return area.keep ? 1 : 0;
    const Complex<Real> turned = wave * conjugate(direction);
    const Real lengthwise = std::abs(turned.re);
    const Real across = std::abs(turned.im);
    return area.edge(across * opening.re - lengthwise * opening.im, 0, lengthwise + across);
  }

  template <class Visitor>
  HOST_DEVICE void visitRow(const MaskSpace<Real>& space, const Bins<Real>& row,
                            const Visitor& visitor) const {
    visitor([&](Real bin, Real& gain) {
      area.apply(
          space.atEitherSign({row[0], row[1], row[2], bin}, [&](const Bins<Real>& at) { return inside(at); }),
          gain);
    });
  }
};

template <class Real>
struct LatticeShape {
  Area<Real> area;
  Real radius;
  std::array<Bins<Real>, 3> vectors{};
  std::array<Bins<Real>, 3> duals{};  ///< duals[i] . vectors[j] is 1 for i = j, else 0.
  /// How many lattice points around the rounded one may be the nearest: 1, or 3 along each vector.
  int searched = 1;

  bool adds() const { return area.keep; }
  bool keepsOrigin() const { return area.keep; }

  HOST_DEVICE Real inside(const Bins<Real>& bin) const {
    if (!area.keep && dot(bin, bin) == 0) return 0;
    std::array<Real, 3> multiples{};
    FSCOPE_UNROLL
    for (int index = 0; index < 3; ++index) multiples[index] = std::rint(dot(duals[index], bin));
    Real nearest = std::numeric_limits<Real>::infinity();
    for (int neighbour = 0; neighbour < searched; ++neighbour) {
      Bins<Real> rest = bin;
      bool isOrigin = true;
      int code = neighbour;
      FSCOPE_UNROLL
      for (int index = 0; index < 3; ++index) {
        const Real multiple = multiples[index] + static_cast<Real>((code + 1) % 3 - 1);
        code /= 3;
        isOrigin = isOrigin && multiple == 0;
        FSCOPE_UNROLL
        for (int axis = 0; axis < maxAxes; ++axis) rest[axis] -= multiple * vectors[index][axis];
      }
      if (area.keep || !isOrigin) nearest = lesser(nearest, dot(rest, rest));
    }
    return area.inDisc(nearest, radius);
  }

  template <class Visitor>
  HOST_DEVICE void visitRow(const MaskSpace<Real>& space, const Bins<Real>& row,
                            const Visitor& visitor) const {
    visitor([&](Real bin, Real& gain) {
      area.apply(
          space.atEitherSign({row[0], row[1], row[2], bin}, [&](const Bins<Real>& at) { return inside(at); }),
          gain);
    });
  }
};

template <class Real>
struct GaussianShape {
  Bins<Real> metric;  ///< Makes the exponent a squared radius.

  bool adds() const { return false; }
  bool keepsOrigin() const { return false; }

  template <class Visitor>
  HOST_DEVICE void visitRow(const MaskSpace<Real>&, const Bins<Real>& row, const Visitor& visitor) const {
    visitor([rowSquare = rowSquareOf(row, metric), step = metric[lastAxis]](Real bin, Real& gain) {
      gain *= std::exp(-(rowSquare + bin * step * bin * step));
    });
  }
};

/// One of several shapes, as plain bytes that can be copied to a device.
template <class... Shapes>
class AnyShape {
 public:
  template <class Shape>
    requires(std::is_same_v<Shape, Shapes> || ...)
  explicit AnyShape(const Shape& shape) : adds_(shape.adds()), keepsOrigin_(shape.keepsOrigin()) {
    static_cast<void>(((++position_, std::is_same_v<Shape, Shapes>) || ...));
    std::memcpy(bytes_, &shape, sizeof(Shape));
  }

  bool adds() const { return adds_; }
  bool keepsOrigin() const { return keepsOrigin_; }

  template <class Visitor>
  HOST_DEVICE void visit(const Visitor& visitor) const {
    int position = 0;
    ((++position == position_ ? visitor(*reinterpret_cast<const Shapes*>(bytes_)) : void()), ...);
  }

 private:
  static constexpr std::size_t largest() {
    std::size_t most = 0;
    ((most = greater(most, sizeof(Shapes))), ...);
    return most;
  }

  alignas(16) unsigned char bytes_[largest()]{};
  int position_ = 0;  ///< Among the shapes, from 1.
  bool adds_;
  bool keepsOrigin_;
};

template <class Real>
using Mask =
    AnyShape<SpotShape<Real>, RingShape<Real>, WedgeShape<Real>, LatticeShape<Real>, GaussianShape<Real>>;

}  // namespace fscope
