#include <fitsio.h>

#include <cmath>
#include <limits>
#include <memory>

#include "core/data/host_room.h"
#include "core/io/base/limits.h"
#include "core/io/base/output_file.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"
#include "core/io/isolated/fits_coordinates.h"
#include "core/io/isolated/fits_header.h"

// FITS, through cfitsio. Only its calls that take a name literally are used: the others read URLs, filters
// and commands out of it.
namespace fscope::io {
namespace {

struct FitsType {
  SampleType type;
  int image;
  int memory;
};

constexpr FitsType fitsTypes[] = {{SampleType::UInt8, BYTE_IMG, TBYTE},
                                  {SampleType::Int8, SBYTE_IMG, TSBYTE},
                                  {SampleType::UInt16, USHORT_IMG, TUSHORT},
                                  {SampleType::Int16, SHORT_IMG, TSHORT},
                                  {SampleType::UInt32, ULONG_IMG, TUINT},
                                  {SampleType::Int32, LONG_IMG, TINT},
                                  {SampleType::UInt64, ULONGLONG_IMG, TULONGLONG},
                                  {SampleType::Int64, LONGLONG_IMG, TLONGLONG},
                                  {SampleType::Float32, FLOAT_IMG, TFLOAT},
                                  {SampleType::Float64, DOUBLE_IMG, TDOUBLE}};

const FitsType& fitsTypeOf(SampleType type) { return *std::ranges::find(fitsTypes, type, &FitsType::type); }

/// An open file and cfitsio's status, which makes every call after a failure do nothing.
struct FitsFile {
  fitsfile* handle = nullptr;
  int status = 0;

  FitsFile() = default;
  FitsFile(const FitsFile&) = delete;
  FitsFile& operator=(const FitsFile&) = delete;
  ~FitsFile() {
    if (handle != nullptr) fits_close_file(handle, &status);
  }

  void check() const {
    if (status == 0) return;
    char reason[FLEN_STATUS];
    fits_get_errstatus(status, reason);
    fail("the FITS file is cut short or damaged: {}", reason);
  }

  std::optional<double> number(const std::string& key) const {
    double value = 0;
    int missing = 0;
    fits_read_key(handle, TDOUBLE, key.c_str(), &value, nullptr, &missing);
    return missing == 0 ? std::optional(value) : std::nullopt;
  }

  std::string text(const std::string& key) const {
    char value[FLEN_VALUE] = "";
    int missing = 0;
    fits_read_key(handle, TSTRING, key.c_str(), value, nullptr, &missing);
    return missing == 0 ? printable(value) : "";
  }

  std::vector<std::string> cards() {
    int count = 0;
    fits_get_hdrspace(handle, &count, nullptr, &status);
    std::vector<std::string> lines;
    for (int number = 1; number <= count && status == 0; ++number) {
      char card[FLEN_CARD] = "";
      fits_read_record(handle, number, card, &status);
      lines.emplace_back(card);
    }
    check();
    return lines;
  }

  /// Empty unless the current unit is an image with data.
  Shape shape() {
    int kind = 0;
    int rank = 0;
    fits_get_hdu_type(handle, &kind, &status);
    if (kind == IMAGE_HDU) fits_get_img_dim(handle, &rank, &status);
    std::vector<LONGLONG> lengths(rank);
    if (rank > 0) fits_get_img_sizell(handle, rank, lengths.data(), &status);
    check();
    return std::ranges::count(lengths, 0) > 0 ? Shape() : Shape(lengths.rbegin(), lengths.rend());
  }

  /// Where the data of the current unit begin and end.
  Range data() {
    LONGLONG header = 0;
    LONGLONG begin = 0;
    LONGLONG end = 0;
    fits_get_hduaddrll(handle, &header, &begin, &end, &status);
    check();
    return {begin, end};
  }
};

/// Walks all units, to find a cut in any of them, and moves to the wanted image or the first.
void moveToFitsImage(FitsFile& fits, Index size, const std::function<std::string(Index)>& bytesAt,
                     const std::string& wanted, Notices& notices) {
  std::vector<ChoiceNeeded::Option> images;
  std::string chosen = wanted;
  for (int unit = 0;; ++unit) {
    const Index end = fits.data().end;
    if (end > size) failCutShort(end, size);
    if (const Shape shape = fits.shape(); !shape.empty()) {
      const std::string name = fits.text("EXTNAME");
      images.push_back({std::to_string(unit), std::string(trim(formatShape(shape) + " " + name))});
      if (chosen.empty() || lowerCase(chosen) == lowerCase(name)) chosen = images.back().name;
    }
    if (end == size || !std::string_view("XTENSION").starts_with(bytesAt(end))) break;
    fits_movrel_hdu(fits.handle, 1, nullptr, &fits.status);
  }
  const std::string& unit = images[chooseDataset(images, chosen)].name;
  fits_movabs_hdu(fits.handle, std::stoi(unit) + 1, nullptr, &fits.status);
  if (wanted.empty() && images.size() > 1) {
    notices.push_back(fmt::format(
        "The first of {} images was read; --dataset takes another's number or name.", images.size()));
  }
}

/// The slowest axis that has a length.
std::size_t layerAxis(const Shape& shape) {
  return std::find_if(shape.begin(), shape.end() - 1, [](Index length) { return length > 1; }) -
         shape.begin();
}

/// Only by its corners can a part of a compressed image of any rank be had.
Decoded readFitsLayers(FitsFile& fits, const Decoded& whole, Range part, void* blank) {
  const std::size_t axis = layerAxis(whole.shape);
  const Index layer = checkedCount(whole) / whole.shape[axis];
  std::vector<long> ones(whole.shape.size(), 1), first = ones, last(whole.shape.rbegin(), whole.shape.rend());
  first.rbegin()[axis] = part.begin / layer + 1;
  last.rbegin()[axis] = part.end / layer;
  Decoded decoded{.shape = {part.length()}, .type = whole.type};
  allocate(decoded);
  int anyBlank = 0;
  fits_read_subset(fits.handle, fitsTypeOf(decoded.type).memory, first.data(), last.data(), ones.data(),
                   blank, decoded.samples.data(), &anyBlank, &fits.status);
  fits.check();
  return decoded;
}

/// A layer of whole tiles, or 0 where that is too much at once.
Index fitsRun(const FitsFile& fits, const Decoded& decoded) {
  const std::size_t axis = layerAxis(decoded.shape);
  const Index layer = checkedCount(decoded) / decoded.shape[axis];
  const double tile = fits.number(fmt::format("ZTILE{}", decoded.shape.size() - axis)).value_or(1);
  const Index thick =
      layer * static_cast<Index>(std::clamp<double>(tile, 1, static_cast<double>(decoded.shape[axis])));
  return isLarge(thick * sampleBytes(decoded.type)) ? 0 : thick;
}

Decoded readFits(const Source& source) {
  const InputFile file(source.path);
  InputStream stream(file, source.progress);
  stream.inflateIfGzip();
  std::string content = stream.inflating() ? stream.readRest() : "";
  const auto bytesAt = [&](Index offset) {
    return stream.inflating() ? content.substr(offset, 8) : file.peek(offset, 8);
  };
  if (bytesAt(0) != "SIMPLE  ") fail("it is not a FITS file: its first bytes are wrong");
  void* address = content.data();
  std::size_t length = content.size();
  FitsFile fits;
  if (stream.inflating()) {
    fits_open_memfile(&fits.handle, "fits", READONLY, &address, &length, 0, nullptr, &fits.status);
  } else {
    fits_open_diskfile(&fits.handle, source.path.c_str(), READONLY, &fits.status);
  }
  fits.check();
  Decoded decoded;
  moveToFitsImage(fits, stream.inflating() ? std::ssize(content) : file.size(), bytesAt,
                  source.options.dataset, decoded.notices);
  decoded.shape = fits.shape();
  const std::vector<std::string> cards = fits.cards();
  readFitsCoordinates(FitsCards(cards), decoded);
  decoded.placement.header = std::make_shared<FileHeader>(carriedFitsHeader(cards));
  decoded.metadata = fitsMetadata(cards);

  int stored = 0;
  int physical = 0;
  fits_get_img_type(fits.handle, &stored, &fits.status);
  fits_get_img_equivtype(fits.handle, &physical, &fits.status);
  const bool compressed = fits_is_compressed_image(fits.handle, &fits.status) != 0;
  fits.check();
  const double zero = fits.number("BZERO").value_or(0);
  const bool hasSlope = fits.number("BSCALE").value_or(1) != 1;
  const bool changesSign =
      stored > 0 && !hasSlope && zero == (stored == 8 ? -128 : std::ldexp(1, stored - 1));
  // cfitsio knows the offset that stands for "unsigned" at every width but this.
  if (changesSign && stored == LONGLONG_IMG) physical = ULONGLONG_IMG;
  const bool scaled = hasSlope || (zero != 0 && !changesSign);
  // Nor does it scale that width into anything but integers.
  if (scaled && stored == LONGLONG_IMG) physical = DOUBLE_IMG;
  const auto* known = std::ranges::find(fitsTypes, physical, &FitsType::image);
  if (known == std::end(fitsTypes)) fail("its BITPIX of {} is unknown", physical);
  const bool hasBlanks = stored > 0 && fits.number("BLANK");
  decoded.type = hasBlanks ? floatTypeFor(known->type) : known->type;
  const Index count = checkedCount(decoded);
  if (!compressed && !hasBlanks && !scaled && !stream.inflating()) {
    decoded.location = {fits.data().begin, true, changesSign};
    return decoded;
  }
  requireExpansion(count * std::abs(stored) / 8, fits.data().length(), compressed ? maxCompressionRatio : 1);
  float floatNan = std::numeric_limits<float>::quiet_NaN();
  double doubleNan = floatNan;
  void* blank = isDouble(decoded.type) ? static_cast<void*>(&doubleNan) : &floatNan;
  if (isInteger(decoded.type) || !(hasBlanks || compressed)) blank = nullptr;
  if (source.part) return readFitsLayers(fits, decoded, *source.part, blank);
  if (staysInFile(decoded) && !stream.inflating()) decoded.run = fitsRun(fits, decoded);
  if (decoded.run > 0) return decoded;
  allocate(decoded);
  const Index step = compressed ? count : pieceBytes;
  for (Index first = 0; first < count; first += step) {
    source.progress.report(readingStage, static_cast<double>(first) / static_cast<double>(count));
    int anyBlank = 0;
    fits_read_img(fits.handle, fitsTypeOf(decoded.type).memory, first + 1, std::min(step, count - first),
                  blank, decoded.samples.data() + first * sampleBytes(decoded.type), &anyBlank, &fits.status);
    fits.check();
  }
  return decoded;
}

Notices writeFits(const std::filesystem::path& path, const OutgoingArray& array) {
  // cfitsio insists on making the file itself.
  std::filesystem::remove(path);
  errno = 0;
  FitsFile fits;
  const FitsHeader header = fitsHeaderFor(array);
  std::vector<LONGLONG> lengths(header.lengths.begin(), header.lengths.end());
  fits_create_diskfile(&fits.handle, path.c_str(), &fits.status);
  if (fits.status != 0) failWriting();
  fits_create_imgll(fits.handle, fitsTypeOf(array.type).image, static_cast<int>(lengths.size()),
                    lengths.data(), &fits.status);
  for (const std::string& card : header.cards) fits_write_record(fits.handle, card.c_str(), &fits.status);
  Index first = 1;
  array.forEachPiece([&](std::span<std::byte> piece) {
    const Index count = std::ssize(piece) / sampleBytes(array.type);
    fits_write_img(fits.handle, fitsTypeOf(array.type).memory, first, count, piece.data(), &fits.status);
    if (fits.status != 0) failWriting();
    first += count;
  });
  fits_close_file(std::exchange(fits.handle, nullptr), &fits.status);
  if (fits.status != 0) failWriting();
  failIfStorageFailed();
  return header.losses.notices("FITS");
}

}  // namespace

const IsolatedCodec programCodec{readFits, writeFits};

}  // namespace fscope::io
