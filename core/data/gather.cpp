#include "core/data/gather.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/data/thread_pool.h"

namespace fscope {
namespace {

/// It goes in tiles over the fastest axis of each side, which keeps both in the cache.
template <class T>
void gather(const T* from, T* to, Shape lengths, const std::vector<Index>& steps, const Progress& progress) {
  constexpr Index tile = 64;
  constexpr Index taskSamples = Index{1} << 20;
  const std::vector<Index> strides = denseStrides(lengths);
  const std::size_t last = lengths.size() - 1;
  const auto isShorter = [](Index one, Index other) { return std::abs(one) < std::abs(other); };
  const std::size_t near = std::min_element(steps.begin(), steps.end() - 1, isShorter) - steps.begin();
  const Index rows = std::exchange(lengths[near], ceilDiv(lengths[near], tile));
  const Index columns = std::exchange(lengths[last], 1);
  const Index bands = elementCount(lengths);
  const Index bandsInTask = ceilDiv(taskSamples, std::min(rows, tile) * columns);
  parallelFor(ceilDiv(bands, bandsInTask), [&](Index task) {
    progress.check();
    for (Index band = task * bandsInTask; band < std::min(bands, (task + 1) * bandsInTask); ++band) {
      const T* source = from;
      T* target = to;
      Index height = 0;
      Index rest = band;
      for (std::size_t axis = last; axis-- > 0; rest /= lengths[axis]) {
        const Index position = rest % lengths[axis] * (axis == near ? tile : 1);
        if (axis == near) height = std::min(tile, rows - position);
        source += position * steps[axis];
        target += position * strides[axis];
      }
      for (Index left = 0; left < columns; left += tile) {
        const Index right = std::min(columns, left + tile);
        for (Index row = 0; row < height; ++row) {
          for (Index column = left; column < right; ++column) {
            target[row * strides[near] + column] = source[row * steps[near] + column * steps[last]];
          }
        }
      }
    }
  });
}

}  // namespace

void gatherSamples(const std::byte* from, std::byte* to, Index sampleBytes, Shape lengths,
                   std::vector<Index> steps, const Progress& progress) {
  if (lengths.size() == 1) {
    lengths.insert(lengths.begin(), 1);
    steps.insert(steps.begin(), 0);
  }
  const auto moveAs = [&]<std::size_t Bytes>() {
    using Block = std::array<std::byte, Bytes>;
    if (sampleBytes != Bytes) return;
    gather(reinterpret_cast<const Block*>(from), reinterpret_cast<Block*>(to), lengths, steps, progress);
  };
  moveAs.operator()<1>();
  moveAs.operator()<2>();
  moveAs.operator()<4>();
  moveAs.operator()<8>();
  moveAs.operator()<16>();
}

}  // namespace fscope
