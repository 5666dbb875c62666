#include "core/methods/base/deconvolution/tiles.h"

#include <algorithm>
#include <cstring>

namespace fscope {

Tiles::Tiles(const Shape& shape, const Shape& halo, const std::function<bool(const Shape&)>& fits)
    : shape_(shape), halo_(halo), counts_(shape.size(), 1) {
  for (Shape tile = shape; !fits(tile);) {
    // Along the axis where that adds the least work for what it saves.
    std::optional<std::size_t> best;
    double least = HUGE_VAL;
    const auto nextCount = [&](std::size_t axis) {
      return std::min(shape[axis], counts_[axis] + 1 + counts_[axis] / 4);
    };
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      const Index length = lengthAlong(axis, nextCount(axis));
      if (length >= tile[axis] || shape[axis] / nextCount(axis) < halo[axis]) continue;
      const double cost =
          std::log(static_cast<double>(nextCount(axis)) / static_cast<double>(counts_[axis])) /
          std::log(static_cast<double>(tile[axis]) / static_cast<double>(length));
      if (cost < least) best = axis;
      least = std::min(least, cost);
    }
    if (!best) {
      std::ranges::fill(counts_, 1);
      return;
    }
    counts_[*best] = nextCount(*best);
    tile[*best] = lengthAlong(*best, counts_[*best]);
  }
}

Index Tiles::lengthAlong(std::size_t axis, Index count) const {
  return std::min(shape_[axis], ceilDiv(shape_[axis], count) + std::min<Index>(count - 1, 2) * halo_[axis]);
}

Tiles::Tile Tiles::operator[](Index index) const {
  Tile tile;
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    const Index place = index / denseStrides(counts_)[axis] % counts_[axis],
                length = lengthAlong(axis, counts_[axis]);
    const Range core{place * shape_[axis] / counts_[axis], (place + 1) * shape_[axis] / counts_[axis]};
    const Index begin = std::clamp<Index>(core.begin - halo_[axis], 0, shape_[axis] - length);
    tile.core.push_back(core);
    tile.whole.push_back({begin, begin + length});
  }
  return tile;
}

void paste(const Array& part, const std::vector<Range>& box, Array& target) {
  const std::vector<Index> strides = denseStrides(target.shape());
  const Index size = sampleBytes(part.type()), length = box.back().length();
  for (Index row = 0; row < part.size() / length; ++row) {
    Index offset = box.back().begin, rest = row;
    for (std::size_t axis = box.size() - 1; axis-- > 0; rest /= box[axis].length())
      offset += (box[axis].begin + rest % box[axis].length()) * strides[axis];
    std::memcpy(target.data() + offset * size, part.data() + row * length * size, length * size);
  }
}

}  // namespace fscope
