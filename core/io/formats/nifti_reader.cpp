#include <cmath>

#include "core/data/text.h"
#include "core/io/base/metadata.h"
#include "core/io/base/samples.h"
#include "core/io/base/scales.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/nifti_header.h"

namespace fscope::io {
namespace {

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

/// The fields that an export carries on.
template <class Header>
FileHeader keptNiftiFields(const Header& header) {
  FileHeader kept{"NIfTI"};
  const auto keep = [&](const char* name, auto... values) {
    (kept.numbers[name].push_back(std::isfinite(values) ? static_cast<double>(values) : 0), ...);
  };
  for (int index = 0; index < 8; ++index) {
    keep("dim", header.dim[index]);
    keep("pixdim", header.pixdim[index]);
  }
  keep("version", std::is_same_v<Header, nifti_1_header> ? 1 : 2);
  keep("xyzt_units", header.xyzt_units);
  keep("toffset", header.toffset);
  keep("sform_code", header.sform_code);
  keep("qform_code", header.qform_code);
  keep("quatern", header.quatern_b, header.quatern_c, header.quatern_d);
  keep("qoffset", header.qoffset_x, header.qoffset_y, header.qoffset_z);
  keep("dim_info", header.dim_info);
  keep("slice_code", header.slice_code);
  keep("slice_start", header.slice_start);
  keep("slice_end", header.slice_end);
  keep("slice_duration", header.slice_duration);
  keep("intent_code", header.intent_code);
  kept.lines = {
      printable({header.descrip, strnlen(header.descrip, sizeof(header.descrip))}, sizeof(header.descrip))};
  return kept;
}

/// By the sform if there is one, as most programs do, and else by the qform.
template <class Header>
void placeNifti(const Header& header, Decoded& decoded) {
  const FileHeader kept = keptNiftiFields(header);
  Placement& placement = decoded.placement;
  placement = {.world = World::Patient,
               .unit = std::string(niftiUnit(XYZT_TO_SPACE(header.xyzt_units))),
               .header = std::make_shared<FileHeader>(kept)};
  for (int axis = std::max(static_cast<int>(header.dim[0]), 3); axis-- > 0;)
    placement.axes.push_back({.fileAxis = axis});
  nifti_dmat44 sform{};
  for (int column = 0; column < 4; ++column) {
    sform.m[0][column] = header.srow_x[column];
    sform.m[1][column] = header.srow_y[column];
    sform.m[2][column] = header.srow_z[column];
  }
  if (header.qform_code > 0) placeByAffine(placement, qformOf(kept));
  if (header.sform_code > 0) placeByAffine(placement, sform);

  addMetadata(decoded.metadata, "descrip", kept.lines[0]);
  for (const auto& [name, values] : kept.numbers)
    addMetadata(decoded.metadata, name, joined(values, " ", "{:.7g}"));
  for (int row = 0; row < 3; ++row)
    addMetadata(decoded.metadata, fmt::format("srow_{}", "xyz"[row]), joined(sform.m[row], " ", "{:.7g}"));
}

AxisKind niftiAxisKind(int axis, const AxisScale& scale) {
  if (axis <= 3) return AxisKind::Space;
  return scale.spacing ? kindOf(scale) : AxisKind::Frames;
}

template <class Header>
Decoded describeNifti(const Header& header, bool isAnalyze) {
  if (header.dim[0] < 1 || header.dim[0] > 7) fail("the header is damaged: it gives {} axes", +header.dim[0]);
  const auto rank = static_cast<int>(header.dim[0]);
  Decoded decoded;
  for (int axis = std::max(rank, 3); axis >= 1; --axis) {
    // Some programs write 0 for an axis that they do not use.
    decoded.shape.push_back(axis > rank || (axis > 3 && header.dim[axis] == 0) ? 1 : header.dim[axis]);
    double spacing = std::abs(header.pixdim[axis]);
    if constexpr (std::is_same_v<Header, nifti_1_header>) spacing = widenDecimal(static_cast<float>(spacing));
    std::string_view unit =
        niftiUnit(axis <= 3 ? XYZT_TO_SPACE(header.xyzt_units) : XYZT_TO_TIME(header.xyzt_units));
    if (isAnalyze) unit = axis <= 3 ? "mm" : "";
    const bool isPlaceholder = axis > std::min(rank, 4) || (unit.empty() && axis == 4);
    decoded.calibration.push_back(isPlaceholder ? AxisScale{} : makeScale(spacing, unit));
  }
  const auto space = std::span(decoded.calibration).last(3);
  if (std::ranges::all_of(
          space, [](const AxisScale& scale) { return scale.unit.empty() && scale.spacing.value_or(1) == 1; }))
    std::ranges::fill(space, AxisScale{});
  int number = std::max(rank, 3);
  for (AxisScale& scale : decoded.calibration) scale.kind = niftiAxisKind(number--, scale);
  if (!isAnalyze) placeNifti(header, decoded);

  const auto* known = std::ranges::find(niftiTypes, +header.datatype, &NiftiType::first);
  if (known == std::end(niftiTypes)) fail("its data type {} is not supported", +header.datatype);
  decoded.type = known->second;
  if (header.datatype == DT_RGB24 || header.datatype == DT_RGBA32) {
    appendChannels(decoded, header.datatype == DT_RGB24 ? 3 : 4, ChannelKind::Rgb);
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

}  // namespace fscope::io
