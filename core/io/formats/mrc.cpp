#include "core/data/statistics.h"
#include "core/io/base/output_file.h"
#include "core/io/base/samples.h"
#include "core/io/formats/formats.h"

// MRC2014 and CCP4, with the older headers and IMOD's additions.
namespace fscope::io {
namespace {

constexpr Index mrcHeaderBytes = 1024;
constexpr int imodStamp = 1146047817;

/// Positions in the header, in words of four bytes. The first five start three words each.
enum MrcWord : std::size_t {
  Lengths = 0,
  Intervals = 7,
  CellLengths = 10,
  CellAngles = 13,
  CellAxes = 16,
  Mode = 3,
  Least = 19,
  Greatest = 20,
  Mean = 21,
  SpaceGroup = 22,
  ExtendedBytes = 23,
  Version = 27,
  ImodStamp = 38,
  ImodFlags = 39,
  Mark = 52,
  MachineStamp = 53,
  Deviation = 54
};

constexpr std::pair<int, SampleType> mrcModes[] = {{0, SampleType::Int8},
                                                   {1, SampleType::Int16},
                                                   {2, SampleType::Float32},
                                                   {4, SampleType::Complex64},
                                                   {6, SampleType::UInt16}};

struct MrcHeader {
  std::string bytes;
  bool bigEndian = false;

  Index integer(std::size_t word) const { return numberAt<std::int32_t>(bytes, 4 * word, bigEndian); }
  float real(std::size_t word) const { return numberAt<float>(bytes, 4 * word, bigEndian); }

  /// Old files lack the machine stamp and some have a wrong one, so the numbers tell the byte order: the
  /// right one makes them small.
  double magnitude() const {
    double product = 1;
    for (const std::size_t word : {0, 1, 2, 3, 16})
      product *= 1.0 + static_cast<std::uint32_t>(integer(word));
    return product;
  }

  bool hasUnsignedBytes() const {
    if (integer(ImodStamp) == imodStamp) return (integer(ImodFlags) & 1) == 0;
    return integer(Version) / 10 < 2014 && real(Least) >= 0 && real(Greatest) > 127;
  }

  /// Of the columns (0), rows (1) or sections (2).
  AxisScale scale(std::size_t stored) const {
    const std::array axes{integer(CellAxes), integer(CellAxes + 1), integer(CellAxes + 2)};
    const std::size_t axis =
        std::ranges::is_permutation(axes, std::array{1, 2, 3}) ? axes[stored] - 1 : stored;
    const Index intervals = integer(Intervals + axis);
    if (intervals <= 0) return {};
    return makeScale(widenDecimal(real(CellLengths + axis) / static_cast<float>(intervals)), "A");
  }
};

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

void readMrcSamples(InputStream& stream, const MrcHeader& header, Decoded& decoded) {
  const Index mode = header.integer(Mode);
  if (mode == 12) return readHalfSamples(stream, decoded, header.bigEndian);
  if (mode == 101) return readNibbles(stream, decoded);
  if (mode == 3 || mode == 16) {
    decoded.channelAxis = static_cast<int>(decoded.shape.size());
    decoded.channelKind = ChannelKind::Rgb;
    decoded.shape.push_back(mode == 3 ? 2 : 3);
    decoded.type = mode == 3 ? SampleType::Int16 : SampleType::UInt8;
  } else {
    const auto* known = std::ranges::find(mrcModes, mode, &std::pair<int, SampleType>::first);
    if (known == std::end(mrcModes)) fail("it is not an MRC file, or its mode {} is unknown", mode);
    decoded.type = mode == 0 && header.hasUnsignedBytes() ? SampleType::UInt8 : known->second;
  }
  readSamples(stream, decoded, header.bigEndian);
  if (mode == 3) pairIntoComplex(decoded);
}

}  // namespace

bool isMrc(std::string_view head) { return hasAt(head, 4 * Mark, "MAP ") && !looksLikeText(head); }

bool isOldMrc(const std::filesystem::path& path, std::string_view head) {
  if (std::ssize(head) < mrcHeaderBytes) return false;
  MrcHeader header{std::string(head)};
  header.bigEndian = MrcHeader{header.bytes, true}.magnitude() < header.magnitude();
  double samples = 1;
  for (const std::size_t axis : {0, 1, 2})
    samples *= static_cast<double>(std::max<Index>(header.integer(axis), 0));
  const InputFile file(path);
  const bool mayFit = isGzip(file.peek(0, 3)) || samples <= 2 * static_cast<double>(file.size());
  return samples > 0 && mayFit &&
         std::ranges::count(std::array{0, 1, 2, 3, 4, 6, 12, 16, 101}, header.integer(Mode)) > 0;
}

bool mrcHolds(SampleType type) {
  return type == SampleType::UInt8 ||
         std::ranges::count(mrcModes, type, &std::pair<int, SampleType>::second) > 0;
}

Decoded readMrc(const Source& source) {
  const InputFile file(source.path);
  InputStream stream(file, source.progress);
  stream.inflateIfGzip();
  MrcHeader header{stream.read(mrcHeaderBytes)};
  header.bigEndian = MrcHeader{header.bytes, true}.magnitude() < header.magnitude();
  stream.skip(header.integer(ExtendedBytes));

  const Index sections = header.integer(Lengths + 2);
  const Index depth = header.integer(Intervals + 2);
  const Index group = header.integer(SpaceGroup);
  Decoded decoded{.shape = {1, sections, header.integer(Lengths + 1), header.integer(Lengths)},
                  .calibration = {{}, header.scale(2), header.scale(1), header.scale(0)}};
  const bool isImageStack = group == 0 && depth == 1;
  if (isImageStack) decoded.calibration[1] = {};
  const bool isVolumeStack = group >= 401 && group <= 630 && depth > 0 && sections % depth == 0;
  if (isVolumeStack) {
    decoded.shape[0] = sections / depth;
    decoded.shape[1] = depth;
  }
  readMrcSamples(stream, header, decoded);
  return decoded;
}

Notices writeMrc(const Target& target, const Array& array) {
  // Programs disagree on the sign of mode 0, so unsigned bytes are widened.
  const Array data = array.type() == SampleType::UInt8 ? array.converted(SampleType::UInt16) : array;
  Shape shape = data.shape();
  Calibration calibration = data.calibration;
  shape.insert(shape.begin(), maxAxes - shape.size(), 1);
  calibration.insert(calibration.begin(), maxAxes - calibration.size(), {});
  if (shape[0] * shape[1] > maxAxisLength) fail("MRC cannot hold so many sections; use .npy or .h5");
  const bool isImages = data.rank() < 3 || (data.rank() == 3 && !spacingIn(calibration[1], "A") &&
                                            (target.extension == ".mrcs" || spacingIn(calibration[3], "A")));

  std::string header(mrcHeaderBytes, '\0');
  const auto putInteger = [&](std::size_t word, Index value) {
    putNumber(header, 4 * word, static_cast<std::int32_t>(value));
  };
  const auto putReal = [&](std::size_t word, double value) {
    putNumber(header, 4 * word, static_cast<float>(value));
  };
  bool losesScale = calibration[0].spacing.has_value();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const AxisScale& scale = calibration[3 - axis];
    const Index intervals = axis == 2 && isImages ? 1 : shape[3 - axis];
    putInteger(Lengths + axis, axis == 2 ? shape[0] * shape[1] : shape[3 - axis]);
    putInteger(Intervals + axis, intervals);
    putReal(CellLengths + axis, spacingIn(scale, "A").value_or(0) * static_cast<double>(intervals));
    putReal(CellAngles + axis, 90);
    putInteger(CellAxes + axis, static_cast<Index>(axis) + 1);
    losesScale |= scale.spacing && !spacingIn(scale, "A");
  }
  putInteger(Mode, std::ranges::find(mrcModes, data.type(), &std::pair<int, SampleType>::second)->first);
  // A greatest value below the least, and a negative deviation, mean "not determined".
  const Statistics range = isComplex(data.type()) ? Statistics{0, -1, -2} : statistics(data);
  putReal(Least, range.min);
  putReal(Greatest, range.max);
  putReal(Mean, range.mean.real());
  putReal(Deviation, -1);
  putInteger(SpaceGroup, isImages ? 0 : data.rank() == 4 ? 401 : 1);
  putInteger(Version, 20141);
  header.replace(4 * Mark, 4, "MAP ");
  putInteger(MachineStamp, 0x4444);

  OutputFile output(target.path, target.extension.ends_with(".gz"));
  output.write(header);
  output.write(data, target.progress);
  output.close();
  if (!losesScale) return {};
  return {"MRC stores lengths only, so a spacing was left out; .tif and .h5 keep it."};
}

}  // namespace fscope::io
