#include <nifti2_io.h>

#include <cmath>

#include "core/data/text.h"
#include "core/io/base/output_file.h"
#include "core/io/base/samples.h"
#include "core/io/formats/formats.h"

// NIfTI-1, NIfTI-2 and Analyze 7.5. The library supplies the headers; its own reader is not used, since it
// fills a cut file with zeros and replaces NaN in silence.
namespace fscope::io {
namespace {

using NiftiType = std::pair<int, SampleType>;
constexpr NiftiType niftiTypes[] = {
    {DT_UINT8, SampleType::UInt8},         {DT_INT8, SampleType::Int8},
    {DT_UINT16, SampleType::UInt16},       {DT_INT16, SampleType::Int16},
    {DT_UINT32, SampleType::UInt32},       {DT_INT32, SampleType::Int32},
    {DT_UINT64, SampleType::UInt64},       {DT_INT64, SampleType::Int64},
    {DT_FLOAT32, SampleType::Float32},     {DT_FLOAT64, SampleType::Float64},
    {DT_COMPLEX64, SampleType::Complex64}, {DT_COMPLEX128, SampleType::Complex128},
    {DT_RGB24, SampleType::UInt8},         {DT_RGBA32, SampleType::UInt8}};

std::string_view niftiUnit(int code) {
  switch (code) {
    case NIFTI_UNITS_METER: return "m";
    case NIFTI_UNITS_MM: return "mm";
    case NIFTI_UNITS_MICRON: return "um";
    case NIFTI_UNITS_SEC: return "s";
    case NIFTI_UNITS_MSEC: return "ms";
    case NIFTI_UNITS_USEC: return "us";
    case NIFTI_UNITS_HZ: return "1/s";
    default: return "";
  }
}

/// The header's length and whether it is big-endian, from its first field.
std::optional<std::pair<int, bool>> niftiHeaderKind(std::string_view head) {
  for (const bool bigEndian : {false, true}) {
    const int length = head.size() < 4 ? 0 : numberAt<std::int32_t>(head, 0, bigEndian);
    if (length == sizeof(nifti_1_header) || length == sizeof(nifti_2_header)) return {{length, bigEndian}};
  }
  return std::nullopt;
}

/// The other file of a .hdr and .img pair, gzipped or not. Empty if there is none.
std::filesystem::path pairedFile(std::filesystem::path path, std::string_view lower, std::string_view upper) {
  if (lowerCase(path.extension().string()) == ".gz") path.replace_extension();
  for (const std::string_view extension : {lower, upper}) {
    for (const char* packing : {"", ".gz"}) {
      auto other = std::filesystem::path(path).replace_extension(std::string(extension) + packing);
      if (std::error_code ignored; exists(other, ignored)) return other;
    }
  }
  return {};
}

template <class Header>
Decoded describeNifti(const Header& header, bool isAnalyze) {
  if (header.dim[0] < 1 || header.dim[0] > 7) fail("the header is damaged: it gives {} axes", +header.dim[0]);
  Decoded decoded;
  for (auto axis = header.dim[0]; axis >= 1; --axis) {
    // Some programs write 0 for an axis that they do not use.
    decoded.shape.push_back(axis > 3 && header.dim[axis] == 0 ? 1 : header.dim[axis]);
    double spacing = std::abs(header.pixdim[axis]);
    if constexpr (std::is_same_v<Header, nifti_1_header>) spacing = widenDecimal(static_cast<float>(spacing));
    std::string_view unit =
        niftiUnit(axis <= 3 ? XYZT_TO_SPACE(header.xyzt_units) : XYZT_TO_TIME(header.xyzt_units));
    if (isAnalyze) unit = axis <= 3 ? "mm" : "";
    const bool isPlaceholder = axis > 4 || (unit.empty() && axis == 4);
    decoded.calibration.push_back(isPlaceholder ? AxisScale{} : makeScale(spacing, unit));
  }
  if (std::ranges::all_of(decoded.calibration, [](const AxisScale& scale) {
        return scale.unit.empty() && scale.spacing.value_or(1) == 1;
      })) {
    decoded.calibration.clear();
  }
  const auto* known = std::ranges::find(niftiTypes, +header.datatype, &NiftiType::first);
  if (known == std::end(niftiTypes)) fail("its data type {} is not supported", +header.datatype);
  decoded.type = known->second;
  if (header.datatype == DT_RGB24 || header.datatype == DT_RGBA32) {
    decoded.channelAxis = static_cast<int>(decoded.shape.size());
    decoded.channelKind = ChannelKind::Rgb;
    decoded.shape.push_back(header.datatype == DT_RGB24 ? 3 : 4);
  } else if (header.dim[0] == 5 && std::ranges::count(decoded.shape, 1) == 0) {
    decoded.channelAxis = 0;
  }
  return decoded;
}

template <class Header>
Decoded readNiftiWith(const Source& source, const std::filesystem::path& headerPath, InputStream& stream,
                      std::string bytes, bool bigEndian) {
  Header header{};
  bytes += stream.read(sizeof(Header) - bytes.size());
  std::memcpy(&header, bytes.data(), sizeof(Header));
  if (bigEndian) swap_nifti_header(&header, std::is_same_v<Header, nifti_1_header> ? 1 : 2);
  const std::string_view mark(header.magic, 2);
  Decoded decoded = describeNifti(header, mark != "n+" && mark != "ni");
  if (!(header.vox_offset >= 0 && header.vox_offset < maxElements))
    fail("the header's data offset is damaged");
  const auto offset = static_cast<Index>(header.vox_offset);

  if (mark == "n+") {
    constexpr Index leastOffset = sizeof(Header) + sizeof(nifti1_extender);
    stream.skip(std::max(offset, leastOffset) - Index{sizeof(Header)});
    readSamples(stream, decoded, bigEndian);
  } else {
    const std::filesystem::path dataPath = pairedFile(headerPath, ".img", ".IMG");
    if (dataPath.empty()) fail("the .img file that holds its data is missing");
    const InputFile dataFile(dataPath);
    InputStream data(dataFile, source.progress);
    if (dataPath.extension() == ".gz") data.startInflating();
    data.skip(offset);
    readSamples(data, decoded, bigEndian);
  }
  if (std::isfinite(header.scl_slope) && header.scl_slope != 0 && decoded.channelKind != ChannelKind::Rgb) {
    rescale(decoded, header.scl_slope, std::isfinite(header.scl_inter) ? header.scl_inter : 0);
  }
  return decoded;
}

template <class Header>
std::string niftiHeaderFor(const Array& array, std::string_view mark, Notices& notices) {
  Header header{};
  using Length = std::remove_extent_t<decltype(header.dim)>;
  using Real = std::remove_extent_t<decltype(header.pixdim)>;
  header.sizeof_hdr = sizeof(Header);
  mark.copy(header.magic, mark.size());
  header.datatype =
      static_cast<short>(std::ranges::find(niftiTypes, array.type(), &NiftiType::second)->first);
  header.bitpix = static_cast<short>(8 * sampleBytes(array.type()));
  header.vox_offset = sizeof(Header) + sizeof(nifti1_extender);
  header.scl_slope = 1;
  header.dim[0] = static_cast<Length>(array.rank());
  header.pixdim[0] = 1;

  const std::string& unit = array.calibration.back().unit;
  int space = unit == "m" ? NIFTI_UNITS_METER : unit == "mm" ? NIFTI_UNITS_MM : NIFTI_UNITS_MICRON;
  if (!isLengthUnit(unit)) space = NIFTI_UNITS_UNKNOWN;
  int time = NIFTI_UNITS_UNKNOWN;
  bool losesScale = false;
  for (int axis = 1; axis <= 7; ++axis) {
    const bool exists = axis <= array.rank();
    const AxisScale scale = exists ? array.calibration[array.rank() - axis] : AxisScale{};
    const auto spacing = spacingIn(scale, axis == 4 ? "s" : niftiUnit(space));
    header.dim[axis] = static_cast<Length>(exists ? array.shape()[array.rank() - axis] : 1);
    // Beside lengths, a 1 would be read as a length too.
    header.pixdim[axis] = static_cast<Real>(spacing.value_or(exists && axis <= 3 && space != 0 ? 0 : 1));
    if (axis == 4 && spacing) time = NIFTI_UNITS_SEC;
    losesScale |= scale.spacing && !spacing;
  }
  header.xyzt_units = static_cast<decltype(header.xyzt_units)>(space | time);
  if (losesScale)
    notices.emplace_back("NIfTI has no unit for a spacing, which was left out; .tif and .h5 keep it.");
  return std::string(reinterpret_cast<const char*>(&header), sizeof(Header)) +
         std::string(sizeof(nifti1_extender), '\0');
}

}  // namespace

bool isNifti(std::string_view head) {
  return niftiHeaderKind(head) && (hasAt(head, 344, "n+1") || hasAt(head, 344, "ni1") ||
                                   hasAt(head, 4, "n+2") || hasAt(head, 4, "ni2"));
}

bool isAnalyzeOrPair(const std::filesystem::path& path, std::string_view head) {
  return niftiHeaderKind(head) || !pairedFile(path, ".hdr", ".HDR").empty();
}

Decoded readNifti(const Source& source) {
  std::filesystem::path headerPath = source.path;
  const std::string name = lowerCase(source.path.filename().string());
  if (name.ends_with(".img") || name.ends_with(".img.gz")) {
    if (auto paired = pairedFile(source.path, ".hdr", ".HDR"); !paired.empty()) headerPath = paired;
  }
  const InputFile file(headerPath);
  InputStream stream(file, source.progress);
  stream.inflateIfGzip();
  const std::string start = stream.read(4);
  const auto kind = niftiHeaderKind(start);
  if (!kind && name.ends_with(".img")) return readRaw(source);
  if (!kind) fail("it is not a NIfTI or Analyze file: its first bytes are wrong");
  const auto [length, bigEndian] = *kind;
  return length == sizeof(nifti_1_header)
             ? readNiftiWith<nifti_1_header>(source, headerPath, stream, start, bigEndian)
             : readNiftiWith<nifti_2_header>(source, headerPath, stream, start, bigEndian);
}

Notices writeNifti(const Target& target, const Array& array) {
  using namespace std::string_view_literals;
  Notices notices;
  OutputFile output(target.path, target.extension.ends_with(".gz"));
  output.write(std::ranges::max(array.shape()) <= INT16_MAX
                   ? niftiHeaderFor<nifti_1_header>(array, "n+1", notices)
                   : niftiHeaderFor<nifti_2_header>(array, "n+2\0\r\n\x1a\n"sv, notices));
  output.write(array, target.progress);
  output.close();
  return notices;
}

}  // namespace fscope::io
