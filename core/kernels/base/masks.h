#pragma once

#include <cstdint>
#include <cstring>
#include <limits>

#include "core/kernels/base/complex.h"
#include "core/kernels/base/mask_space.h"
#include "core/kernels/base/parts.h"

// The shapes of masks, in bins. Each has
//
//   MaskTurn turn() const;     when it acts
//   bool keepsOrigin() const;  zero frequency passes although it may lie outside
//   void visitRow(space, row, visitor) const;
//
// Unless the row is left as it is, visitRow calls visitor(change), where change(bin, gain) updates the gain
// at a bin of the last axis. A shape is listed in Mask, at the end.
namespace fscope {

template <class Real>
struct SpotShape {
  Area<Real> area;
  Real radius;
  Bins<Real> centre;

  MaskTurn turn() const { return area.turn(); }
  bool keepsOrigin() const { return area.keep; }

  template <class Visitor>
  HOST_DEVICE void visitRow(const MaskSpace<Real>& space, const Bins<Real>& row,
                            const Visitor& visitor) const {
    // The squared distance along one axis to the centre, or with `sign` -1 to its mirror.
    const auto squaredGap = [&](Real sign, int axis, Real bin) {
      const Real gap = std::abs(bin - sign * centre[axis]);
      const Real shortest =
          space.fourier ? lesser(gap, std::abs(static_cast<Real>(space.shownExtents[axis]) - gap)) : gap;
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

  MaskTurn turn() const { return area.turn(); }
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

  MaskTurn turn() const { return area.turn(); }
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

  MaskTurn turn() const { return area.turn(); }
  bool keepsOrigin() const { return area.keep; }

  HOST_DEVICE Real inside(const Bins<Real>& bin) const {
    if (!area.keep && dot(bin, bin) == 0) return 0;
    std::array<Real, 3> multiples{};
    FSCOPE_UNROLL
    for (int index = 0; index < 3; ++index) multiples[index] = std::rint(dot(duals[index], bin));
    const auto squareTo = [&](int neighbour) {
      Bins<Real> rest = bin;
      bool isOrigin = true;
      FSCOPE_UNROLL
      for (int index = 0; index < 3; ++index, neighbour /= 3) {
        const Real multiple = multiples[index] + static_cast<Real>((neighbour + 1) % 3 - 1);
        isOrigin = isOrigin && multiple == 0;
        FSCOPE_UNROLL
        for (int axis = 0; axis < maxAxes; ++axis) rest[axis] -= multiple * vectors[index][axis];
      }
      return area.keep || !isOrigin ? dot(rest, rest) : std::numeric_limits<Real>::infinity();
    };
    Real nearest = squareTo(0);
    for (int neighbour = 1; neighbour < searched; ++neighbour) nearest = lesser(nearest, squareTo(neighbour));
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

/// A straight piece of a brush's stroke.
template <class Real>
struct StrokeShape {
  Area<Real> area;
  Real radius;
  Bins<Real> from, to;

  MaskTurn turn() const { return area.keep ? MaskTurn::Adds : MaskTurn::Overlaps; }
  bool keepsOrigin() const { return area.keep; }

  FSCOPE_OUTLINE HOST_DEVICE Real inside(Bins<Real> bin, Real sign) const {
    Bins<Real> way{};
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis) {
      way[axis] = to[axis] - from[axis];
      bin[axis] = sign * bin[axis] - from[axis];
    }
    const Real share = dot(bin, way) <= 0 ? 0 : lesser(Real(1), dot(bin, way) / dot(way, way));
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis) bin[axis] -= share * way[axis];
    return area.inDisc(dot(bin, bin), radius);
  }

  /// Whether it or its mirror image comes near that bin of an axis.
  HOST_DEVICE bool nears(int axis, Real bin) const {
    return std::abs(std::abs(bin) - std::abs(from[axis] + to[axis]) / 2) <=
           std::abs(to[axis] - from[axis]) / 2 + radius + area.soft;
  }

  template <class Visitor>
  HOST_DEVICE void visitRow(const MaskSpace<Real>& space, const Bins<Real>& row,
                            const Visitor& visitor) const {
    if (!nears(0, row[0]) || !nears(1, row[1]) || !nears(2, row[2])) return;
    visitor([&](Real bin, Real& gain) {
      if (!nears(lastAxis, bin)) return;
      const Real share = space.withMirror({row[0], row[1], row[2], bin}, *this);
      gain = area.keep ? greater(gain, share) : lesser(gain, 1 - share);
    });
  }
};

template <class Real>
struct BoxShape {
  Area<Real> area;
  Bins<Real> centre{}, half{};

  MaskTurn turn() const { return area.turn(); }
  bool keepsOrigin() const { return area.keep; }

  FSCOPE_OUTLINE HOST_DEVICE Real inside(Bins<Real> bin, Real sign) const {
    Real share = 1;
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis)
      share *= area.edge(std::abs(sign * bin[axis] - centre[axis]), half[axis], half[axis]);
    return share;
  }

  HOST_DEVICE bool nears(int axis, Real bin) const {
    return std::abs(std::abs(bin) - std::abs(centre[axis])) <= half[axis] + area.soft + 1;
  }

  template <class Visitor>
  HOST_DEVICE void visitRow(const MaskSpace<Real>& space, const Bins<Real>& row,
                            const Visitor& visitor) const {
    if (!nears(0, row[0]) || !nears(1, row[1]) || !nears(2, row[2])) return;
    visitor([&](Real bin, Real& gain) {
      if (nears(lastAxis, bin)) area.apply(space.withMirror({row[0], row[1], row[2], bin}, *this), gain);
    });
  }
};

template <class Real>
struct GaussianShape {
  Bins<Real> metric;  ///< Makes the exponent a squared radius.
  Real sign;

  MaskTurn turn() const { return sign > 0 ? MaskTurn::Amplifies : MaskTurn::Multiplies; }
  bool keepsOrigin() const { return false; }

  template <class Visitor>
  HOST_DEVICE void visitRow(const MaskSpace<Real>&, const Bins<Real>& row, const Visitor& visitor) const {
    visitor(
        [rowSquare = rowSquareOf(row, metric), step = metric[lastAxis], sign = sign](Real bin, Real& gain) {
          const Real factor = exponential(sign * (rowSquare + bin * step * bin * step));
          gain *= gain != 0 ? factor : 0;
        });
  }
};

template <class Real>
struct PowerShape {
  Bins<Real> metric;
  Real halfExponent;
  Real scale;  ///< The gain at a radius of 1.

  MaskTurn turn() const { return MaskTurn::Amplifies; }
  bool keepsOrigin() const { return false; }

  FSCOPE_OUTLINE HOST_DEVICE Real gainAt(Real square) const {
    return square > 0 ? scale * std::pow(square, halfExponent) : 0;
  }

  template <class Visitor>
  HOST_DEVICE void visitRow(const MaskSpace<Real>&, const Bins<Real>& row, const Visitor& visitor) const {
    visitor([this, rowSquare = rowSquareOf(row, metric), step = metric[lastAxis]](Real bin, Real& gain) {
      if (gain != 0) gain *= gainAt(rowSquare + bin * step * bin * step);
    });
  }
};

/// Every so many lines, and those around zero frequency.
template <class Real>
struct CombShape {
  Bins<Real> along;  ///< 1 for the axis that counts the lines, and else 0.
  Real period;
  Real halfCentre;

  MaskTurn turn() const { return MaskTurn::Multiplies; }
  bool keepsOrigin() const { return false; }

  template <class Visitor>
  HOST_DEVICE void visitRow(const MaskSpace<Real>& space, const Bins<Real>& row,
                            const Visitor& visitor) const {
    visitor([&, start = dot(row, along)](Real bin, Real& gain) {
      const Real line = start + bin * along[lastAxis];
      const bool isCentral =
          line >= -halfCentre && (line < halfCentre || (space.mirrored && line == halfCentre));
      if (!isCentral && line != period * std::rint(line / period)) gain = 0;
    });
  }
};

/// One of several shapes, as plain bytes that can be copied to a device.
template <class... Shapes>
class AnyShape {
 public:
  template <class Shape>
    requires(std::is_same_v<Shape, Shapes> || ...)
  explicit AnyShape(const Shape& shape) : turn_(shape.turn()), keepsOrigin_(shape.keepsOrigin()) {
    static_cast<void>(((++position_, std::is_same_v<Shape, Shapes>) || ...));
    std::memcpy(bytes_, &shape, sizeof(Shape));
  }

  MaskTurn turn() const { return turn_; }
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
  MaskTurn turn_;
  bool keepsOrigin_;
};

template <class Real>
using Mask =
    AnyShape<SpotShape<Real>, RingShape<Real>, WedgeShape<Real>, LatticeShape<Real>, StrokeShape<Real>,
             BoxShape<Real>, GaussianShape<Real>, PowerShape<Real>, CombShape<Real>>;

}  // namespace fscope
