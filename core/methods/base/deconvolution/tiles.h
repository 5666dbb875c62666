#pragma once

#include <functional>
#include <vector>

#include "core/data/array.h"

namespace fscope {

/// An array in tiles of one shape. Their cores cover it, and each has a halo around its core where there are
/// samples.
class Tiles {
 public:
  struct Tile {
    std::vector<Range> whole;
    std::vector<Range> core;  ///< Within the array, as `whole` is.
  };

  /// The fewest for whose shape `fits` holds. One, if cores would have to be shorter than their halos for
  /// that.
  Tiles(const Shape& shape, const Shape& halo, const std::function<bool(const Shape&)>& fits);

  Index count() const { return elementCount(counts_); }
  Tile operator[](Index index) const;

 private:
  Index lengthAlong(std::size_t axis, Index count) const;

  Shape shape_, halo_, counts_;
};

/// Copies `part` into a box of an array of its type.
void paste(const Array& part, const std::vector<Range>& box, Array& target);

}  // namespace fscope
