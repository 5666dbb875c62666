#include <memory>

#include "core/data/host_memory.h"
#include "core/data/host_room.h"
#include "core/io/base/limits.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"
#include "core/io/tiff/tiff_pages.h"

namespace fscope::io {
namespace {

template <class From, class To, class Convert>
void convertRow(const std::byte* from, std::byte* to, Index count, const Convert& convert) {
  for (Index index = 0; index < count; ++index) {
    From value;
    std::memcpy(&value, from + index * sizeof(From), sizeof(From));
    reinterpret_cast<To*>(to)[index] = convert(value);
  }
}

/// Integers of any width, highest bit first. Only 24-bit ones come from libtiff in the host's byte order.
void unpackBits(const std::byte* from, std::byte* to, Index count, const TiffLayout& layout, Index width) {
  const int bits = layout.bits;
  std::uint64_t reservoir = 0;
  int held = 0;
  for (Index index = 0; index < count; ++index) {
    for (; held < bits; held += 8) reservoir = reservoir << 8 | std::to_integer<unsigned>(*from++);
    held -= bits;
    std::uint64_t value = reservoir >> held & ((std::uint64_t{1} << bits) - 1);
    if (bits == 24 && !layout.reversedBytes)
      value = __builtin_bswap32(static_cast<std::uint32_t>(value)) >> 8;
    if (layout.sampleFormat == SAMPLEFORMAT_INT && value >> (bits - 1) != 0)
      value -= std::uint64_t{1} << bits;
    std::memcpy(to + index * width, &value, width);
  }
}

void unpackRow(const std::byte* from, std::byte* to, Index count, const TiffLayout& layout) {
  const Index width = sampleBytes(layout.type());
  const auto same = [](auto value) { return value; };
  if (layout.sampleFormat == SAMPLEFORMAT_COMPLEXINT) {
    if (layout.bits == 32) return convertRow<std::int16_t, float>(from, to, 2 * count, same);
    return convertRow<std::int32_t, double>(from, to, 2 * count, same);
  }
  if (layout.bits == 8 * width) {
    std::memcpy(to, from, count * width);
  } else if (layout.sampleFormat == SAMPLEFORMAT_IEEEFP) {
    convertRow<std::uint16_t, float>(from, to, count, halfToFloat);
  } else {
    unpackBits(from, to, count, layout, width);
  }
}

void decodeConverted(TiffHandle& handle, const TiffLayout& layout, std::byte* page) {
  Array packed({layout.height, layout.width}, SampleType::UInt32);
  // Asking for the orientation that the file has keeps the rows as they are stored.
  handle.check(TIFFReadRGBAImageOriented(handle.get(), layout.width, layout.height,
                                         packed.values<std::uint32_t>().data(),
                                         handle.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1) == 1);
  for (Index pixel = 0; pixel < packed.size(); ++pixel)
    std::memcpy(page + 3 * pixel, packed.data() + 4 * pixel, 3);
}

/// Decodes the strips or tiles of one of `shares` equal parts of the current page.
void decodeShare(TiffHandle& handle, const TiffPage& page, Index share, Index shares, Index fileSize,
                 std::byte* into, const Progress& progress) {
  TIFF* tiff = handle.get();
  const TiffLayout& layout = page.layout;
  if (page.photometric == PHOTOMETRIC_YCBCR &&
      handle.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const Index width = tiled ? handle.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : layout.width;
  const Index height =
      tiled ? handle.field<std::uint32_t>(TIFFTAG_TILELENGTH)
            : std::min<Index>(handle.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), layout.height);
  const Index interleaved = layout.separatePlanes ? 1 : layout.samples;
  checkShape({height, width, interleaved});
  const Index rowBytes = ceilDiv(width * interleaved * layout.bits, 8);
  requireExpansion(height * rowBytes, fileSize, maxCompressionRatio);
  const Index across = ceilDiv(layout.width, width);
  const Index down = ceilDiv(layout.height, height);
  const Index count = across * down * (layout.samples / interleaved);
  const Index pixelBytes = interleaved * sampleBytes(layout.type());
  const Index perShare = ceilDiv(count, shares);
  if (share * perShare >= count) return;

  Array buffer({height, rowBytes}, SampleType::UInt8);
  for (Index piece = share * perShare; piece < std::min(count, (share + 1) * perShare); ++piece) {
    progress.check();
    const Index left = piece % across * width;
    const Index top = piece / across % down * height;
    const Index plane = piece / across / down;
    const Index rows = std::min(height, layout.height - top);
    const Index wanted = (tiled ? height : rows) * rowBytes;
    const auto decode = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    handle.check(decode(tiff, static_cast<std::uint32_t>(piece), buffer.data(), wanted) == wanted);
    for (Index row = 0; row < rows; ++row) {
      unpackRow(buffer.data() + row * rowBytes,
                into + ((plane * layout.height + top + row) * layout.width + left) * pixelBytes,
                std::min(width, layout.width - left) * interleaved, layout);
    }
  }
}

void readTiffPages(const InputFile& file, std::span<const TiffPage> pages, bool bigEndian, std::byte* samples,
                   const Progress& progress) {
  const TiffLayout& layout = pages.front().layout;
  const Index pageBytes = layout.pageBytes();
  const Index shares = layout.converted ? 1 : ceilDiv(pageBytes, pieceBytes);
  // A small file is not worth a thread and a second handle.
  const Index sharesInTask = std::max<Index>(pieceBytes / 4 / pageBytes, 1);
  const Index total = std::ssize(pages) * shares;
  std::array<std::unique_ptr<TiffHandle>, maxReadLanes> handles;

  const auto readShare = [&](const TiffPage& page, Index share, std::byte* into, int lane) {
    if (page.plainOffset) {
      const Index begin = share * pieceBytes;
      const Index bytes = std::min(pieceBytes, pageBytes - begin);
      file.read(*page.plainOffset + begin, into + begin, bytes);
      if (bigEndian) swapBytes(into + begin, bytes / sampleBytes(layout.type()), layout.type());
      return;
    }
    if (!handles[lane]) handles[lane] = std::make_unique<TiffHandle>(file);
    handles[lane]->select(page.directory);
    if (layout.converted) return decodeConverted(*handles[lane], layout, into);
    decodeShare(*handles[lane], page, share, shares, file.size(), into, progress);
  };
  forTasks(ceilDiv(total, sharesInTask), progress, [&](Index task, int lane) {
    for (Index index = task * sharesInTask; index < std::min(total, (task + 1) * sharesInTask); ++index) {
      readShare(pages[index / shares], index % shares, samples + index / shares * pageBytes, lane);
    }
  });
}

}  // namespace

Supply supplyOfPages(const InputFile& file, const std::vector<TiffPage>& pages, bool bigEndian) {
  const SampleType type = pages.front().layout.type();
  const Index pageBytes = pages.front().layout.pageBytes(), run = pageBytes / sampleBytes(type);
  Supply supply{run, [=](Range samples, std::byte* into, const Progress& progress) {
                  file.requireUnchanged();
                  readTiffPages(file, std::span(pages).subspan(samples.begin / run, samples.length() / run),
                                bigEndian, into, progress);
                }};
  const Index start = pages.front().plainOffset.value_or(-1), count = std::ssize(pages);
  for (Index index = 0; index < count; ++index) {
    if (pages[index].plainOffset != start + index * pageBytes) return supply;
  }
  if (bigEndian || start % sampleBytes(type) != 0 || run > maxAxisLength) return supply;
  supply.whole = [=](const Progress&) {
    return belongsInMemory(count * pageBytes) ? Array()
                                              : Array({count, run}, type, file.map(start, count * pageBytes));
  };
  return supply;
}

}  // namespace fscope::io
