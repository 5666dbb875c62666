#include "core/io/base/packed_bmp.h"

#include "core/io/base/limits.h"
#include "core/io/base/samples.h"

namespace fscope::io {
namespace {

enum BmpCompression { PlainPixels = 0, ByteRuns = 1, NibbleRuns = 2, BitFields = 3 };

/// The file's first header has this length, and the one that describes the picture follows it.
constexpr Index bmpFileHeaderBytes = 14;

struct BmpFile {
  std::string_view bytes;
  Index dataOffset = numberAt<std::uint32_t>(bytes, 10);
  Index headerBytes = numberAt<std::uint32_t>(bytes, 14);
  Index width = numberAt<std::int32_t>(bytes, 18);
  /// Negative where the top row comes first.
  Index height = numberAt<std::int32_t>(bytes, 22);
  Index bits = numberAt<std::uint16_t>(bytes, 28);
  Index compression = numberAt<std::uint32_t>(bytes, 30);

  Index rows() const { return std::abs(height); }
  Index rowFromTop(Index stored) const { return height < 0 ? stored : height - 1 - stored; }

  std::string_view part(Index offset, Index count) const {
    if (offset + count > std::ssize(bytes)) failCutShort(offset + count, std::ssize(bytes));
    return bytes.substr(offset, count);
  }
};

Decoded emptyBmp(const BmpFile& file, Index channels) {
  Decoded decoded{
      .shape = {file.rows(), file.width, channels}, .channelAxis = 2, .channelKind = ChannelKind::Bgr};
  allocate(decoded);
  return decoded;
}

/// Pixels that no run covers keep the first colour. Those beyond a row's end are padding.
Array decodeBmpRuns(const BmpFile& file) {
  requireExpansion(file.rows() * file.width, std::ssize(file.bytes), maxCompressionRatio);
  Array indices({file.rows(), file.width}, SampleType::UInt8);
  std::ranges::fill(indices.values<std::uint8_t>(), 0);
  const bool nibbles = file.compression == NibbleRuns;
  Index at = file.dataOffset;
  Index row = 0;
  Index column = 0;
  const auto next = [&] { return static_cast<std::uint8_t>(file.part(at++, 1)[0]); };
  const auto put = [&](std::uint8_t byte, Index position) {
    if (nibbles) byte = position % 2 == 0 ? byte >> 4 : byte & 15;
    if (row < file.rows() && column < file.width) {
      indices.data()[file.rowFromTop(row) * file.width + column] = std::byte{byte};
    }
    ++column;
  };
  enum Escape { EndOfRow, EndOfPicture, Jump };
  while (true) {
    const Index count = next();
    const std::uint8_t value = next();
    if (count > 0) {
      for (Index position = 0; position < count; ++position) put(value, position);
    } else if (value == EndOfPicture) {
      return indices;
    } else if (value == EndOfRow) {
      column = 0;
      ++row;
    } else if (value == Jump) {
      column += next();
      row += next();
    } else {
      const std::string_view literal = file.part(at, roundUp(nibbles ? ceilDiv(value, 2) : value, 2));
      for (Index position = 0; position < value; ++position)
        put(literal[nibbles ? position / 2 : position], position);
      at += std::ssize(literal);
    }
  }
}

Decoded readBmpRuns(const BmpFile& file) {
  const Index paletteOffset = bmpFileHeaderBytes + file.headerBytes;
  std::string palette(
      file.part(paletteOffset, std::clamp<Index>(file.dataOffset - paletteOffset, 0, 4 * 256)));
  palette.resize(4 * 256);
  bool isGrey = true;
  for (std::size_t at = 0; at < palette.size(); at += 4) {
    isGrey = isGrey && palette[at] == palette[at + 1] && palette[at] == palette[at + 2];
  }
  const Array indices = decodeBmpRuns(file);
  const Index channels = isGrey ? 1 : 3;
  Decoded decoded = emptyBmp(file, channels);
  char* next = reinterpret_cast<char*>(decoded.samples.data());
  for (const std::uint8_t index : indices.values<std::uint8_t>())
    next += palette.copy(next, channels, 4 * index);
  return decoded;
}

/// Each field is stretched to 8 bits, since the fields of one pixel differ in width.
Decoded readBmpFields(const BmpFile& file) {
  // The file lists red, green, blue and, in the longer headers, alpha.
  const auto maskAt = [&](Index number) { return numberAt<std::uint32_t>(file.bytes, 54 + 4 * number); };
  std::vector<std::uint32_t> masks{0x001F, 0x03E0, 0x7C00};
  if (file.compression == BitFields) masks = {maskAt(2), maskAt(1), maskAt(0)};
  if (file.compression == BitFields && file.headerBytes >= 56 && maskAt(3) != 0) masks.push_back(maskAt(3));
  if (std::ranges::any_of(masks,
                          [](auto mask) { return mask == 0 || mask >> std::countr_zero(mask) > 255; })) {
    fail("its colours are not of 1 to 8 bits each; save it as PNG or TIFF");
  }
  const Index pixelBytes = file.bits / 8;
  const Index rowBytes = roundUp(file.width * pixelBytes, 4);
  const std::string_view data = file.part(file.dataOffset, file.rows() * rowBytes);
  Decoded decoded = emptyBmp(file, std::ssize(masks));
  std::uint8_t* next = decoded.samples.values<std::uint8_t>().data();
  for (Index row = 0; row < file.rows(); ++row) {
    for (Index column = 0; column < file.width; ++column) {
      std::uint32_t pixel = 0;
      std::memcpy(&pixel, &data[file.rowFromTop(row) * rowBytes + column * pixelBytes], pixelBytes);
      for (const std::uint32_t mask : masks) *next++ = (std::uint64_t{pixel & mask} * 255 + mask / 2) / mask;
    }
  }
  return decoded;
}

}  // namespace

std::optional<Decoded> readPackedBmp(std::string_view bytes) {
  if (!bytes.starts_with("BM") || numberAt<std::uint32_t>(bytes, 14) < 40) return std::nullopt;
  const BmpFile file{bytes};
  checkShape({file.rows(), file.width});
  if (file.compression == ByteRuns || file.compression == NibbleRuns) return readBmpRuns(file);
  const bool hasMasks = file.compression == BitFields && (file.bits == 16 || file.bits == 32);
  if (hasMasks || (file.compression == PlainPixels && file.bits == 16)) return readBmpFields(file);
  return std::nullopt;
}

}  // namespace fscope::io
