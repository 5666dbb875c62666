#include <blosc.h>
#include <zlib.h>
#include <zstd.h>

#include <mutex>

#include "core/data/host_room.h"
#include "core/io/base/limits.h"
#include "core/io/base/named_errors.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"
#include "core/io/zarr/zarr_array.h"

namespace fscope::io {
namespace {

/// Checks the CRC-32C at the end, and leaves it out.
std::string_view withoutChecksum(std::string_view bytes) {
  static constexpr auto table = [] {
    std::array<std::uint32_t, 256> remainders{};
    for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
      remainders[byte] = byte;
      for (int bit = 0; bit < 8; ++bit)
        remainders[byte] = remainders[byte] >> 1 ^ (remainders[byte] & 1) * 0x82F63B78;
    }
    return remainders;
  }();
  if (bytes.size() < 4) fail("it is cut short");
  const std::string_view content = bytes.substr(0, bytes.size() - 4);
  std::uint32_t sum = ~0U;
  for (const unsigned char byte : content) sum = table[(sum ^ byte) & 0xFF] ^ sum >> 8;
  if (~sum != numberAt<std::uint32_t>(bytes, content.size()))
    fail("it is cut short or damaged: its checksum is wrong");
  return content;
}

/// True if they come to exactly so many bytes. No more are ever made.
bool unpacksTo(ZarrArray::Codec codec, std::string_view packed, std::byte* into, std::size_t bytes) {
  if (codec == ZarrArray::Codec::Zstandard)
    return ZSTD_decompress(into, bytes, packed.data(), packed.size()) == bytes;
  if (codec == ZarrArray::Codec::Blosc) {
    std::size_t announced = 0;
    return blosc_cbuffer_validate(packed.data(), packed.size(), &announced) == 0 && announced == bytes &&
           blosc_decompress_ctx(packed.data(), into, bytes, 1) == static_cast<int>(bytes);
  }
  constexpr int eitherHeader = 32;
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data())),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = reinterpret_cast<Bytef*>(into),
                  .avail_out = static_cast<uInt>(bytes)};
  if (inflateInit2(&stream, MAX_WBITS + eitherHeader) != Z_OK) throw std::bad_alloc();
  const bool isWhole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  inflateEnd(&stream);
  return isWhole;
}

/// Reads one chunk after another, and keeps the index of the last shard.
class ChunkReader {
 public:
  explicit ChunkReader(const ZarrArray& array) : array_(array), count_(elementCount(array.chunkShape)) {}

  /// Flat, and in the stored order. Empty for one that was never written.
  Array read(const Shape& chunk) {
    const std::string name = array_.fileOf(chunk);
    return namingErrors("its chunk " + name, [&] {
      std::error_code problem;
      if (!exists(array_.folder / name, problem) && !problem) {
        if (!array_.fill) fail("it is missing");
        return Array();
      }
      const InputFile file(array_.folder / name);
      const auto [offset, bytes] =
          array_.shard ? placeInShard(file, name, chunk) : std::pair(Index{0}, file.size());
      if (offset == -1 && bytes == -1) return Array();
      file.require(offset, bytes);
      if (bytes > 2 * count_ * sampleBytes(array_.stored.type) + maxHeaderBytes)
        fail("it is far too long for its shape");
      return decode(file.peek(offset, bytes));
    });
  }

 private:
  std::pair<Index, Index> placeInShard(const InputFile& file, const std::string& name, const Shape& chunk) {
    const ZarrArray::Shard& shard = array_.shard.value();
    if (name != indexed_) {
      const Index bytes = 16 * elementCount(shard.chunks) + (shard.indexHasChecksum ? 4 : 0);
      file.require(0, bytes);
      index_ = file.peek(shard.indexIsLast ? file.size() - bytes : 0, bytes);
      if (shard.indexHasChecksum) withoutChecksum(index_);
      indexed_ = name;
    }
    Index entry = 0;
    for (std::size_t axis = 0; axis < chunk.size(); ++axis)
      entry = entry * shard.chunks[axis] + chunk[axis] % shard.chunks[axis];
    return {numberAt<Index>(index_, 16 * entry), numberAt<Index>(index_, 16 * entry + 8)};
  }

  Array decode(const std::string& stored) const {
    Decoded decoded{.shape = {count_}, .type = array_.stored.type};
    allocate(decoded);
    const auto bytes = static_cast<std::size_t>(decoded.samples.bytes());
    std::string_view content = stored;
    std::string inner;
    for (std::size_t left = array_.codecs.size(); left-- > 0;) {
      if (array_.codecs[left] == ZarrArray::Codec::Checksum) {
        content = withoutChecksum(content);
        continue;
      }
      // All that came before a compressor are checksums.
      inner.resize(left > 0 ? bytes + 4 * left : 0);
      std::byte* into = left > 0 ? reinterpret_cast<std::byte*>(inner.data()) : decoded.samples.data();
      if (!unpacksTo(array_.codecs[left], content, into, bytes + 4 * left))
        fail("it is cut short or damaged: it does not unpack to {} bytes", bytes);
      content = {reinterpret_cast<const char*>(into), bytes + 4 * left};
    }
    if (content.size() != bytes)
      fail("it is cut short or damaged: it has {} bytes, and not {}", content.size(), bytes);
    if (content.data() != reinterpret_cast<const char*>(decoded.samples.data()))
      std::memcpy(decoded.samples.data(), content.data(), bytes);
    array_.stored.convert(decoded);
    return decoded.samples;
  }

  const ZarrArray& array_;
  Index count_;
  std::string indexed_;
  std::string index_;
};

/// Copies what the chunk has of the box. `strides` are those of its samples.
void pasteChunk(const ZarrArray& array, const Shape& chunk, const std::byte* samples,
                const std::vector<Index>& strides, const std::vector<Range>& box, std::byte* into) {
  const Index width = sampleBytes(array.type());
  Shape shared;
  const std::vector<Index> steps = denseStrides(lengthsOfBox(box));
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    const Index corner = chunk[axis] * array.chunkShape[axis], first = std::max(corner, box[axis].begin);
    shared.push_back(std::min(corner + array.chunkShape[axis], box[axis].end) - first);
    samples += (first - corner) * strides[axis] * width;
    into += (first - box[axis].begin) * steps[axis] * width;
  }
  const auto copy = [&](const auto& self, std::size_t axis, const std::byte* from, std::byte* to) -> void {
    if (axis == box.size() || (axis + 1 == box.size() && strides[axis] == 1)) {
      std::memcpy(to, from, width * (axis == box.size() ? 1 : shared[axis]));
      return;
    }
    for (Index index = 0; index < shared[axis]; ++index)
      self(self, axis + 1, from + index * strides[axis] * width, to + index * steps[axis] * width);
  };
  copy(copy, 0, samples, into);
}

}  // namespace

void readZarrBox(const ZarrArray& array, const std::vector<Range>& box, std::byte* into,
                 const Progress& progress) {
  Shape first, touched;
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    first.push_back(box[axis].begin / array.chunkShape[axis]);
    touched.push_back(ceilDiv(box[axis].end, array.chunkShape[axis]) - first.back());
  }
  const std::vector<Index> asStored = denseStrides(alongAxes(array.chunkShape, array.storedOrder));
  std::vector<Index> strides(box.size());
  for (std::size_t place = 0; place < box.size(); ++place)
    strides[array.storedOrder[place]] = asStored[place];
  Array fill({1}, SampleType::Complex128);
  fill.values<std::complex<double>>()[0] = array.fill.value_or(0);
  fill = fill.converted(array.type());

  std::vector<ChunkReader> readers(maxReadLanes, ChunkReader(array));
  // Each thread holds a chunk, so large ones are taken one at a time.
  const bool takesTurns =
      elementCount(array.chunkShape) * sampleBytes(array.type()) * maxReadLanes > 4 * mappedBytesAtOnce();
  std::mutex turn;
  forTasks(elementCount(touched), progress, [&](Index index, int lane) {
    const auto lock = takesTurns ? std::unique_lock(turn) : std::unique_lock<std::mutex>();
    Shape chunk = gridPosition(index, touched);
    std::ranges::transform(chunk, first, chunk.begin(), std::plus<>());
    const Array samples = readers[lane].read(chunk);
    pasteChunk(array, chunk, (samples.empty() ? std::as_const(fill) : samples).data(),
               samples.empty() ? std::vector<Index>(box.size()) : strides, box, into);
  });
}

}  // namespace fscope::io
