#include "core/data/statistics.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/data/error.h"
#include "core/data/thread_pool.h"

namespace fscope {
namespace {

constexpr Index chunkLength = Index{1} << 21;

template <class T>
bool isFinite(T value) {
  if constexpr (isComplexSample<T>)
    return isFinite(value.real()) && isFinite(value.imag());
  else if constexpr (std::is_integral_v<T>)
    return true;
  else
    return std::abs(value) <= std::numeric_limits<T>::max();
}

/// Calls `visitor(chunkIndex, span of the stored type)` on several threads.
template <class Visitor>
void forEachChunk(const Array& array, const Visitor& visitor) {
  parallelFor(ceilDiv(array.size(), chunkLength), [&](Index chunk) {
    const Index first = chunk * chunkLength;
    visitSampleType(array.type(), [&]<class T>(T) {
      visitor(chunk, array.values<T>().subspan(first, std::min(chunkLength, array.size() - first)));
    });
  });
}

}  // namespace

Statistics statistics(const Array& array) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Statistics nothing{.min = infinity, .max = -infinity};
  std::vector<Statistics> chunks(ceilDiv(array.size(), chunkLength));
  forEachChunk(array, [&]<class T>(Index chunk, std::span<const T> values) {
    Statistics part = nothing;
    for (const T value : values) {
      if (!isFinite(value)) {
        ++part.nonFinite;
      } else if constexpr (isComplexSample<T>) {
        part.min = std::min<double>(part.min, std::min(value.real(), value.imag()));
        part.max = std::max<double>(part.max, std::max(value.real(), value.imag()));
        part.mean += std::complex<double>(value);
      } else {
        part.min = std::min<double>(part.min, value);
        part.max = std::max<double>(part.max, value);
        part.mean += static_cast<double>(value);
      }
    }
    chunks[chunk] = part;
  });
  Statistics all = nothing;
  for (const Statistics& part : chunks) {
    all = {std::min(all.min, part.min), std::max(all.max, part.max), all.mean + part.mean,
           all.nonFinite + part.nonFinite};
  }
  if (all.nonFinite == array.size()) return {.nonFinite = all.nonFinite};
  all.mean /= static_cast<double>(array.size() - all.nonFinite);
  return all;
}

Index countNonFinite(const Array& array) {
  if (isInteger(array.type())) return 0;
  std::atomic<Index> total = 0;
  forEachChunk(array, [&](Index, auto values) {
    int count = 0;
    for (const auto value : values) count += isFinite(value) ? 0 : 1;
    total += count;
  });
  return total;
}

Index fillNonFinite(Array& array, NanPolicy policy) {
  const Index count = countNonFinite(array);
  if (count == 0) return 0;
  if (policy == NanPolicy::Error) {
    fail("{} of {} values {} not finite (NaN or infinity); fill them with --nan mean or --nan zero", count,
         array.size(), count == 1 ? "is" : "are");
  }
  if (policy == NanPolicy::Mean && count == array.size()) {
    fail("all {} values are NaN or infinity, so there is no mean to fill them with", count);
  }
  const std::complex<double> fill = policy == NanPolicy::Mean ? statistics(array).mean : 0.0;
  visitSampleType(array.type(), [&]<class T>(T replacement) {
    if constexpr (isComplexSample<T>)
      replacement = T(fill);
    else
      replacement = static_cast<T>(fill.real());
    std::ranges::replace_if(array.values<T>(), [](T value) { return !isFinite(value); }, replacement);
  });
  return count;
}

bool isConstant(const Array& array) {
  const Index step = sampleBytes(array.type());
  return std::memcmp(array.data(), array.data() + step, array.bytes() - step) == 0;
}

}  // namespace fscope
