#pragma once

#include <array>
#include <optional>

#include <cmath>
#include "core/data/placement.h"

namespace fscope {

// Vectors here run along a volume's columns, rows and depth, which is a right-handed order.

/// The directions of a picture's rows and columns within a volume: unit vectors at right angles.
struct Attitude {
  Vector3 right{1, 0, 0};
  Vector3 down{0, 1, 0};

  /// From vectors that need only be roughly so. The default if they span no plane.
  static Attitude near(const Vector3& right, const Vector3& down) {
    const Vector3 upright = cross(cross(right, down), right);
    if (!std::isnormal(dot(upright, upright))) return {};
    return {scaled(right, 1 / norm(right)), scaled(upright, 1 / norm(upright))};
  }

  bool operator==(const Attitude&) const = default;
  /// Away from the eye.
  Vector3 forward() const { return cross(right, down); }
};

/// Turned as a ball that `eye` sees is when it is dragged by these angles, in radians, the other way. So a
/// camera that is turned by its own eye shows the volume following the drag.
inline Attitude turned(const Attitude& attitude, const Attitude& eye, double rightwards, double downwards) {
  const double angle = std::hypot(rightwards, downwards);
  if (angle == 0) return attitude;
  const Vector3 along = advanced(scaled(eye.right, rightwards / angle), eye.down, downwards / angle);
  const auto turn = [&, forward = eye.forward()](const Vector3& way) {
    const double a = dot(way, along), f = dot(way, forward);
    return advanced(advanced(way, along, a * (std::cos(angle) - 1) + f * std::sin(angle)), forward,
                    f * (std::cos(angle) - 1) - a * std::sin(angle));
  };
  return Attitude::near(turn(attitude.right), turn(attitude.down));
}

/// Looks at a volume in parallel projection, and sees a plane of side x side positions. Their distance is its
/// unit of length.
struct Camera {
  /// A plane at `offset` along its normal from the centre. What lies before that is taken away.
  struct Cut {
    Vector3 normal{0, 0, 1};
    double offset = 0;
    bool operator==(const Cut&) const = default;
  };

  int depthAxis = 0;
  Vector3 voxel{1, 1, 1};  ///< Its sides.
  Vector3 centre{};        ///< The position in the volume that is seen in the middle, at depth 0.
  Attitude attitude;
  Index side = 1;
  std::optional<Cut> cut;
  double level = 0;  ///< Of a surface: a true value, or a magnitude.
  /// For a quick picture, the most cells that the volume is seen as along an axis; else 0.
  Index mostCells = 0;

  bool operator==(const Camera&) const = default;

  double middle() const { return static_cast<double>(side - 1) / 2; }

  /// The column, row and depth at which a position in the volume is seen.
  Vector3 seen(const Vector3& position) const {
    Vector3 offset{};
    for (int axis = 0; axis < 3; ++axis) offset[axis] = (position[axis] - centre[axis]) * voxel[axis];
    return {middle() + dot(offset, attitude.right), middle() + dot(offset, attitude.down),
            dot(offset, attitude.forward())};
  }

  /// The reverse.
  Vector3 positionOf(const Vector3& seen) const {
    Vector3 position =
        advanced(advanced(scaled(attitude.right, seen[0] - middle()), attitude.down, seen[1] - middle()),
                 attitude.forward(), seen[2]);
    for (int axis = 0; axis < 3; ++axis) position[axis] = centre[axis] + position[axis] / voxel[axis];
    return position;
  }
};

}  // namespace fscope
