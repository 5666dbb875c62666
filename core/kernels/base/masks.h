#pragma once

#include <cstdint>
#include <limits>

#include "core/kernels/base/complex.h"

namespace fscope {

enum class MaskShape { Spot, Ring, Wedge, Lattice };

/// Signed bins along the axes of a Grid, 0 along those that are not transformed.
template <class Real>
using Bins = std::array<Real, maxAxes>;

template <class Real>
HOST_DEVICE Real dot(const Bins<Real>& a, const Bins<Real>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/// One mask in bins. Rings and wedges measure in the widest bin, after `metric` has made lengths physical.
template <class Real>
struct Mask {
  MaskShape shape = MaskShape::Spot;
  bool keep = false;
  Real soft = 0;
  Real radius = 0;  ///< Of a spot, or a ring's outer one; negative if it has none.
  Real inner = -1;  ///< A ring's inner radius; negative if it has none.
  Bins<Real> centre{};
  Bins<Real> metric{};
  Complex<Real> direction{1, 0};  ///< A wedge's axis.
  Complex<Real> opening{1, 0};    ///< Half its width.
  std::array<Bins<Real>, 3> vectors{};
  std::array<Bins<Real>, 3> duals{};  ///< duals[i] . vectors[j] is 1 for i = j, else 0.
  /// How many lattice points around the rounded one may be the nearest: 1, or 3 along each vector.
  int searched = 1;

  /// 1 well inside the cut-off, 0 well outside, and a raised cosine across it. A hard edge counts a bin
  /// on the cut-off as inside, also where rounding has moved it.
  HOST_DEVICE Real edge(Real distance, Real cutoff, Real size) const {
    const Real beyond = distance - cutoff;
    if (soft == 0) return beyond <= 4 * std::numeric_limits<Real>::epsilon() * size ? 1 : 0;
    if (2 * std::abs(beyond) >= soft) return beyond < 0 ? 1 : 0;
    return raisedCosine(beyond / soft);
  }

  FSCOPE_OUTLINE HOST_DEVICE static Real raisedCosine(Real across) {
    return Real(0.5) - Real(0.5) * std::sin(pi<Real> * across);
  }

  HOST_DEVICE Real inDisc(Real squaredDistance) const {
    const Real reach = radius + soft + 1;
    return squaredDistance > reach * reach ? 0 : edge(std::sqrt(squaredDistance), radius, radius);
  }

  HOST_DEVICE Real inRing(Real distance) const {
    const Real inside = radius < 0 ? 1 : edge(distance, radius, radius);
    return inner < 0 ? inside : inside * (1 - edge(distance, inner, inner));
  }

  HOST_DEVICE Real inWedge(const Bins<Real>& bin) const {
    const Complex<Real> wave{bin[3] * metric[3], -bin[2] * metric[2]};
    if (wave.re == 0 && wave.im == 0) return keep ? 1 : 0;
    const Complex<Real> turned = wave * conjugate(direction);
    const Real lengthwise = std::abs(turned.re);
    const Real across = std::abs(turned.im);
    return edge(across * opening.re - lengthwise * opening.im, 0, lengthwise + across);
  }

  HOST_DEVICE Real inLattice(const Bins<Real>& bin) const {
    if (!keep && dot(bin, bin) == 0) return 0;
    std::array<Real, 3> multiples{};
    FSCOPE_UNROLL
    for (int index = 0; index < 3; ++index) multiples[index] = std::rint(dot(duals[index], bin));
    Real nearest = std::numeric_limits<Real>::infinity();
    for (int neighbour = 0; neighbour < searched; ++neighbour) {
      Bins<Real> rest = bin;
      bool isOrigin = true;
      FSCOPE_UNROLL
      for (int index = 0, code = neighbour; index < 3; ++index, code /= 3) {
        const Real multiple = multiples[index] + static_cast<Real>((code + 1) % 3 - 1);
        isOrigin = isOrigin && multiple == 0;
        FSCOPE_UNROLL
        for (int axis = 0; axis < maxAxes; ++axis) rest[axis] -= multiple * vectors[index][axis];
      }
      if (keep || !isOrigin) nearest = lesser(nearest, dot(rest, rest));
    }
    return inDisc(nearest);
  }
};

/// All masks of a filter. Kept areas add up, and removed ones are then taken out.
template <class Real>
struct MaskSet {
  const Mask<Real>* masks = nullptr;
  int count = 0;
  bool anyKept = false;
  bool keepsOrigin = false;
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

  /// The squared distance along one axis from a bin to a spot's centre, or with `sign` -1 to its mirror.
  HOST_DEVICE Real squaredGap(const Mask<Real>& spot, Real sign, int axis, Real bin) const {
    const Real gap = std::abs(bin - sign * spot.centre[axis]);
    const Real shortest = fourier ? lesser(gap, std::abs(static_cast<Real>(grid.extents[axis]) - gap)) : gap;
    return shortest * shortest;
  }

  /// Calls visitor(keep, inside) for each mask that reaches this row; inside(bin) takes the last axis's bin.
  template <class Visitor>
  HOST_DEVICE void visitRow(const Bins<Real>& row, const Visitor& visitor) const {
    for (int index = 0; index < count; ++index) {
      const Mask<Real>& mask = masks[index];
      if (mask.shape == MaskShape::Spot) {
        const auto rowGap = [&](Real sign) {
          return squaredGap(mask, sign, 0, row[0]) + squaredGap(mask, sign, 1, row[1]) +
                 squaredGap(mask, sign, 2, row[2]);
        };
        const Real near = rowGap(1);
        const Real far = mirrored ? rowGap(-1) : std::numeric_limits<Real>::infinity();
        if (mask.inDisc(lesser(near, far)) == 0) continue;
        visitor(mask.keep, [&](Real bin) {
          return mask.inDisc(
              lesser(near + squaredGap(mask, 1, lastAxis, bin), far + squaredGap(mask, -1, lastAxis, bin)));
        });
      } else if (mask.shape == MaskShape::Ring) {
        const Bins<Real> scaled{row[0] * mask.metric[0], row[1] * mask.metric[1], row[2] * mask.metric[2], 0};
        const Real rowSquare = dot(scaled, scaled);
        const Real step = mask.metric[lastAxis];
        if (mask.radius >= 0 && mask.inDisc(rowSquare) == 0) continue;
        visitor(mask.keep,
                [&](Real bin) { return mask.inRing(std::sqrt(rowSquare + bin * step * bin * step)); });
      } else {
        visitor(mask.keep, [&](Real bin) { return inDirectional(mask, {row[0], row[1], row[2], bin}); });
      }
    }
  }

 private:
  /// A Nyquist bin stands for both signs of its frequency, and a cosine for both signs along y. Taking
  /// either keeps the mask symmetric, so that real data stay real.
  HOST_DEVICE Real inDirectional(const Mask<Real>& mask, const Bins<Real>& bin) const {
    Bins<Real> other = bin;
    bool isAmbiguous = !fourier;
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis) {
      const bool flips =
          fourier ? -2 * bin[axis] == static_cast<Real>(grid.extents[axis]) : axis == lastAxis - 1;
      other[axis] = flips ? -bin[axis] : bin[axis];
      isAmbiguous = isAmbiguous || flips;
    }
    const auto inside = [&](const Bins<Real>& at) {
      return mask.shape == MaskShape::Wedge ? mask.inWedge(at) : mask.inLattice(at);
    };
    return isAmbiguous ? greater(inside(bin), inside(other)) : inside(bin);
  }
};

}  // namespace fscope
