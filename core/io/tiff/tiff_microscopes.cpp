#include "core/io/tiff/tiff_microscopes.h"

#include <map>

#include "core/data/text.h"
#include "core/io/base/bytes.h"
#include "core/io/base/foreign.h"
#include "core/io/base/metadata.h"
#include "core/io/tiff/tiff_description.h"

namespace fscope::io {
namespace {

enum MicroscopeTag : std::uint32_t {
  JpkVersion = 32768,
  JpkFormat = 32769,
  JpkScanWidth = 32834,
  ZeissSem = 34118,
  FeiOlder = 34680,
  Fei = 34682,
  Tescan = 50431,
  ParkData = 50434,
  ParkHeader = 50435,
  GatanUnit = 65003,
  GatanScale = 65009
};

std::string feiText(const TiffHandle& handle) {
  const std::string text = handle.privateBytes(Fei);
  return text.empty() ? handle.privateBytes(FeiOlder) : text;
}

/// Tescan's lines lie among binary blocks, one of which is a preview.
std::string tescanText(const TiffHandle& handle) {
  const std::string bytes = handle.privateBytes(Tescan);
  std::string text;
  for (std::string_view line : splitWords(bytes, "\r\n")) {
    line.remove_prefix(std::find_if_not(line.rbegin(), line.rend(), isPlainAscii).base() - line.begin());
    if (const auto equals = line.find('='); equals != std::string_view::npos && equals > 1)
      text += std::string(line) + "\n";
  }
  return text;
}

double kilovoltsOf(std::string_view value) {
  const auto quantity = parseQuantity(value);
  if (!quantity) return 0;
  return quantity->second == "kV" ? quantity->first : quantity->first / 1000;
}

/// Zeiss draws its bar over the picture, and no tag tells. It is a box of one colour in the lowest third,
/// which starts with a line across the picture and holds some writing.
Index findDrawnBar(const Decoded& decoded, Index rows, Index columns) {
  const Index channels = decoded.channelAxis == 5 ? decoded.shape.back() : 1;
  const auto commonestShare = [&](Index row) {
    std::map<double, Index> counts;
    Index most = 0;
    for (Index column = 0; column < columns; ++column)
      most = std::max(most, ++counts[decoded.samples.at((row * columns + column) * channels).real()]);
    return static_cast<double>(most) / static_cast<double>(columns);
  };
  constexpr Index leastRows = 8;
  for (Index top = rows - rows / 3; top + leastRows <= rows; ++top) {
    if (commonestShare(top) < 0.97) continue;
    Index end = top;
    bool hasWriting = false;
    for (double share = 1; end < rows && (share = commonestShare(end)) > 0.5; ++end)
      hasWriting = hasWriting || share < 0.95;
    if (hasWriting && end - top >= leastRows && rows - end <= rows / 32) return top;
    top = end;
  }
  return 0;
}

}  // namespace

void nameDisguisedTiff(const TiffHandle& handle, const ReadOptions& options, Notices& notices) {
  const auto has = [&](MicroscopeTag tag) { return !handle.privateBytes(tag).empty(); };
  const int compression = handle.field<std::uint16_t>(TIFFTAG_COMPRESSION);
  if (compression >= 65000 && compression <= 65002) nameDisguised(Disguised::Eer, options, notices);
  if (has(ParkData) || has(ParkHeader)) nameDisguised(Disguised::Park, options, notices);
  if (has(JpkVersion) && (has(JpkFormat) || has(JpkScanWidth)))
    nameDisguised(Disguised::Jpk, options, notices);
}

Calibration microscopeScales(const TiffHandle& handle) {
  for (const std::uint32_t tag : {Fei, FeiOlder}) {
    if (Calibration scales = feiScales(handle.privateBytes(tag)); !scales.empty()) return scales;
  }
  const Index columns = std::max<Index>(handle.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), 1);
  if (Calibration scales = zeissScales(handle.privateBytes(ZeissSem), columns); !scales.empty())
    return scales;
  Calibration scales;
  for (const std::uint32_t axis : {2, 1, 0}) {
    const std::string unit = handle.privateBytes(GatanUnit + axis).c_str();
    scales.push_back(unit.empty() ? AxisScale{}
                                  : makeScale(handle.privateNumber(GatanScale + axis).value_or(0), unit));
  }
  return scales.back().spacing ? scales : Calibration{};
}

Metadata tiffMetadata(const TiffHandle& handle) {
  constexpr std::pair<std::uint32_t, const char*> textTags[] = {
      {TIFFTAG_DOCUMENTNAME, "DocumentName"}, {TIFFTAG_MAKE, "Make"},         {TIFFTAG_MODEL, "Model"},
      {TIFFTAG_SOFTWARE, "Software"},         {TIFFTAG_DATETIME, "DateTime"}, {TIFFTAG_ARTIST, "Artist"}};
  Metadata metadata;
  for (const auto& [tag, name] : textTags) addMetadata(metadata, name, handle.text(tag));
  const std::string fei = feiText(handle);
  const std::string zeiss = handle.privateBytes(ZeissSem);
  const std::string tescan = tescanText(handle);
  for (const std::string* text : {&fei, &zeiss, &tescan}) addMetadataLines(metadata, *text);
  addElectronOptics(metadata,
                    std::max({kilovoltsOf(valueOfKey(fei, "HV")), kilovoltsOf(valueOfKey(zeiss, "EHT")),
                              kilovoltsOf(valueOfKey(tescan, "HV"))}));
  return metadata;
}

Index findDataBar(const TiffHandle& handle, const Decoded& decoded, Index rows, Index columns) {
  const std::string fei = feiText(handle);
  const auto count = [](std::string_view text, std::string_view key) {
    return std::clamp<Index>(parseInteger(valueOfKey(text, key)).value_or(0), 0, maxAxisLength);
  };
  // The height of the scan also holds for a file from which the bar has been cut off since.
  if (count(fei, "ResolutionX") == columns && count(fei, "ResolutionY") > 0) return count(fei, "ResolutionY");
  if (const Index height = count(fei, "DatabarHeight") + count(tescanText(handle), "ImageStripSize");
      height > 0)
    return rows - height;
  const bool isZeiss = !handle.privateBytes(ZeissSem).empty();
  return isZeiss && isInteger(decoded.type) ? findDrawnBar(decoded, rows, columns) : 0;
}

}  // namespace fscope::io
