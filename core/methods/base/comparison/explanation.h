#pragma once

#include <string>
#include <vector>

#include "core/methods/base/comparison/mistakes.h"

namespace fscope {

/// How someone's array came about: what they computed, and how that was then misread.
struct Explanation {
  /// What differs from the transform that they meant.
  enum class Slip {
    None,
    Axes,
    Norm,  ///< A DCT without its orthonormal factors.
    SwappedSizes,
    ColumnMajor,  ///< Swapped sizes as MATLAB and Fortran meet them: both arrays lie the other way.
  };

  Slip slip = Slip::None;
  std::vector<int> axes;  ///< Those that were transformed; none if nothing was.
  Misreading misreading;

  /// Their names in JSON.
  std::vector<std::string> changes() const;

  /// `shape` is A's.
  std::string sentence(const Shape& shape, bool isReal) const;
};

/// With the lengths of those axes, or without any of all, in reverse order.
Shape swapped(const Shape& shape, const std::vector<int>& axes);

}  // namespace fscope
