#include "core/data/statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <mutex>

#include "core/data/error.h"
#include "core/data/host_room.h"
#include "core/data/thread_pool.h"

namespace fscope {
namespace {

constexpr Index chunkLength = Index{1} << 18;

template <class T>
bool isFinite(T value) {
  if constexpr (isComplexSample<T>)
    return isFinite(value.real()) && isFinite(value.imag());
  else if constexpr (std::is_integral_v<T>)
    return true;
  else
    return std::abs(value) <= std::numeric_limits<T>::max();
}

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
  bounds = {0, 0, std::ranges::count_if(values, [](T value) { return !isFinite(value); })};
  for (const Real part : parts) {
    if (isFinite(part))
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

void refuseUnfillable(const Array& array, Index count, NanPolicy policy) {
  if (policy == NanPolicy::Error) {
    fail("{} of {} values {} not finite (NaN or infinity); fill them with --nan mean or --nan zero", count,
         array.size(), count == 1 ? "is" : "are");
  }
  if (policy == NanPolicy::Mean && count == array.size()) {
    fail("all {} values are NaN or infinity, so there is no mean to fill them with", count);
  }
}

void fillWith(Array& array, std::complex<double> fill) {
  visitSampleType(array.type(), [&]<class T>(T replacement) {
    if constexpr (isComplexSample<T>)
      replacement = T(fill);
    else
      replacement = static_cast<T>(fill.real());
    std::ranges::replace_if(array.values<T>(), [](T value) { return !isFinite(value); }, replacement);
  });
  array.renew();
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
  Index bytes = sampleBytes(array.type());
  for (const Range& range : box) bytes *= range.length();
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

ValueBounds scanBounds(const Array& array, const Progress& progress) {
  if (array.empty() || sampleBytes(array.type()) <= 2) return {0, 65535};
  return scanAll(array, progress);
}

ValueBounds exactBounds(const Array& array, const Progress& progress) {
  return sampleBytes(array.type()) > 2 ? array.bounds(progress) : scanAll(array, progress);
}

Index fillNonFinite(Array& array, NanPolicy policy) {
  const Index count = array.bounds().nonFinite;
  if (count == 0) return 0;
  refuseUnfillable(array, count, policy);
  fillWith(array, policy == NanPolicy::Mean ? statistics(array).mean : 0.0);
  return count;
}

Array withNonFiniteFilled(const Array& array, NanPolicy policy, const std::function<void()>& tell) {
  struct Fill {
    std::mutex finding;
    std::optional<std::complex<double>> value;
  };
  Supply supply;
  supply.read = [=, fill = std::make_shared<Fill>()](Range samples, std::byte* into,
                                                     const Progress& progress) {
    array.read(samples, into, progress);
    for (Index done = 0; done < samples.length(); done += maxAxisLength) {
      Array part(
          {std::min(maxAxisLength, samples.length() - done)}, array.type(),
          std::shared_ptr<std::byte>(std::shared_ptr<void>(), into + done * sampleBytes(array.type())));
      if (part.bounds().nonFinite == 0) continue;
      const std::scoped_lock lock(fill->finding);
      if (!fill->value && policy != NanPolicy::Zero) {
        const Statistics all = statistics(array, progress);
        refuseUnfillable(array, all.nonFinite, policy);
        fill->value = all.mean;
      }
      fillWith(part, fill->value.value_or(0));
      tell();
    }
  };
  supply.whole = [array](const Progress& progress) {
    array.fetch(progress);
    return array.bounds(progress).nonFinite == 0 ? array : Array();
  };
  Array filled(array.shape(), array.type(), supply);
  filled.describeLike(array);
  return filled;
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
