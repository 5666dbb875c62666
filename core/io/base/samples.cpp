#include "core/io/base/samples.h"

#include <cmath>
#include <numeric>

#include "core/data/host_room.h"
#include "core/io/base/stream_supply.h"
#include "core/io/base/tasks.h"

namespace fscope::io {
namespace {

constexpr Index pieceSamples = Index{1} << 20;

template <class Word>
void swapWords(std::byte* bytes, Index count, Word (*swap)(Word)) {
  auto* words = reinterpret_cast<Word*>(bytes);
  const auto swapSome = [&](Index begin, Index end) {
    std::transform(words + begin, words + end, words + begin, swap);
  };
  count <= 4 * pieceSamples ? swapSome(0, count) : forPieces(count, pieceSamples, {}, swapSome);
}

}  // namespace

Shape storageShape(const Decoded& decoded) {
  checkedCount(decoded);
  Shape storage = decoded.shape;
  std::erase(storage, 1);
  if (storage.empty()) storage = {1};
  if (storage.size() > maxAxes) {
    std::ranges::sort(storage, std::greater());
    storage[maxAxes - 1] *= storage[maxAxes];
    storage.pop_back();
  }
  return storage;
}

Index checkedCount(const Decoded& decoded) {
  Shape axes;
  for (int axis = 0; axis < std::ssize(decoded.shape); ++axis) {
    if (decoded.shape[axis] != 1 && axis != decoded.channelAxis) axes.push_back(decoded.shape[axis]);
  }
  if (!axes.empty()) checkShape(axes);
  const Index channels = decoded.channelAxis < 0 ? 1 : decoded.shape[decoded.channelAxis];
  if (channels < 1 || channels > 0xFFFF) fail("it has {} channels, but 1 to 65535 are supported", channels);
  return elementCount(axes) * channels;
}

void appendChannels(Decoded& decoded, Index count, ChannelKind kind) {
  decoded.channelAxis = static_cast<int>(decoded.shape.size());
  decoded.channelKind = kind;
  decoded.shape.push_back(count);
}

void allocate(Decoded& decoded) { decoded.samples = Array(storageShape(decoded), decoded.type); }

bool staysInFile(const Decoded& decoded) {
  return isLarge(checkedCount(decoded) * sampleBytes(decoded.type));
}

void supplySamples(Decoded& decoded, const Supply& supply, const Progress& progress) {
  if (staysInFile(decoded)) {
    decoded.samples = Array(storageShape(decoded), decoded.type, supply);
    return;
  }
  allocate(decoded);
  supply.read({0, decoded.samples.size()}, decoded.samples.data(), progress);
}

void changeSamples(Decoded& decoded, Index unit, const std::function<Array(const Array&)>& change) {
  decoded.samples = decoded.samples.transformed(storageShape(decoded), decoded.type, unit, change);
}

void readSamples(InputStream& stream, Decoded& decoded, bool bigEndian) {
  const Index count = checkedCount(decoded);
  stream.require(count * sampleBytes(decoded.type));
  if (staysInFile(decoded))
    return supplySamples(decoded, supplyFrom(stream, storageShape(decoded), decoded.type, bigEndian), {});
  allocate(decoded);
  stream.read(decoded.samples.data(), decoded.samples.bytes());
  stream.finish();
  if (bigEndian) swapBytes(decoded.samples.data(), count, decoded.type);
}

void readLocatedSamples(const Source& source, Decoded& decoded) {
  const InputFile file(source.path);
  InputStream stream(file, source.progress, decoded.location->offset);
  readSamples(stream, decoded, decoded.location->bigEndian);
  if (!decoded.location->topBitInverted) return;
  changeSamples(decoded, 1, [](Array part) {
    visitSampleType(part.type(), [&]<class T>(T) {
      if constexpr (std::is_integral_v<T>) {
        T* values = part.values<T>().data();
        forPieces(part.size(), pieceSamples, {}, [&](Index begin, Index end) {
          constexpr auto topBit = static_cast<T>(std::uint64_t{1} << (8 * sizeof(T) - 1));
          std::transform(values + begin, values + end, values + begin,
                         [](T value) { return value ^ topBit; });
        });
      }
    });
    return part;
  });
}

void readHalfSamples(InputStream& stream, Decoded& decoded, bool bigEndian) {
  decoded.type = SampleType::UInt16;
  readSamples(stream, decoded, bigEndian);
  widenHalves(decoded);
}

void widenHalves(Decoded& decoded) {
  decoded.type = SampleType::Float32;
  changeSamples(decoded, 1, [](const Array& halves) {
    Array floats(halves.shape(), SampleType::Float32);
    const std::uint16_t* from = halves.values<std::uint16_t>().data();
    float* to = floats.values<float>().data();
    forPieces(halves.size(), pieceSamples, {}, [&](Index begin, Index end) {
      std::transform(from + begin, from + end, to + begin, halfToFloat);
    });
    return floats;
  });
}

void swapBytes(std::byte* samples, Index count, SampleType type) {
  const Index parts = isComplex(type) ? 2 : 1;
  const Index width = sampleBytes(type) / parts;
  count *= parts;
  if (width == 2) swapWords<std::uint16_t>(samples, count, [](auto word) { return __builtin_bswap16(word); });
  if (width == 4) swapWords<std::uint32_t>(samples, count, [](auto word) { return __builtin_bswap32(word); });
  if (width == 8) swapWords<std::uint64_t>(samples, count, [](auto word) { return __builtin_bswap64(word); });
}

float halfToFloat(std::uint16_t bits) {
  const std::uint32_t magnitude = (bits & 0x7FFFU) << 13;
  // The product moves the exponent from the bias 15 to 127, and makes subnormal numbers normal.
  const float value = (bits & 0x7C00) == 0x7C00 ? std::bit_cast<float>(magnitude | 0x7F800000)
                                                : std::bit_cast<float>(magnitude) * 0x1p112F;
  return (bits & 0x8000) != 0 ? -value : value;
}

std::optional<SampleType> integerType(Index bytes, bool isSigned) {
  using enum SampleType;
  switch (bytes) {
    case 1: return isSigned ? Int8 : UInt8;
    case 2: return isSigned ? Int16 : UInt16;
    case 4: return isSigned ? Int32 : UInt32;
    case 8: return isSigned ? Int64 : UInt64;
    default: return std::nullopt;
  }
}

SampleType floatTypeFor(SampleType type) {
  if (!isInteger(type)) return type;
  return sampleBytes(type) <= 2 ? SampleType::Float32 : SampleType::Float64;
}

void rescale(Decoded& decoded, double slope, double intercept) {
  if (slope == 1 && intercept == 0) return;
  decoded.type = floatTypeFor(decoded.type);
  changeSamples(decoded, 1, [=, type = decoded.type](const Array& part) {
    Array scaled = part.converted(type);
    const auto apply = [&]<class Real>(Real* values) {
      std::transform(values, values + scaled.bytes() / Index{sizeof(Real)}, values,
                     [=](Real value) { return static_cast<Real>(value * slope + intercept); });
    };
    isDouble(type) ? apply(reinterpret_cast<double*>(scaled.data()))
                   : apply(reinterpret_cast<float*>(scaled.data()));
    return scaled;
  });
}

void pairIntoComplex(Decoded& decoded) {
  const SampleType real = floatTypeFor(decoded.type);
  decoded.type = isDouble(real) ? SampleType::Complex128 : SampleType::Complex64;
  decoded.shape.pop_back();
  decoded.calibration.resize(decoded.shape.size());
  decoded.channelAxis = -1;
  changeSamples(decoded, 2, [real, type = decoded.type, all = storageShape(decoded)](const Array& pairs) {
    Array numbers(pairs.size() / 2 == elementCount(all) ? all : Shape{pairs.size() / 2}, type);
    pairs.converted(real).read({0, pairs.size()}, numbers.data());
    return numbers;
  });
}

std::vector<int> reversedAxes(std::size_t rank) {
  std::vector<int> order(rank);
  std::iota(order.rbegin(), order.rend(), 0);
  return order;
}

std::vector<int> lastAxisFirst(std::size_t rank) {
  std::vector<int> order(rank);
  for (std::size_t axis = 0; axis < rank; ++axis) order[axis] = static_cast<int>((axis + rank - 1) % rank);
  return order;
}

void reorderAxes(Decoded& decoded, const Progress& progress) {
  if (decoded.axisOrder.empty()) return;
  decoded.calibration.resize(decoded.shape.size());
  if (!decoded.placement.axes.empty()) decoded.placement.axes.resize(decoded.shape.size());
  const Decoded stored = decoded;
  decoded.placement = stored.placement.withAxes(stored.axisOrder);
  const std::vector<Index> strides = denseStrides(stored.shape);
  Shape lengths;
  std::vector<Index> steps;
  for (int axis = 0; axis < std::ssize(stored.shape); ++axis) {
    const int from = stored.axisOrder[axis];
    decoded.shape[axis] = stored.shape[from];
    decoded.calibration[axis] = stored.calibration[from];
    if (from == stored.channelAxis) decoded.channelAxis = axis;
    if (stored.shape[from] == 1) continue;
    lengths.push_back(stored.shape[from]);
    steps.push_back(strides[from]);
  }
  decoded.axisOrder.clear();
  if (stored.samples.empty() || std::ranges::is_sorted(steps, std::greater())) return;
  decoded.samples = stored.samples.gathered(storageShape(decoded), lengths, steps, progress);
}

}  // namespace fscope::io
