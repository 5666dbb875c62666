#pragma once

#include <cstdint>
#include <cstring>
#include <limits>

#include "core/kernels/base/complex.h"

// Where the shapes of masks lie, and what they share.
namespace fscope {

enum class MaskTurn {
  Adds,      ///< A kept area. With one, gains start at 0.
  Overlaps,  ///< A piece of a removed area, which takes out nothing that another piece has.
  Multiplies,
  Amplifies,  ///< Last, so that what has been removed cannot overflow.
};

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

/// The spectrum in which masks act. They are drawn in another where the edges are extended, and measure in
/// its bins.
template <class Real>
struct MaskSpace {
  Grid grid;
  bool fourier = true;
  bool mirrored = true;  ///< A Fourier spectrum of real data.
  int block = 0;
  Position shownExtents = grid.extents;
  bool isShownCentred = fourier;
  Bins<Real> binWidth{1, 1, 1, 1};  ///< In those bins.

  HOST_DEVICE Real binAlong(int axis, int index) const {
    const int length = grid.extents[axis];
    if (!grid.transforms(axis)) return 0;
    if (fourier)
      return 2 * index == length ? Real(-0.5) * static_cast<Real>(shownExtents[axis])
                                 : static_cast<Real>(signedBin(index, length)) * binWidth[axis];
    if (block == 0) return static_cast<Real>(index) * binWidth[axis];
    // A shorter block at the far edge has wider bins.
    const int own = index % block;
    return static_cast<Real>(own) * static_cast<Real>(lesser(block, length)) /
           static_cast<Real>(lesser(block, length - index + own));
  }

  /// The index that is nearest to a position of the spectrum as it is shown.
  HOST_DEVICE int indexShownAt(int axis, int position) const {
    if (!isShownCentred || !grid.transforms(axis)) return position;
    const int length = grid.extents[axis], shown = position - shownExtents[axis] / 2;
    const auto bin = static_cast<int>(std::rint(shown / static_cast<double>(binWidth[axis])));
    return fourier ? (bin + length) % length : lesser(std::abs(bin), length - 1);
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
          fourier ? -2 * bin[axis] == static_cast<Real>(shownExtents[axis]) : axis == lastAxis - 1;
      other[axis] = flips ? -bin[axis] : bin[axis];
      isAmbiguous = isAmbiguous || flips;
    }
    return isAmbiguous ? greater(inside(bin), inside(other)) : inside(bin);
  }

  /// The share of a bin that lies in a shape with `inside(bin, sign)`, or in its mirror image.
  template <class Shape>
  HOST_DEVICE Real withMirror(const Bins<Real>& bin, const Shape& shape) const {
    if (!mirrored) return shape.inside(bin, 1);
    return atEitherSign(
        bin, [&](const Bins<Real>& at) { return greater(shape.inside(at, 1), shape.inside(at, -1)); });
  }
};

/// What the shapes share that keep or remove an area.
template <class Real>
struct Area {
  bool keep;
  Real soft;

  MaskTurn turn() const { return keep ? MaskTurn::Adds : MaskTurn::Multiplies; }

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

}  // namespace fscope
