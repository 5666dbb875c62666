#include <tiff.h>

#include <cmath>

#include "core/io/base/output_file.h"
#include "core/io/base/record.h"
#include "core/io/base/samples.h"
#include "core/io/base/scales.h"
#include "core/io/formats/formats.h"

// ImageJ takes the planes of a described stack to lie back to back, while libtiff puts a directory after
// each. So the file is laid out here: header, description, first directory, all planes, other directories.
namespace fscope::io {
namespace {

/// x's own unit, unless its spacing would not fit the resolution tag well.
std::string resolutionUnit(const AxisScale& x) {
  const auto fits = [&](const std::string& unit) {
    const double spacing = spacingIn(x, unit).value_or(0);
    return spacing >= 1e-5 && spacing <= 1e5;
  };
  if (fits(x.unit)) return x.unit;
  for (const char* length : {"um", "nm", "mm"}) {
    if (fits(length)) return length;
    if (fits(reciprocalUnit(length))) return reciprocalUnit(length);
  }
  return x.unit;
}

std::string imageJUnit(const std::string& unit) {
  if (unit.empty()) return "a.u.";
  if (unit.starts_with("1/") && unit != "1/um" && unit != "1/A") return "1/" + imageJUnit(unit.substr(2));
  constexpr std::pair<std::string_view, const char*> spellings[] = {
      {"um", "micron"}, {"1/um", "1/\\u00B5m"}, {"A", "\\u00C5"}, {"1/A", "1/\\u00C5"}};
  for (const auto& [ours, theirs] : spellings) {
    if (unit == ours) return theirs;
  }
  std::string plain = unit;
  std::ranges::replace_if(plain, [](char letter) { return !isPlainAscii(letter) || letter == '\\'; }, '?');
  return plain;
}

/// Pixels per unit as a fraction of two numbers below 2^31, the numerator in the low half.
std::uint64_t resolutionFraction(double spacing) {
  constexpr double large = 2e9;
  const auto term = [=](double value) {
    return static_cast<std::uint64_t>(std::clamp(std::round(value), 1.0, large));
  };
  if (spacing == 1) return 1 | std::uint64_t{1} << 32;
  const double smaller = std::floor(large / std::max(spacing, 1 / spacing));
  return spacing < 1 ? term(smaller / spacing) | term(smaller) << 32
                     : term(smaller) | term(smaller * spacing) << 32;
}

struct ImageJNotes {
  std::string description;
  double xSpacing = 1;
  double ySpacing = 1;
};

/// `shape` and `scales` have four axes.
ImageJNotes imageJNotes(const Shape& shape, Calibration scales) {
  Index frames = shape[0];
  Index slices = shape[1];
  if (frames == 1 && isFrameAxis(scales[1])) {
    std::swap(frames, slices);
    scales[0] = std::exchange(scales[1], {});
  }
  ImageJNotes notes{"ImageJ=1.11a\n"};
  std::string& text = notes.description;
  if (frames * slices > 1) text += fmt::format("images={}\n", frames * slices);
  if (slices > 1) text += fmt::format("slices={}\n", slices);
  if (frames > 1) text += fmt::format("frames={}\n", frames);
  if (frames > 1 && slices > 1) text += "hyperstack=true\n";
  if (const auto interval = spacingIn(scales[0], "s")) text += fmt::format("finterval={}\n", *interval);
  if (!scales[3].spacing) return notes;

  const std::string unit = resolutionUnit(scales[3]);
  text += fmt::format("unit={}\n", imageJUnit(unit));
  const auto spacingOf = [&](const AxisScale& scale, std::string_view unitKey) {
    if (const auto spacing = spacingIn(scale, unit)) return *spacing;
    text += fmt::format("{}={}\n", unitKey, scale.spacing ? imageJUnit(scale.unit) : "pixel");
    return scale.spacing.value_or(1);
  };
  notes.xSpacing = *spacingIn(scales[3], unit);
  notes.ySpacing = spacingOf(scales[2], "yunit");
  if (slices > 1) {
    const double spacing = spacingOf(scales[1], "zunit");
    text += fmt::format("spacing={}\n", spacing);
  }
  return notes;
}

int tiffSampleFormat(SampleType type) {
  if (!isInteger(type)) return isComplex(type) ? SAMPLEFORMAT_COMPLEXIEEEFP : SAMPLEFORMAT_IEEEFP;
  return type == integerType(sampleBytes(type), true) ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
}

class TiffPlan {
 public:
  TiffPlan(const Array& array, const Shape& shape, const ImageJNotes& notes, bool big)
      : array_(array), shape_(shape), notes_(notes), big_(big) {
    // The two resolutions and the description follow the header.
    firstDirectory_ = roundUp(headerBytes + 16 + std::ssize(notes.description) + 1, 2);
    dataBegin_ = roundUp(firstDirectory_ + std::ssize(directory(0)), 16);
    laterDirectories_ = roundUp(dataBegin_ + array.bytes(), 2);
    laterBytes_ = std::ssize(directory(1));
  }

  Index pages() const { return shape_[0] * shape_[1]; }
  Index fileBytes() const { return laterDirectories_ + (pages() - 1) * laterBytes_; }

  std::string front() const {
    std::string bytes = "II";
    appendNumber<std::uint16_t>(bytes, big_ ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC);
    if (big_) appendNumber<std::uint32_t>(bytes, 8);
    appendWord(bytes, firstDirectory_);
    putNumber(bytes, headerBytes, resolutionFraction(notes_.xSpacing));
    appendNumber(bytes, resolutionFraction(notes_.ySpacing));
    bytes += notes_.description;
    bytes.resize(firstDirectory_);
    bytes += directory(0);
    bytes.resize(dataBegin_);
    return bytes;
  }

  std::string back() const {
    std::string bytes(pages() > 1 ? array_.bytes() % 2 : 0, '\0');
    for (Index page = 1; page < pages(); ++page) bytes += directory(page);
    return bytes;
  }

 private:
  static constexpr Index headerBytes = 16;

  void appendWord(std::string& bytes, std::uint64_t value) const {
    appendNumber(bytes, value);
    if (!big_) bytes.resize(bytes.size() - 4);
  }

  std::string directory(Index page) const {
    std::string entries;
    std::uint64_t entryCount = 0;
    const auto add = [&](int tag, TIFFDataType type, std::uint64_t value, std::uint64_t count = 1) {
      appendNumber(entries, static_cast<std::uint16_t>(tag));
      appendNumber(entries, static_cast<std::uint16_t>(type));
      appendWord(entries, count);
      appendWord(entries, value);
      ++entryCount;
    };
    const TIFFDataType word = big_ ? TIFF_LONG8 : TIFF_LONG;
    const Index pageBytes = array_.bytes() / pages();
    add(TIFFTAG_IMAGEWIDTH, TIFF_LONG, shape_[3]);
    add(TIFFTAG_IMAGELENGTH, TIFF_LONG, shape_[2]);
    add(TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, 8 * sampleBytes(array_.type()));
    add(TIFFTAG_COMPRESSION, TIFF_SHORT, COMPRESSION_NONE);
    add(TIFFTAG_PHOTOMETRIC, TIFF_SHORT, PHOTOMETRIC_MINISBLACK);
    if (page == 0) add(TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, headerBytes + 16, notes_.description.size() + 1);
    add(TIFFTAG_STRIPOFFSETS, word, dataBegin_ + page * pageBytes);
    add(TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, 1);
    add(TIFFTAG_ROWSPERSTRIP, TIFF_LONG, shape_[2]);
    add(TIFFTAG_STRIPBYTECOUNTS, word, pageBytes);
    // A fraction fits into an entry of BigTIFF, and then must stand there.
    add(TIFFTAG_XRESOLUTION, TIFF_RATIONAL, big_ ? resolutionFraction(notes_.xSpacing) : headerBytes);
    add(TIFFTAG_YRESOLUTION, TIFF_RATIONAL, big_ ? resolutionFraction(notes_.ySpacing) : headerBytes + 8);
    add(TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, RESUNIT_NONE);
    add(TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, tiffSampleFormat(array_.type()));
    appendWord(entries, page + 1 < pages() ? laterDirectories_ + page * laterBytes_ : 0);
    std::string bytes;
    appendNumber(bytes, entryCount);
    bytes.resize(big_ ? 8 : 2);
    return bytes + entries;
  }

  const Array& array_;
  const Shape& shape_;
  const ImageJNotes& notes_;
  bool big_;
  Index firstDirectory_ = 0;
  Index dataBegin_ = 0;
  Index laterDirectories_ = 0;
  Index laterBytes_ = 0;
};

}  // namespace

Notices writeTiff(const Target& target, const Array& array) {
  Shape shape = array.shape();
  Calibration scales = array.calibration;
  shape.insert(shape.begin(), maxAxes - shape.size(), 1);
  scales.insert(scales.begin(), maxAxes - scales.size(), {});
  // libtiff, and so our reader, stops at this many directories.
  constexpr Index mostPages = (Index{1} << 20) - 1;
  if (shape[0] * shape[1] > mostPages)
    fail("TIFF cannot hold more than {} planes; use .npy or .h5", mostPages);
  ImageJNotes notes = imageJNotes(shape, scales);
  notes.description += fmt::format("{}={}\n", recordKey, recordOf(array));
  const bool big = TiffPlan(array, shape, notes, false).fileBytes() > UINT32_MAX;
  const TiffPlan plan(array, shape, notes, big);

  OutputFile output(target.path);
  output.write(plan.front());
  output.write(array, target.progress);
  output.write(plan.back());
  output.close();

  const SampleType type = array.type();
  if (isComplex(type))
    return {"ImageJ cannot open a complex TIFF; for ImageJ, export the magnitude or another part."};
  if (type == SampleType::Float64)
    return {"ImageJ cannot open a TIFF of doubles; for ImageJ, use single precision."};
  if (type == SampleType::Int8 || (isInteger(type) && sampleBytes(type) == 8)) {
    return {fmt::format("ImageJ does not read {} values rightly.", nameOf(type))};
  }
  if (big) return {"Past 4 GB the file is a BigTIFF, which ImageJ opens through Bio-Formats."};
  return {};
}

}  // namespace fscope::io
