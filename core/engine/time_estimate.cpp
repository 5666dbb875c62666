#include "core/engine/time_estimate.h"

#include <cmath>

#include "core/engine/geometry.h"

namespace fscope {

double cpuSeconds(const Transform& transform, int threads) {
  constexpr double secondsPerByteAndStage = 6e-11;
  // The passes before and after the transform, and first touching the memory.
  double stages = 10;
  double overlap = 1;
  for (const int axis : transform.axes) {
    const Index length = transform.paddedShape[axis];
    stages += std::log2(static_cast<double>(length)) * (largestPrimeFactor(length) > 13 ? 4 : 1);
    if (transform.average.tile > 0) overlap *= 2;
  }
  const auto bytes = static_cast<double>(Geometry::ofWork(transform.plain()).bytes());
  return bytes * overlap * stages * secondsPerByteAndStage / std::pow(threads, 0.75);
}

double transferSeconds(const Transform& transform) {
  constexpr double bytesPerSecond = 12e9;
  const Index bytes = elementCount(transform.sourceShape) * sampleBytes(transform.sourceType) +
                      Geometry::ofSpectrum(transform).bytes();
  return static_cast<double>(bytes) / bytesPerSecond;
}

}  // namespace fscope
