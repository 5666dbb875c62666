#include "core/data/statistics.h"

#include <algorithm>
#include <bit>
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

/// Magnitudes order as their bits do, and a maximum of integers vectorises.
template <class T>
ValueBounds floatBounds(std::span<const T> values) {
  using Real = decltype(std::abs(T{}));
  using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  const auto bitsOf = [](Real value) {
    return std::bit_cast<Bits>(value) & std::numeric_limits<Bits>::max();
  };
  const std::span<const Real> parts(reinterpret_cast<const Real*>(values.data()),
                                    values.size_bytes() / sizeof(Real));
  Bits largest = 0;
  for (const Real part : parts) largest = std::max(largest, bitsOf(part));
  Index nonFinite = 0;
  if (!isFinite(std::bit_cast<Real>(largest))) {
    largest = 0;
    for (const Real part : parts) largest = std::max(largest, isFinite(part) ? bitsOf(part) : 0);
    nonFinite = std::ranges::count_if(values, [](T value) { return !isFinite(value); });
  }
  return {-std::bit_cast<Real>(largest), std::bit_cast<Real>(largest), nonFinite};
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

Statistics statistics(const Array& array, const Progress& progress) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Statistics nothing{.min = infinity, .max = -infinity};
  std::vector<Statistics> chunks(ceilDiv(array.size(), chunkLength));
  forEachChunk(array, [&]<class T>(Index chunk, std::span<const T> values) {
    progress.check();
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

ValueBounds scanBounds(const Array& array) {
  if (array.empty() || sampleBytes(array.type()) <= 2) return {0, 65535};
  std::vector<ValueBounds> chunks(ceilDiv(array.size(), chunkLength));
  forEachChunk(array, [&]<class T>(Index chunk, std::span<const T> values) {
    if constexpr (std::is_integral_v<T>) {
      T low = values[0], high = values[0];
      for (const T value : values) {
        low = std::min(low, value);
        high = std::max(high, value);
      }
      chunks[chunk] = {static_cast<double>(low), static_cast<double>(high)};
    } else {
      chunks[chunk] = floatBounds(values);
    }
  });
  ValueBounds all{chunks[0].low, chunks[0].high};
  for (const ValueBounds& part : chunks)
    all = {std::min(all.low, part.low), std::max(all.high, part.high), all.nonFinite + part.nonFinite};
  return all;
}

Index fillNonFinite(Array& array, NanPolicy policy) {
  const Index count = array.bounds().nonFinite;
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
  array.renew();
  return count;
}

bool isConstant(const Array& array, const std::vector<Range>& ranges) {
  const std::vector<Range> box = resolveRanges(ranges, array.shape());
  const std::vector<Index> strides = denseStrides(array.shape());
  const Index step = sampleBytes(array.type());
  const std::byte* first = nullptr;
  const auto isConstantFrom = [&](const auto& self, std::size_t axis, const std::byte* start) -> bool {
    if (axis + 1 == box.size()) {
      const std::byte* row = start + box[axis].begin * step;
      if (first == nullptr) first = row;
      return std::memcmp(first, row, step) == 0 &&
             std::memcmp(row, row + step, (box[axis].length() - 1) * step) == 0;
    }
    for (Index index = box[axis].begin; index < box[axis].end; ++index) {
      if (!self(self, axis + 1, start + index * strides[axis] * step)) return false;
    }
    return true;
  };
  return isConstantFrom(isConstantFrom, 0, array.data());
}

}  // namespace fscope
