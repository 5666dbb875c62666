#include <fitsio.h>

#include <cmath>
#include <limits>
#include <memory>

#include "core/io/base/limits.h"
#include "core/io/base/output_file.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"
#include "core/io/isolated/program.h"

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

/// Angles on the sky and wavelengths along a spectral axis are no distances between samples.
AxisScale fitsScale(const FitsFile& fits, std::size_t axis) {
  const std::string meaning = lowerCase(fits.text(fmt::format("CTYPE{}", axis)));
  if (contains(meaning, "wav") || meaning.starts_with("lambda") || meaning.starts_with("freq")) return {};
  std::string unit = fits.text(fmt::format("CUNIT{}", axis));
  if (unit.ends_with("-1")) unit = "1/" + unit.substr(0, unit.size() - 2);
  const auto step = fits.number(fmt::format("CDELT{}", axis));
  const double matrix =
      fits.number(fmt::format("{0}{1}_{1}", step ? "PC" : "CD", axis)).value_or(step ? 1 : 0);
  const AxisScale scale = makeScale(std::abs(step.value_or(1) * matrix), unit);
  const std::string base = scale.unit.starts_with("1/") ? reciprocalUnit(scale.unit) : scale.unit;
  return isLengthUnit(base) || base == "s" || base == "px" ? scale : AxisScale{};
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
  for (std::size_t axis = decoded.shape.size(); axis >= 1; --axis)
    decoded.calibration.push_back(fitsScale(fits, axis));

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
  const auto* known = std::ranges::find(fitsTypes, physical, &FitsType::image);
  if (known == std::end(fitsTypes)) fail("its BITPIX of {} is unknown", physical);
  const bool hasBlanks = stored > 0 && fits.number("BLANK");
  const bool scaled = hasSlope || (zero != 0 && !changesSign);
  decoded.type = hasBlanks ? floatTypeFor(known->type) : known->type;
  const Index count = checkedCount(decoded);
  if (!compressed && !hasBlanks && !scaled && !stream.inflating()) {
    decoded.location = {fits.data().begin, true, changesSign};
    return decoded;
  }
  requireExpansion(count * std::abs(stored) / 8, fits.data().length(), compressed ? maxCompressionRatio : 1);
  allocate(decoded);
  float floatNan = std::numeric_limits<float>::quiet_NaN();
  double doubleNan = floatNan;
  void* blank = isDouble(decoded.type) ? static_cast<void*>(&doubleNan) : &floatNan;
  if (isInteger(decoded.type) || !(hasBlanks || compressed)) blank = nullptr;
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

void writeFits(const std::filesystem::path& path, const OutgoingArray& array) {
  // cfitsio insists on making the file itself.
  std::filesystem::remove(path);
  errno = 0;
  FitsFile fits;
  const int rank = static_cast<int>(array.shape.size());
  std::vector<LONGLONG> lengths(array.shape.rbegin(), array.shape.rend());
  fits_create_diskfile(&fits.handle, path.c_str(), &fits.status);
  if (fits.status != 0) failWriting();
  fits_create_imgll(fits.handle, fitsTypeOf(array.type).image, rank, lengths.data(), &fits.status);
  for (int axis = 1; axis <= rank; ++axis) {
    const AxisScale& scale = array.calibration[rank - axis];
    if (!scale.spacing) continue;
    const bool isReciprocal = scale.unit.starts_with("1/");
    std::string unit = isReciprocal ? scale.unit.substr(2) : scale.unit;
    unit = unit == "A" ? "Angstrom" : unit == "px" ? "pixel" : unit;
    constexpr int allDigits = -17;
    fits_write_key_dbl(fits.handle, fmt::format("CDELT{}", axis).c_str(), *scale.spacing, allDigits, nullptr,
                       &fits.status);
    fits_write_key_str(fits.handle, fmt::format("CUNIT{}", axis).c_str(),
                       (isReciprocal ? unit + "-1" : unit).c_str(), nullptr, &fits.status);
  }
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
}

}  // namespace

const IsolatedCodec programCodec{readFits, writeFits};

}  // namespace fscope::io
