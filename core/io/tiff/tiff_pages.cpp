#include "core/io/tiff/tiff_pages.h"

#include "core/io/base/limits.h"
#include "core/io/base/samples.h"

namespace fscope::io {
namespace {

/// It packs 24-bit samples highest byte first, and then lets libtiff take them for the host's numbers. Most
/// of its versions do not sign their files, but write two tags that other programs seldom do.
bool isImageMagicks(const TiffHandle& handle) {
  const std::string software = handle.text(TIFFTAG_SOFTWARE);
  std::array<std::uint16_t, 2> values{};
  if (!software.empty()) return contains(software, "ImageMagick");
  return TIFFGetField(handle.get(), TIFFTAG_FILLORDER, values.data()) == 1 &&
         TIFFGetField(handle.get(), TIFFTAG_PAGENUMBER, values.data(), &values[1]) == 1;
}

TiffLayout currentLayout(TiffHandle& handle, int photometric, int compression) {
  TiffLayout layout{
      handle.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), handle.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
      handle.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
      handle.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE), handle.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT)};
  checkShape({layout.height, layout.width, layout.samples});
  if (handle.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) {
    fail("it keeps a volume in one TIFF page, which is not supported; save it with one page per slice");
  }
  layout.separatePlanes =
      layout.samples > 1 && handle.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  layout.reversedBytes = layout.bits == 24 && isImageMagicks(handle);
  const bool jpegConverts = compression == COMPRESSION_JPEG && !layout.separatePlanes;
  const bool isOtherColour = (photometric == PHOTOMETRIC_YCBCR && !jpegConverts) ||
                             photometric == PHOTOMETRIC_SEPARATED || photometric == PHOTOMETRIC_CIELAB ||
                             compression == COMPRESSION_OJPEG;
  char reason[1024];
  if (isOtherColour && layout.samples >= 3 && layout.bits == 8 &&
      TIFFRGBAImageOK(handle.get(), reason) == 1) {
    return {layout.width, layout.height, 3, 8, SAMPLEFORMAT_UINT, false, true};
  }
  return layout;
}

TiffPage currentPage(TiffHandle& handle, const InputFile& file) {
  TIFF* tiff = handle.get();
  const int compression = handle.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  TiffPage page{.directory = static_cast<Index>(TIFFCurrentDirOffset(tiff)),
                .photometric = handle.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC)};
  page.reduced =
      (handle.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
  page.layout = currentLayout(handle, page.photometric, compression);
  const TiffLayout& layout = page.layout;

  const bool tiled = TIFFIsTiled(tiff) != 0;
  const auto first = static_cast<Index>(TIFFGetStrileOffset(tiff, 0));
  const std::uint32_t count = tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  Index stored = 0;
  bool inOnePiece = !tiled;
  for (std::uint32_t piece = 0; piece < count; ++piece) {
    const auto offset = static_cast<Index>(TIFFGetStrileOffset(tiff, piece));
    const auto bytes = static_cast<Index>(TIFFGetStrileByteCount(tiff, piece));
    file.require(offset, bytes);
    if (bytes == 0) fail("the TIFF is cut short or damaged: a part of a page has no data");
    inOnePiece = inOnePiece && offset == first + stored;
    stored += bytes;
  }
  handle.check(true);
  const Index claimed = layout.height * layout.width * layout.samples * layout.bits / 8;
  if (compression != COMPRESSION_NONE || layout.converted) {
    requireExpansion(claimed, std::min(stored, file.size()), maxCompressionRatio);
    return page;
  }
  file.require(inOnePiece ? first : 0, claimed);
  const bool isWholeType = layout.sampleFormat == SAMPLEFORMAT_IEEEFP ? layout.bits >= 32
                           : layout.sampleFormat == SAMPLEFORMAT_COMPLEXINT
                               ? false
                               : layout.bits >= 8 && std::has_single_bit(static_cast<unsigned>(layout.bits));
  if (inOnePiece && isWholeType && (stored == claimed || count == 1) &&
      handle.field<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_LSB2MSB) {
    page.plainOffset = first;
  }
  return page;
}

}  // namespace

SampleType TiffLayout::type() const {
  switch (sampleFormat) {
    case SAMPLEFORMAT_IEEEFP:
      if (bits == 16 || bits == 32) return SampleType::Float32;
      if (bits == 64) return SampleType::Float64;
      break;
    case SAMPLEFORMAT_COMPLEXIEEEFP:
      if (bits == 64 || bits == 128) return bits == 64 ? SampleType::Complex64 : SampleType::Complex128;
      break;
    case SAMPLEFORMAT_COMPLEXINT:
      if (bits == 32 || bits == 64) return bits == 32 ? SampleType::Complex64 : SampleType::Complex128;
      break;
    default:
      if ((bits >= 1 && bits <= 32) || bits == 64) {
        return *integerType(std::bit_ceil((bits + 7U) / 8), sampleFormat == SAMPLEFORMAT_INT);
      }
  }
  fail("its samples of {} bits in sample format {} are not supported", bits, sampleFormat);
}

Index TiffLayout::pageBytes() const { return width * height * samples * sampleBytes(type()); }

std::vector<TiffPage> listTiffPages(TiffHandle& handle, const InputFile& file, const Progress& progress) {
  std::vector<TiffPage> pages;
  for (handle.check(true);; handle.check(TIFFReadDirectory(handle.get()) == 1)) {
    progress.check();
    if (std::ssize(pages) == maxEntries) fail("it has more pages than the limit of {}", maxEntries);
    pages.push_back(currentPage(handle, file));
    if (TIFFLastDirectory(handle.get()) != 0) return pages;
  }
}

void applyTiffPalette(const TiffHandle& handle, int bits, Decoded& decoded) {
  std::array<std::uint16_t*, 3> tables{};
  if (TIFFGetField(handle.get(), TIFFTAG_COLORMAP, &tables[0], &tables[1], &tables[2]) != 1) return;
  const std::size_t entries = std::size_t{1} << bits;
  // The format asks for 16-bit entries, but old programs wrote 8-bit ones.
  const bool isWide = std::ranges::any_of(
      tables, [&](const std::uint16_t* table) { return *std::max_element(table, table + entries) > 255; });
  const bool isGrey = std::equal(tables[0], tables[0] + entries, tables[1]) &&
                      std::equal(tables[0], tables[0] + entries, tables[2]);
  const Index colours = decoded.shape.back() = isGrey ? 1 : 3;
  decoded.channelKind = ChannelKind::Rgb;
  std::vector<std::uint8_t> palette;
  palette.reserve(entries * colours);
  for (std::size_t index = 0; index < entries * colours; ++index)
    palette.push_back(
        static_cast<std::uint8_t>(tables[index % colours][index / colours] >> (isWide ? 8 : 0)));
  changeSamples(decoded, 1, [=](const Array& indices) {
    Shape shape = indices.shape();
    shape.back() *= colours;
    Array looked(shape, SampleType::UInt8);
    std::uint8_t* next = looked.values<std::uint8_t>().data();
    for (const std::uint8_t index : indices.values<std::uint8_t>())
      next = std::copy_n(&palette[index * colours], colours, next);
    return looked;
  });
}

}  // namespace fscope::io
