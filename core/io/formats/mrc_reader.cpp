#include <cmath>

#include "core/io/base/metadata.h"
#include "core/io/base/samples.h"
#include "core/io/base/scales.h"
#include "core/io/format_table.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/mrc_header.h"

namespace fscope::io {
namespace mrc {
namespace {

/// Of the extended header only so much is looked at: the operators of the largest space group.
constexpr Index maxSymmetryBytes = 192 * lineBytes;

struct StoredHeader {
  std::string bytes;
  bool bigEndian = false;

  /// Old files lack the machine stamp and some have a wrong one, so the numbers tell the byte order: the
  /// right one makes them small.
  static StoredHeader of(const std::string& bytes) {
    return {bytes, StoredHeader{bytes, true}.magnitude() < StoredHeader{bytes}.magnitude()};
  }

  Index integer(std::size_t word) const { return numberAt<std::int32_t>(bytes, 4 * word, bigEndian); }

  double real(std::size_t word) const {
    const auto value = numberAt<float>(bytes, 4 * word, bigEndian);
    return std::isfinite(value) ? widenDecimal(value) : 0;
  }

  double magnitude() const {
    double product = 1;
    for (const std::size_t word : {0, 1, 2, 3, 16})
      product *= 1.0 + static_cast<std::uint32_t>(integer(word));
    return product;
  }

  bool isImods() const { return integer(ImodStamp) == imodStamp; }
  bool followsStandard() const { return integer(Version) / 10 >= 2014; }

  bool hasUnsignedBytes() const {
    if (isImods()) return (integer(ImodFlags) & SignedBytes) == 0;
    return !followsStandard() && real(Least) >= 0 && real(Greatest) > 127;
  }
};

std::vector<std::string> symmetryLines(const StoredHeader& header, std::string_view extended) {
  if (header.integer(ExtendedBytes) != std::ssize(extended) || extended.size() % lineBytes != 0 ||
      !std::ranges::all_of(extended, isPlainAscii)) {
    return {};
  }
  std::vector<std::string> lines;
  for (; !extended.empty(); extended.remove_prefix(lineBytes))
    lines.emplace_back(extended.substr(0, lineBytes));
  return lines;
}

Cell storedCell(const StoredHeader& header, std::string_view extended) {
  Cell cell{.group = header.integer(SpaceGroup), .symmetry = symmetryLines(header, extended)};
  const std::array axes{header.integer(CellAxes), header.integer(CellAxes + 1), header.integer(CellAxes + 2)};
  const bool hasAxes = std::ranges::is_permutation(axes, std::array{1, 2, 3});
  for (std::size_t stored = 0; stored < 3; ++stored) {
    const std::size_t axis = hasAxes ? axes[stored] - 1 : stored;
    cell.axes[stored] = static_cast<int>(axis);
    cell.lengths[stored] = header.integer(Lengths + stored);
    cell.starts[stored] = header.integer(Starts + stored);
    const Index intervals = header.integer(Intervals + axis);
    cell.intervals[axis] = intervals > 0 ? intervals : std::max<Index>(cell.lengths[stored], 1);
    cell.sides[axis] = header.real(CellLengths + axis);
    cell.angles[axis] = header.real(CellAngles + axis);
    // Before the mark was brought in, these words held other things.
    if (hasAt(header.bytes, 4 * Mark, "MAP ")) cell.origin[axis] = header.real(Origin + axis);
  }
  cell.negatesOrigin = header.isImods() && (header.integer(ImodFlags) & StandardOrigin) == 0;
  return cell;
}

/// Of the volumes, sections, rows and columns.
Calibration cellScales(const Cell& cell, bool isImageStack) {
  Calibration scales{{.kind = AxisKind::Frames}};
  for (const int stored : {2, 1, 0}) {
    const int axis = cell.axes[stored];
    const float spacing = static_cast<float>(cell.sides[axis]) / static_cast<float>(cell.intervals[axis]);
    scales.push_back(makeScale(widenDecimal(spacing), "A"));
    // Many programs leave the space group of a volume at 0, and give a film the group 1 and no depth.
    if (scales.back().spacing && (stored < 2 || cell.group != 0)) scales.back().kind = AxisKind::Space;
  }
  if (isImageStack) scales[1] = {.kind = AxisKind::Frames};
  return scales;
}

Placement cellPlacement(const Cell& cell, const Calibration& scales) {
  const bool isCalibrated = scales.back().spacing.has_value();
  Placement placement{.axes = std::vector<PlacedAxis>(4),
                      .unit = isCalibrated ? "A" : "",
                      .header = std::make_shared<FileHeader>(cell.asHeader())};
  Vector3 start{};
  for (int stored = 0; stored < 3; ++stored) {
    const AxisScale& scale = scales[3 - stored];
    PlacedAxis& axis = placement.axes[3 - stored];
    axis.fileAxis = stored;
    if (isFrameAxis(scale) || scale.spacing.has_value() != isCalibrated) continue;
    axis.step = scaled(cell.directions()[cell.axes[stored]], scale.spacing.value_or(1));
    start = advanced(start, axis.step, static_cast<double>(cell.starts[stored]));
  }
  placement.origin = cell.origin == Vector3{} ? start : scaled(cell.origin, cell.negatesOrigin ? -1 : 1);
  return placement;
}

Metadata headerMetadata(const StoredHeader& header, const Cell& cell, std::string_view extended) {
  Metadata metadata;
  addMetadata(metadata, "mode", std::to_string(header.integer(Mode)));
  for (const auto& [name, values] : cell.asHeader().numbers) addMetadata(metadata, name, joined(values, " "));
  for (Index label = 0; label < std::min<Index>(header.integer(LabelCount), 10); ++label) {
    addMetadata(metadata, fmt::format("label {}", label + 1),
                header.bytes.substr(4 * Labels + label * lineBytes, lineBytes));
  }
  constexpr std::size_t feiVoltage = 84;
  if (hasAt(header.bytes, 4 * ExtendedType, "FEI") && extended.size() >= feiVoltage + sizeof(double))
    addElectronOptics(metadata, numberAt<double>(extended, feiVoltage) / 1000);
  return metadata;
}

/// Two samples in a byte, the low half first; each row starts a new byte.
void readNibbles(InputStream& stream, Decoded& decoded) {
  const Index width = decoded.shape.back();
  const Index rows = checkedCount(decoded) / width;
  stream.require(rows * ceilDiv(width, 2));
  allocate(decoded);
  std::uint8_t* next = decoded.samples.values<std::uint8_t>().data();
  for (Index row = 0; row < rows; ++row) {
    const std::string packed = stream.read(ceilDiv(width, 2));
    for (Index column = 0; column < width; ++column) *next++ = packed[column / 2] >> (column % 2 * 4) & 15;
  }
  stream.finish();
}

void readModeSamples(InputStream& stream, const StoredHeader& header, Decoded& decoded) {
  const Index mode = header.integer(Mode);
  if (mode == 12) return readHalfSamples(stream, decoded, header.bigEndian);
  if (mode == 101) return readNibbles(stream, decoded);
  if (mode == 3 || mode == 16) {
    appendChannels(decoded, mode == 3 ? 2 : 3, ChannelKind::Rgb);
    decoded.type = mode == 3 ? SampleType::Int16 : SampleType::UInt8;
  } else {
    const auto* known = std::ranges::find(modes, mode, &ModeType::first);
    if (known == std::end(modes)) fail("it is not an MRC file, or its mode {} is unknown", mode);
    decoded.type = mode == 0 && header.hasUnsignedBytes() ? SampleType::UInt8 : known->second;
  }
  readSamples(stream, decoded, header.bigEndian);
  if (mode == 3) pairIntoComplex(decoded);
}

}  // namespace
}  // namespace mrc

bool isMrc(std::string_view head) { return hasAt(head, 4 * mrc::Mark, "MAP ") && !looksLikeText(head); }

bool isOldMrc(const std::filesystem::path& path, std::string_view head) {
  if (std::ssize(head) < mrc::headerBytes) return false;
  const auto header = mrc::StoredHeader::of(std::string(head));
  double samples = 1;
  for (const Index length : mrc::storedCell(header, {}).lengths)
    samples *= static_cast<double>(std::max<Index>(length, 0));
  const InputFile file(path);
  const bool mayFit = isGzip(file.peek(0, 3)) || samples <= 2 * static_cast<double>(file.size());
  return samples > 0 && mayFit &&
         std::ranges::count(std::array{0, 1, 2, 3, 4, 6, 12, 16, 101}, header.integer(mrc::Mode)) > 0;
}

Decoded readMrc(const Source& source) {
  const InputFile file(source.path);
  InputStream stream(file, source.progress);
  stream.inflateIfGzip();
  const auto header = mrc::StoredHeader::of(stream.read(mrc::headerBytes));
  const Index extendedBytes = header.integer(mrc::ExtendedBytes);
  const std::string extended = stream.read(std::clamp<Index>(extendedBytes, 0, mrc::maxSymmetryBytes));
  stream.skip(extendedBytes - std::ssize(extended));

  const mrc::Cell cell = mrc::storedCell(header, extended);
  const Index sections = cell.lengths[2];
  const Index depth = cell.intervals[cell.axes[2]];
  const bool isVolumeStack = cell.isVolumeStack() && sections % depth == 0;
  const bool isImageStack =
      !isVolumeStack && ((cell.group == 0 && depth == 1) || mrc::namesImageStack(extensionOf(source.path)));
  Decoded decoded{.shape = {isVolumeStack ? sections / depth : 1, isVolumeStack ? depth : sections,
                            cell.lengths[1], cell.lengths[0]},
                  .calibration = mrc::cellScales(cell, isImageStack),
                  .metadata = mrc::headerMetadata(header, cell, extended)};
  decoded.placement = mrc::cellPlacement(cell, decoded.calibration);
  if (cell.group == 0 && !isImageStack && sections > 1 && header.followsStandard() &&
      !source.options.frames) {
    decoded.notices.emplace_back(
        "Its header has the space group of a stack of images, but the depth of a volume. If the sections are "
        "separate images, give --frames z.");
  }
  mrc::readModeSamples(stream, header, decoded);
  return decoded;
}

}  // namespace fscope::io
