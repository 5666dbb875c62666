#include "core/data/fast_lengths.h"

#include <algorithm>

namespace fscope {

Index largestPrimeFactor(Index length) {
  Index largest = 1;
  for (Index factor = 2; factor * factor <= length; ++factor) {
    for (; length % factor == 0; length /= factor) largest = factor;
  }
  return std::max(largest, length);
}

Index nextEvenFastLength(Index length) { return length > 1 ? 2 * nextFastLength(ceilDiv(length, 2)) : 1; }

Index nextFastLength(Index length) {
  for (length = std::max<Index>(length, 1);; ++length) {
    Index rest = length;
    for (const Index factor : {2, 3, 5, 7}) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return length;
  }
}

Index previousFastLength(Index length) {
  Index low = 1;
  for (Index high = length; low < high;) {
    const Index middle = (low + high + 1) / 2;
    if (nextFastLength(middle) <= length)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

}  // namespace fscope
