#include "core/data/statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/data/host_room.h"
#include "core/data/thread_pool.h"

namespace fscope {
namespace {

constexpr Index chunkLength = Index{1} << 18;

/// With the bits of negative values inverted, floats order as integers do, whose extremes vectorise.
template <class T>
ValueBounds floatBounds(std::span<const T> values) {
  using Real = decltype(std::abs(T{}));
  using Bits = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  constexpr Bits most = std::numeric_limits<Bits>::max();
  const auto ordered = [](Bits bits) { return bits ^ (bits >> (8 * sizeof(Bits) - 1) & most); };
  const std::span<const Real> parts(reinterpret_cast<const Real*>(values.data()),
                                    values.size_bytes() / sizeof(Real));
  Bits low = most, high = -most;
  for (const Real part : parts) {
    low = std::min(low, ordered(std::bit_cast<Bits>(part)));
    high = std::max(high, ordered(std::bit_cast<Bits>(part)));
  }
  ValueBounds bounds{std::bit_cast<Real>(ordered(low)), std::bit_cast<Real>(ordered(high))};
  if (std::isfinite(bounds.low) && std::isfinite(bounds.high)) return bounds;
  bounds = {0, 0, std::ranges::count_if(values, [](T value) { return !isFiniteSample(value); })};
  for (const Real part : parts) {
    if (isFiniteSample(part))
      bounds = {std::min<double>(bounds.low, part), std::max<double>(bounds.high, part), bounds.nonFinite};
  }
  return bounds;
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

ValueBounds spanning(const std::vector<ValueBounds>& parts) {
  ValueBounds all{parts[0].low, parts[0].high};
  for (const ValueBounds& part : parts)
    all = {std::min(all.low, part.low), std::max(all.high, part.high), all.nonFinite + part.nonFinite};
  return all;
}

ValueBounds scanAll(const Array& array, const Progress& progress) {
  std::vector<ValueBounds> chunks;
  if (array.isSupplied()) {
    array.forEachPiece("Reading", progress,
                       [&](const Array& piece) { chunks.push_back(exactBounds(piece)); });
    return spanning(chunks);
  }
  chunks.resize(ceilDiv(array.size(), chunkLength));
  forEachChunk(array, [&]<class T>(Index chunk, std::span<const T> values) {
    progress.check();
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
  return spanning(chunks);
}

/// In halves of the box, so that data which vary are found out after little reading.
bool isSuppliedConstant(const Array& array, std::vector<Range> box, std::complex<double> value) {
  const Index bytes = elementCount(lengthsOfBox(box)) * sampleBytes(array.type());
  if (bytes <= std::min(bytesAtOnce(), Index{1} << 20) && bytes < array.bytes()) {
    const Array part = array.cropped(box);
    return part.at(0) == value && isConstant(part);
  }
  const auto longer = std::ranges::find_if(box, [](const Range& range) { return range.length() > 1; });
  if (longer == box.end()) return true;
  const Range all = *longer;
  *longer = {all.begin, all.begin + all.length() / 2};
  if (!isSuppliedConstant(array, box, value)) return false;
  *longer = {longer->end, all.end};
  return isSuppliedConstant(array, box, value);
}

}  // namespace

void StatisticsTally::add(const Statistics& part, Index size) {
  all_.nonFinite += part.nonFinite;
  const Index count = size - part.nonFinite;
  if (count == 0) return;
  all_.min = finite_ == 0 ? part.min : std::min(all_.min, part.min);
  all_.max = finite_ == 0 ? part.max : std::max(all_.max, part.max);
  finite_ += count;
  all_.mean += (part.mean - all_.mean) * (static_cast<double>(count) / static_cast<double>(finite_));
}

Statistics statistics(const Array& array, const Progress& progress) {
  if (array.isSupplied()) {
    StatisticsTally tally;
    array.forEachPiece("Reading", progress,
                       [&](const Array& piece) { tally.add(statistics(piece), piece.size()); });
    return tally.result();
  }
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Statistics nothing{.min = infinity, .max = -infinity};
  std::vector<Statistics> chunks(ceilDiv(array.size(), chunkLength));
  forEachChunk(array, [&]<class T>(Index chunk, std::span<const T> values) {
    progress.check();
    Statistics part = nothing;
    for (const T value : values) {
      if (!isFiniteSample(value)) {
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

ValueBounds scanBounds(const Array& array, const Progress& progress) {
  if (array.empty() || sampleBytes(array.type()) <= 2) return {0, 65535};
  return scanAll(array, progress);
}

ValueBounds exactBounds(const Array& array, const Progress& progress) {
  return sampleBytes(array.type()) > 2 ? array.bounds(progress) : scanAll(array, progress);
}

bool isConstant(const Array& array, const std::vector<Range>& ranges) {
  const std::vector<Range> box = resolveRanges(ranges, array.shape());
  const std::vector<Index> strides = denseStrides(array.shape());
  if (array.isSupplied()) {
    Index corner = 0;
    for (std::size_t axis = 0; axis < box.size(); ++axis) corner += box[axis].begin * strides[axis];
    return isSuppliedConstant(array, box, array.at(corner));
  }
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
