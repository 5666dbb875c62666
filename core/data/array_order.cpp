// The members of Array that put its samples in another order.
#include <algorithm>

#include "core/data/array.h"
#include "core/data/gather.h"
#include "core/data/host_room.h"
#include "core/data/mapping.h"

namespace fscope {

struct Array::Gathering {
  Array stored;
  Shape lengths;
  std::vector<Index> steps;

  Array carryOut(const Shape& shape, const Progress& progress) const {
    const Index width = sampleBytes(stored.type());
    Index first = 0;
    for (std::size_t axis = 0; axis < steps.size(); ++axis)
      first -= (lengths[axis] - 1) * std::min<Index>(steps[axis], 0);
    Array from = stored;
    // Fetching would leave a second copy in memory for as long as the result lives.
    if (stored.isSupplied() && !stored.isOnDisk()) {
      from = Array(stored.shape(), stored.type());
      stored.read({0, stored.size()}, from.data(), progress);
    }
    Array result(shape, stored.type());
    gatherSamples(from.fetch(progress) + first * width, result.data(), width, lengths, steps, progress);
    requireSound(from.data());
    return result;
  }

  /// Each layer of the first axis comes from one layer of the stored samples.
  Array byLayers(const Shape& shape) const {
    return stored.transformed(shape, stored.type(), steps[0],
                              [lengths = lengths, steps = steps](const Array& part) {
                                Gathering some{part, lengths, steps};
                                some.lengths[0] = part.size() / steps[0];
                                return some.carryOut({part.size()}, {});
                              });
  }

  Array whenNeeded(const Shape& shape) const {
    Array all(shape, stored.type(), Supply{.whole = [shape, *this](const Progress& progress) {
                return carryOut(shape, progress);
              }});
    const auto whole = [all](const Progress& progress) {
      all.fetch(progress);
      return all;
    };
    const auto read = [whole](Range samples, std::byte* into, const Progress& progress) {
      whole(progress).read(samples, into);
    };
    return {shape, stored.type(), Supply{1, read, whole}};
  }
};

Array Array::gathered(const Shape& shape, const Shape& lengths, const std::vector<Index>& steps,
                      const Progress& progress) const {
  const Gathering gathering{*this, lengths, steps};
  if (!isSupplied()) return gathering.carryOut(shape, progress);
  const bool keepsLayers = steps[0] == size() / lengths[0] && !isLarge(steps[0] * sampleBytes(type_));
  Array result = keepsLayers ? gathering.byLayers(shape) : gathering.whenNeeded(shape);
  result.gathering_ = std::make_shared<Gathering>(gathering);
  return result;
}

Array Array::inOrder(const Shape& shape, const std::vector<int>& order, const std::vector<int>& reversed,
                     const Progress& progress) const {
  const Gathering present = gathering_ && gathering_->lengths == shape_
                                ? *gathering_
                                : Gathering{*this, shape_, denseStrides(shape_)};
  std::vector<Index> steps(order.size());
  std::ranges::transform(order, steps.begin(), [&](int axis) { return present.steps[axis]; });
  for (const int axis : reversed) steps[axis] = -steps[axis];
  return present.stored.gathered(shape, shape, steps, progress);
}

}  // namespace fscope
