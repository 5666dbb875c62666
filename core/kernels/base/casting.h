#pragma once

namespace fscope {

/// What becomes of the values along a line of sight. A projection along an axis takes the first three.
enum class Casting {
  Maximum,
  Mean,
  Sum,      ///< Over the way in samples, so that along an axis it is the plain sum.
  Surface,  ///< How brightly the first place at a level is lit, from 0 to 1. A cut face is 1.
  Slice,    ///< The value where it crosses the plane through the camera's centre.
};

/// The depth of a ray that meets nothing.
inline constexpr float missedRay = 1e30F;

}  // namespace fscope
