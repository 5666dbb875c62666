#pragma once

#include "core/kernels/base/buffered.h"
#include "core/kernels/base/casting.h"
#include "core/kernels/base/cells.h"

namespace fscope {

/// Reduces blocks of a volume, which lies along the field's last three axes, to the cells of a dense array.
template <class Real>
struct PoolVoxels {
  Field<Real> field;
  int frame;  ///< The position along the field's first axis.
  CellAxis slices;
  Cells cells;
  bool bySize;     ///< Magnitudes count, and not signed values.
  bool takesMean;  ///< Else the largest.
  bool ofPower;    ///< The mean is a root mean square.
  Real* out;

  Domain domain() const {
    return {{1, slices.count, cells.rowCount, cells.columns.count},
            2 * ceilDiv(slices.length, slices.count) * ceilDiv(cells.rows.length, cells.rows.count) *
                ceilDiv(cells.columns.length, cells.columns.count)};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    const CellAxis& columns = cells.columns;
    const int front = slices.edge(row[1]), back = slices.edge(row[1] + 1);
    const int top = cells.rows.edge(cells.firstRow + row[2]),
              bottom = cells.rows.edge(cells.firstRow + row[2] + 1);
    Real* line = out + (Index{row[1]} * cells.rowCount + row[2]) * columns.count;
    xs.each([&](int cell) { line[cell] = takesMean ? 0 : std::numeric_limits<Real>::lowest(); });
    const auto gather = [&](const Lanes& piece, auto read) {
      xs.each([&](int cell) {
        Real value = line[cell];
        const int end = lesser(columns.edge(cell + 1), piece.end);
        for (int x = greater(columns.edge(cell), piece.begin); x < end; ++x) {
          const Real own = ofPower ? power(read(x)) : bySize ? std::sqrt(power(read(x))) : read(x).re;
          value = takesMean ? value + own : greater(value, own);
        }
        line[cell] = value;
      });
    };
    for (int z = front; z < back; ++z) {
      for (int y = top; y < bottom; ++y)
        visitBuffered(field, {frame, z, y, 0}, xs.over(columns.edge(xs.begin), columns.edge(xs.end)), gather);
    }
    const Real rows = static_cast<Real>(back - front) * static_cast<Real>(bottom - top);
    xs.each([&](int cell) {
      if (takesMean) line[cell] /= rows * static_cast<Real>(columns.edge(cell + 1) - columns.edge(cell));
      if (ofPower) line[cell] = std::sqrt(line[cell]);
    });
  }
};

/// Single values of a volume, as PoolVoxels takes it, with short ways for the common layouts.
template <class Real>
class Voxels {
 public:
  Voxels(const Field<Real>& field, int frame, bool bySize) : field_(field), frame_(frame), bySize_(bySize) {
    const SampleType type = field.samples.type;
    if (field.cosineNorm != Norm::Ortho) return;
    if (field.storage == Storage::Hermitian && field.halvedAxis == lastAxis &&
        type == typeOfValue<Complex<Real>>)
      layout_ = Layout::Half;
    if (field.storage == Storage::Dense && field.origin == Position{} && !bySize && !isComplex(type))
      layout_ = type == typeOfValue<Real> ? Layout::Reals : Layout::Dense;
  }

  HOST_DEVICE int extent(int axis) const { return field_.extents[lastAxis - axis]; }

  HOST_DEVICE float at(int x, int y, int z) const {
    const Samples& samples = field_.samples;
    Position place{frame_, z, y, x};
    if (layout_ == Layout::Reals) return samples.as<Real>()[offsetOf(place, samples.strides)] * field_.scale;
    if (layout_ == Layout::Dense) return samples.at<Real>(place) * field_.scale;
    if (layout_ == Layout::Other) {
      const Complex<Real> value = field_.at(place);
      return bySize_ ? std::sqrt(power(value)) : value.re;
    }
    // A bin has the magnitude of its mirror image.
    const int side = x < field_.origin[lastAxis] ? -1 : 1;
    FSCOPE_UNROLL
    for (int axis = 0; axis < maxAxes; ++axis) {
      const int bin = (place[axis] - field_.origin[axis]) * (field_.transformed[axis] ? side : 1);
      place[axis] = bin + (field_.extents[axis] & -static_cast<int>(bin < 0));
    }
    return std::sqrt(power(samples.as<Complex<Real>>()[offsetOf(place, samples.strides)] * field_.scale));
  }

  /// Linear between the middles of the voxels, of which number i spans from i to i + 1.
  FSCOPE_OUTLINE HOST_DEVICE float between(float x, float y, float z) const {
    const std::array<float, 3> point{x - 0.5F, y - 0.5F, z - 0.5F};
    float value = 0;
    for (int corner = 0; corner < 8; ++corner) {
      std::array<int, 3> voxel{};
      float weight = 1;
      FSCOPE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const float below = std::floor(point[axis]);
        const int upper = corner >> axis & 1;
        weight *= upper == 1 ? point[axis] - below : 1 - (point[axis] - below);
        voxel[axis] = greater(0, lesser(static_cast<int>(below) + upper, extent(axis) - 1));
      }
      value += weight * at(voxel[0], voxel[1], voxel[2]);
    }
    return value;
  }

 private:
  enum class Layout { Reals, Dense, Half, Other };

  Field<Real> field_;
  int frame_;
  bool bySize_;
  Layout layout_ = Layout::Other;
};

/// Parallel rays through a volume. Each gives its value and the depth at which it found that.
template <class Real>
struct CastRays {
  /// The voxel's x, y and z, and the distance past the cut, which is negative where the volume is cut away.
  using Point = std::array<float, 4>;
  using Hit = Complex<float>;

  Voxels<Real> voxels;
  Casting casting;
  bool ofPower;
  float level;
  Point first;            ///< Of the first ray, at depth 0.
  Point across, down;     ///< From one ray to the next.
  Point forward;          ///< For one unit of depth.
  Point voxelsPerLength;  ///< Along each axis.
  float samplesPerDepth;
  int width, firstRow, rowCount;
  Hit* out;

  Domain domain() const {
    return {{1, 1, rowCount, width},
            casting == Casting::Slice ? 32 : 2 * (voxels.extent(0) + voxels.extent(1) + voxels.extent(2))};
  }

  template <class Lanes>
  HOST_DEVICE void operator()(Position row, Lanes xs) const {
    xs.each([&](int x) {
      Point start;
      FSCOPE_UNROLL
      for (int axis = 0; axis < 4; ++axis)
        start[axis] = first[axis] + across[axis] * static_cast<float>(x) +
                      down[axis] * static_cast<float>(firstRow + row[2]);
      out[Index{row[2]} * width + x] = cast(start);
    });
  }

 private:
  HOST_DEVICE Hit cast(const Point& start) const {
    float near = -missedRay, far = missedRay;
    FSCOPE_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      const float end = axis < 3 ? static_cast<float>(voxels.extent(axis)) : missedRay;
      if (forward[axis] == 0) {
        if (start[axis] < 0 || start[axis] >= end) return {0, missedRay};
        continue;
      }
      const float entry = -start[axis] / forward[axis], exit = (end - start[axis]) / forward[axis];
      near = greater(near, lesser(entry, exit));
      far = lesser(far, greater(entry, exit));
    }
    if (near >= far) return {0, missedRay};
    if (casting == Casting::Slice)
      return near <= 0 && far >= 0 ? Hit{valueAt(start, 0), 0} : Hit{0, missedRay};

    Hit hit{-missedRay, missedRay};
    float sum = 0;
    walk(start, near, far, [&](float value, float entry, float exit) {
      if (casting == Casting::Surface) {
        if (value >= level) hit.im = crossing(start, near, entry, exit);
        return hit.im == missedRay;
      }
      hit = {greater(hit.re, value), value > hit.re ? (entry + exit) / 2 : hit.im};
      sum += (ofPower ? value * value : value) * (exit - entry);
      return true;
    });
    if (hit.im == missedRay) return {0, missedRay};
    if (casting == Casting::Maximum) return hit;
    if (casting == Casting::Surface) return {hit.im == near ? 1 : light(start, hit.im), hit.im};
    sum *= casting == Casting::Sum ? samplesPerDepth : 1 / (far - near);
    return {ofPower ? std::sqrt(sum) : sum, hit.im};
  }

  /// Calls `visit(value, entry, exit)` for every voxel on the way, until it returns false.
  template <class Visit>
  HOST_DEVICE void walk(const Point& start, float near, float far, const Visit& visit) const {
    std::array<int, 3> voxel, step;
    std::array<float, 3> next, stride;
    FSCOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      voxel[axis] =
          greater(0, lesser(static_cast<int>(start[axis] + near * forward[axis]), voxels.extent(axis) - 1));
      step[axis] = forward[axis] < 0 ? -1 : 1;
      stride[axis] = forward[axis] == 0 ? 0 : 1 / std::abs(forward[axis]);
      const auto wall = static_cast<float>(voxel[axis] + (forward[axis] > 0 ? 1 : 0));
      next[axis] = forward[axis] == 0 ? missedRay : (wall - start[axis]) / forward[axis];
    }
    for (float entry = near;;) {
      const float exit = lesser(lesser(next[0], next[1]), lesser(next[2], far));
      if (!visit(voxels.at(voxel[0], voxel[1], voxel[2]), entry, exit)) return;
      bool isInside = exit < far;
      // Without branches, which no processor could predict.
      FSCOPE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const int crosses = static_cast<int>(next[axis] <= exit);
        voxel[axis] += crosses * step[axis];
        next[axis] += static_cast<float>(crosses) * stride[axis];
        isInside &= static_cast<unsigned>(voxel[axis]) < static_cast<unsigned>(voxels.extent(axis));
      }
      if (!isInside) return;
      entry = exit;
    }
  }

  HOST_DEVICE float valueAt(const Point& start, float depth) const {
    return voxels.between(start[0] + depth * forward[0], start[1] + depth * forward[1],
                          start[2] + depth * forward[2]);
  }

  /// Where the smooth volume reaches the level, in or before a voxel that does; else missedRay.
  FSCOPE_OUTLINE HOST_DEVICE float crossing(Point start, float near, float entry, float exit) const {
    float above = entry == near && valueAt(start, near) >= level ? near : (entry + exit) / 2;
    if (valueAt(start, above) < level) above = exit;
    if (valueAt(start, above) < level) return missedRay;
    const float reach =
        1 / std::sqrt(forward[0] * forward[0] + forward[1] * forward[1] + forward[2] * forward[2]);
    float below = greater(near, above - reach);
    for (; valueAt(start, below) >= level; below = greater(near, below - reach)) {
      if (below == near) return near;
      above = below;
    }
    for (int halving = 0; halving < 6; ++halving) {
      const float middle = (below + above) / 2;
      (valueAt(start, middle) >= level ? above : below) = middle;
    }
    return above;
  }

  /// From a lamp at the eye.
  FSCOPE_OUTLINE HOST_DEVICE float light(Point start, float depth) const {
    double along = 0, square = 0;
    for (int axis = 0; axis < 3; ++axis) {
      Point before = start, behind = start;
      before[axis] -= 1;
      behind[axis] += 1;
      const double rise = valueAt(behind, depth) - valueAt(before, depth);
      along += rise * forward[axis];
      square += rise * rise * voxelsPerLength[axis] * voxelsPerLength[axis];
    }
    return static_cast<float>(0.15 + 0.7 * (square > 0 ? std::abs(along) / std::sqrt(square) : 1));
  }
};

FSCOPE_KERNEL_OVER_REALS(PoolVoxels);
FSCOPE_KERNEL_OVER_REALS(CastRays);

}  // namespace fscope
