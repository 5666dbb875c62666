#include "core/pipeline/fields.h"

namespace fscope {

Samples shifted(Samples samples, const Position& offset) {
  samples.data = samples.as<std::byte>() + offsetOf(offset, samples.strides) * sampleBytes(samples.type);
  return samples;
}

Samples samplesOf(const std::byte* samples, const Array& data, const std::vector<Range>& box,
                  const Geometry& geometry) {
  std::vector<Index> corner;
  corner.reserve(box.size());
  for (const Range& range : box) corner.push_back(range.begin);
  return shifted({samples, data.type(), geometry.arrange(denseStrides(data.shape()), Index{0})},
                 geometry.arrange(corner, 0));
}

}  // namespace fscope
