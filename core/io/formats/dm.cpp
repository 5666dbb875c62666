#include "core/io/base/metadata.h"
#include "core/io/base/samples.h"
#include "core/io/formats/dm_tags.h"
#include "core/io/formats/formats.h"

// Gatan DigitalMicrograph, versions 3 and 4.
namespace fscope::io {
namespace {

/// Tags hold numbers of any type; what is no sensible count becomes -1.
Index dmCount(const DmTag& tag) {
  return tag.number >= 0 && tag.number <= maxElements ? static_cast<Index>(tag.number) : -1;
}

/// Strings are arrays of UTF-16.
std::string dmText(const InputFile& file, const DmTag& tag, bool bigEndian) {
  return printable(fromUtf16(file.peek(tag.offset, std::min<Index>(tag.bytes, 400)), bigEndian), 400);
}

SampleType dmSampleType(Index code) {
  using enum SampleType;
  switch (code) {
    case 1: return Int16;
    case 2: return Float32;
    case 3:
    case 27: return Complex64;
    case 6:
    case 8:
    case 14:
    case 23: return UInt8;
    case 7: return Int32;
    case 9: return Int8;
    case 10: return UInt16;
    case 11: return UInt32;
    case 12: return Float64;
    case 13:
    case 28: return Complex128;
    case 39: return Int64;
    case 40: return UInt64;
    case 5: fail("it holds the old packed complex type; change it to Complex 8 in DigitalMicrograph");
    default: fail("its data type {} is unknown", code);
  }
}

Shape dmShape(const DmTag& data) {
  Shape shape;
  for (const DmTag& length : data["Dimensions"].children) shape.push_back(dmCount(length));
  std::ranges::reverse(shape);
  return shape;
}

const DmTag& chooseDmImage(const InputFile& file, const DmTree& tree, const std::string& wanted) {
  std::vector<Index> thumbnails;
  for (const DmTag& entry : tree.root["Thumbnails"].children)
    thumbnails.push_back(dmCount(entry["ImageIndex"]));
  std::ranges::sort(thumbnails);
  std::vector<const DmTag*> images;
  std::vector<ChoiceNeeded::Option> options;
  Index position = 0;
  for (const DmTag& image : tree.root["ImageList"].children) {
    if (std::ranges::binary_search(thumbnails, position++)) continue;
    const std::string description =
        formatShape(dmShape(image["ImageData"])) + " " + dmText(file, image["Name"], tree.bigEndian);
    options.push_back({std::to_string(images.size()), printable(description, 100)});
    images.push_back(&image);
  }
  return *images[chooseDataset(options, wanted)];
}

void addDmTags(Metadata& metadata, const InputFile& file, const DmTag& group, const std::string& path,
               bool bigEndian) {
  for (std::size_t index = 0; index < group.children.size() && !isFull(metadata); ++index) {
    const DmTag& tag = group.children[index];
    const std::string name = path + (tag.name.empty() ? std::to_string(index) : printable(tag.name));
    if (tag.kind == DmTag::Kind::Number) addMetadata(metadata, name, fmt::format("{}", tag.number));
    if (tag.kind == DmTag::Kind::Text) addMetadata(metadata, name, dmText(file, tag, bigEndian));
    addDmTags(metadata, file, tag, name + ".", bigEndian);
  }
}

}  // namespace

bool isDm(std::string_view head) {
  if (head.size() < 16) return false;
  const auto version = numberAt<std::uint32_t>(head, 0, true);
  if (version != 3 && version != 4) return false;
  const bool hasLength = numberAt<std::uint32_t>(head, version == 3 ? 4 : 8, true) > 0;
  return hasLength && numberAt<std::uint32_t>(head, version == 3 ? 8 : 12, true) <= 1;
}

Decoded readDm(const Source& source) {
  const InputFile file(source.path);
  const DmTree tree = readDmTree(file, source.progress);
  const DmTag& image = chooseDmImage(file, tree, source.options.dataset);
  const DmTag& data = image["ImageData"];
  const Index code = dmCount(data["DataType"]);
  Decoded decoded{.shape = dmShape(data),
                  .type = dmSampleType(code),
                  .location = {{data["Data"].offset, tree.bigEndian}}};
  if (decoded.shape.empty()) fail("the file is damaged: its image has no dimensions");

  for (const DmTag& axis : data["Calibrations"]["Dimension"].children) {
    const std::string unit = dmText(file, axis["Units"], tree.bigEndian);
    const double spacing = axis["Scale"].number;
    decoded.calibration.push_back(unit.empty() && spacing == 1 ? AxisScale{} : makeScale(spacing, unit));
  }
  decoded.calibration.resize(decoded.shape.size());
  std::ranges::reverse(decoded.calibration);
  const DmTag& tags = image["ImageTags"];
  AxisScale& slowest = decoded.calibration.front();
  if (tags["Meta Data"]["IsSequence"].number != 0 && decoded.shape.size() > 2 && slowest.unit.empty())
    slowest.kind = AxisKind::Frames;
  addDmTags(decoded.metadata, file, tags, "", tree.bigEndian);
  addElectronOptics(decoded.metadata, tags["Microscope Info"]["Voltage"].number / 1000,
                    tags["Microscope Info"]["Cs(mm)"].number);

  if (code == 8 || code == 23) appendChannels(decoded, 4, ChannelKind::Bgr);
  const auto bytes = [&] { return checkedCount(decoded) * sampleBytes(decoded.type); };
  if (code == 27 || code == 28) {
    if (bytes() > data["Data"].bytes) decoded.shape.back() = decoded.shape.back() / 2 + 1;
    decoded.notices.emplace_back("The file holds one half of a Fourier transform, which is read as stored.");
  }
  if (bytes() != data["Data"].bytes) {
    fail("the file is damaged: {} takes {} bytes, but its image has {}",
         describeArray(decoded.shape, decoded.type), bytes(), data["Data"].bytes);
  }
  return decoded;
}

}  // namespace fscope::io
