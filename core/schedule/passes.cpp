#include "core/schedule/passes.h"

#include <algorithm>
#include <limits>

namespace fscope {
namespace {

/// Above 2^32 samples, cuFFT (of CUDA 13.0) gives a wrong result, and no error, for one real transform with
/// an odd last axis. A batch of smaller ones is right, and so is the complex transform along the remaining
/// axis.
constexpr Index largestOddRealTransform = (Index{1} << 32) - 1;

/// At most `most`. A step that divides the count spares the plan for a shorter last slab.
Index evenStep(Index count, Index most) {
  const Index fewest = ceilDiv(count, std::max<Index>(1, most));
  for (Index slabs = fewest; slabs <= std::min(2 * fewest, fewest + 1000); ++slabs) {
    if (count % slabs == 0) return count / slabs;
  }
  return ceilDiv(count, fewest);
}

}  // namespace

Pass::Slab Pass::slab(Index index) const {
  const Index perFrame = ceilDiv(layout.stride, columnsPerSlab);
  Slab slab{layout, index / perFrame * framesPerSlab, index % perFrame * columnsPerSlab};
  slab.layout.batch = std::min(framesPerSlab, layout.batch - slab.firstFrame);
  slab.layout.stride = std::min(columnsPerSlab, layout.stride - slab.firstColumn);
  return slab;
}

std::vector<Pass> splitIntoPasses(const FftLayout& whole, Index slabBytes) {
  // The first upload and the last download overlap nothing, so there should be many slabs.
  constexpr Index fewestSlabs = 16;
  constexpr Index largestSlab = Index{256} << 20;
  // Copying narrower columns would waste most of each cache line and page that it touches.
  constexpr Index fewestColumns = 32;
  const Index limit = slabBytes > 0 ? slabBytes : std::numeric_limits<Index>::max();
  const Index wished =
      slabBytes > 0 ? std::min({slabBytes, largestSlab, whole.bytes() / fewestSlabs}) : limit;

  std::vector<Pass> passes;
  Shape left = whole.lengths;
  for (Index stride = 1; !left.empty(); stride *= passes.back().layout.storedSize()) {
    FftLayout part{.stride = stride,
                   .kind = passes.empty() ? whole.kind : FftKind::Complex,
                   .precision = whole.precision};
    const Index narrowest = std::min(stride, fewestColumns);
    const auto lineBytes = [&] { return part.storedSize() * part.complexBytes(); };
    const auto takesAnotherAxis = [&] {
      return !left.empty() && part.lengths.size() < 3 && lineBytes() * left.back() * narrowest <= limit &&
             !(part.isReal() && part.lengths.back() % 2 == 1 &&
               elementCount(part.lengths) * left.back() > largestOddRealTransform);
    };
    do {
      part.lengths.insert(part.lengths.begin(), left.back());
      left.pop_back();
    } while (takesAnotherAxis());
    part.batch = whole.batch * elementCount(left);
    const Index lines = std::max(wished / lineBytes(), std::min(narrowest, limit / lineBytes()));
    passes.push_back({part, evenStep(part.batch, lines / stride), evenStep(stride, lines)});
  }
  if (whole.kind == FftKind::ComplexToReal) std::ranges::reverse(passes);
  return passes;
}

}  // namespace fscope
