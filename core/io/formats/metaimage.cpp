#include <cmath>
#include <map>

#include "core/io/base/grid.h"
#include "core/io/base/limits.h"
#include "core/io/base/metadata.h"
#include "core/io/base/output_file.h"
#include "core/io/base/samples.h"
#include "core/io/base/scales.h"
#include "core/io/formats/data_layout.h"
#include "core/io/formats/formats.h"

namespace fscope::io {
namespace {

// The first name of a type is the one that is written. MET_LONG has 32 bits on every system.
constexpr std::pair<std::string_view, SampleType> metaTypes[] = {
    {"MET_CHAR", SampleType::Int8},       {"MET_UCHAR", SampleType::UInt8},
    {"MET_SHORT", SampleType::Int16},     {"MET_USHORT", SampleType::UInt16},
    {"MET_INT", SampleType::Int32},       {"MET_UINT", SampleType::UInt32},
    {"MET_LONG", SampleType::Int32},      {"MET_ULONG", SampleType::UInt32},
    {"MET_LONG_LONG", SampleType::Int64}, {"MET_ULONG_LONG", SampleType::UInt64},
    {"MET_FLOAT", SampleType::Float32},   {"MET_DOUBLE", SampleType::Float64}};

/// Our own key, which other programs pass over: the fastest axis first, "-" for a spacing of 1 that stands
/// for none.
constexpr const char* metaUnitsKey = "ElementUnits";

/// ITK's axes run to the left and the back, and ours the other way. It is its own inverse.
Vector3 turnedFromLps(const Vector3& vector) { return {0 - vector[0], 0 - vector[1], vector[2]}; }

struct MetaHeader {
  explicit MetaHeader(InputStream& stream) {
    while (!fields.contains("ElementDataFile")) {
      const auto line = stream.readLine();
      if (!line) fail("the header is cut short or damaged: it has no ElementDataFile");
      requireHeaderWithinLimit(stream.position());
      const auto sign = line->find('=');
      if (sign == std::string::npos) continue;
      std::string key(trim(line->substr(0, sign)));
      if (key.starts_with("\xef\xbb\xbf")) key.erase(0, 3);
      addMetadata(metadata, key, fields[key] = trim(line->substr(sign + 1)));
    }
  }

  /// Of the first of these keys that is there.
  std::string_view text(std::initializer_list<const char*> keys) const {
    for (const char* key : keys) {
      if (const auto found = fields.find(key); found != fields.end()) return found->second;
    }
    return {};
  }

  Index integer(const char* key, Index otherwise) const {
    return fields.contains(key) ? headerWholeNumber(text({key})) : otherwise;
  }

  bool isTrue(std::initializer_list<const char*> keys) const { return text(keys).find_first_of("Tt1") == 0; }

  /// None, or at least `count`.
  std::vector<double> numbers(std::initializer_list<const char*> keys, std::size_t count) const {
    std::vector<double> values;
    for (const std::string_view word : splitWords(text(keys))) {
      const auto value = parseNumber(word);
      if (!value) fail("the header is damaged: '{}' in {} is not a number", printable(word), *keys.begin());
      values.push_back(*value);
    }
    if (!values.empty() && values.size() < count)
      fail("the header is damaged: {} has {} numbers, and not {}", *keys.begin(), values.size(), count);
    return values;
  }

  std::map<std::string, std::string> fields;
  Metadata metadata;
};

/// Fastest axis first. Lengths are in mm, and a fourth axis counts frames.
void describeMetaAxes(const MetaHeader& header, Decoded& decoded) {
  const std::size_t rank = decoded.shape.size();
  const auto spacings = header.numbers({"ElementSpacing", "ElementSize"}, rank);
  const auto origin = header.numbers({"Offset", "Position", "Origin"}, rank);
  const auto matrix = header.numbers({"TransformMatrix", "Rotation", "Orientation"}, rank * rank);
  const auto units = splitWords(header.text({metaUnitsKey}));
  decoded.placement = {.world = World::Patient, .unit = "mm"};
  if (spacings.empty())
    decoded.notices.emplace_back(
        "Its header gives no spacing, which in this format means 1 mm; --spacing corrects that.");
  Vector3 start{};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const std::string_view unit = axis < units.size() ? units[axis] : axis < 3 ? "mm" : "-";
    const double spacing = spacings.empty() ? 1 : spacings[axis];
    AxisScale scale = unit != "-"    ? makeScale(std::abs(spacing), unit)
                      : spacing == 1 ? AxisScale()
                                     : makeScale(std::abs(spacing), axis < 3 ? "mm" : "");
    if (axis >= 3 && !scale.spacing) scale.kind = AxisKind::Frames;
    Vector3 direction{};
    for (std::size_t part = 0; part < std::min<std::size_t>(rank, 3) && axis < 3 && scale.unit == "mm";
         ++part)
      direction[part] =
          spacing * (matrix.empty() ? static_cast<double>(part == axis) : matrix[axis * rank + part]);
    if (direction != Vector3{}) scale.kind = AxisKind::Space;
    if (axis < 3 && !origin.empty()) start[axis] = origin[axis];
    decoded.calibration.push_back(scale);
    decoded.placement.axes.push_back({turnedFromLps(direction)});
  }
  decoded.placement.origin = turnedFromLps(start);
}

DataLayout metaLayout(const MetaHeader& header, InputStream& stream) {
  const Index front = header.integer("HeaderSize", 0);
  DataLayout layout{.isDeflated = header.isTrue({"CompressedData"}),
                    .isWords = header.fields.contains("BinaryData") && !header.isTrue({"BinaryData"}),
                    .bigEndian = header.isTrue({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}),
                    .skippedBytes = front == -1 ? -1 : 0};
  const std::string_view field = header.text({"ElementDataFile"});
  if (lowerCase(field) == "local") {
    layout.frontBytes = std::max<Index>(0, std::max<Index>(front, 0) - stream.position());
    return layout;
  }
  layout.frontBytes = std::max<Index>(front, 0);
  layout.files = field.starts_with("LIST") ? std::vector<std::string>() : filesNamedBy(field);
  for (std::optional<std::string> line; field.starts_with("LIST") && (line = stream.readLine());) {
    requireHeaderWithinLimit(stream.position());
    if (!trim(*line).empty()) layout.files->emplace_back(trim(*line));
  }
  return layout;
}

std::string metaGeometry(const Array& array, Losses& losses) {
  const Grid grid = gridOf(array.shape(), array.calibration, array.placement, "mm");
  const std::size_t rank = grid.axes.size();
  const auto turned = [&](const Vector3& vector) {
    return array.placement.world == World::Patient ? turnedFromLps(vector) : vector;
  };
  // Directions hold only if there is one for each of the first axes, within their own space.
  bool isPlaced = grid.hasDirections();
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const Vector3& step = grid.axes[axis].step;
    isPlaced = isPlaced && (axis < 3) == grid.axes[axis].hasDirection() &&
               std::all_of(step.begin() + std::min<Index>(std::ssize(grid.axes), 3), step.end(),
                           [](double part) { return part == 0; });
  }
  if (!isPlaced && array.placement.fits(array.rank()) && saysWhereItLies(array.placement))
    losses.add("the origin and orientation");
  std::vector<double> spacings, origin(rank), matrix(rank * rank);
  std::vector<std::string> units;
  Shape lengths;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const GridAxis& own = grid.axes[axis];
    const auto length = own.scale.unit.empty() ? std::nullopt : spacingIn(own.scale, "mm");
    const bool hasUnit = own.scale.spacing && !own.scale.unit.empty() && !contains(own.scale.unit, " ");
    if (own.scale.spacing && !hasUnit) losses.add("a spacing with no unit");
    lengths.push_back(own.length);
    spacings.push_back(length.value_or(hasUnit ? *own.scale.spacing : 1));
    units.push_back(length ? "mm" : hasUnit ? own.scale.unit : "-");
    matrix[axis * rank + axis] = 1;
    if (!isPlaced || axis >= 3) continue;
    origin[axis] = turned(grid.origin)[axis];
    for (std::size_t part = 0; part < std::min<std::size_t>(rank, 3); ++part)
      matrix[axis * rank + part] = turned(own.step)[part] / norm(own.step);
  }
  return fmt::format(
      "NDims = {}\nTransformMatrix = {}\nOffset = {}\nElementSpacing = {}\nDimSize = {}\n{} = {}\n", rank,
      joined(matrix, " "), joined(origin, " "), joined(spacings, " "), formatShape(lengths, " "),
      metaUnitsKey, joined(units, " "));
}

}  // namespace

bool isMetaImage(std::string_view head) {
  return contains(head.substr(0, head.find('\n')), "=") && contains(head, "NDims") &&
         contains(head, "DimSize");
}

Decoded readMetaImage(const Source& source) {
  const InputFile file(source.path);
  InputStream stream(file, source.progress);
  const MetaHeader header(stream);
  std::string_view typeName = header.text({"ElementType"});
  if (typeName.ends_with("_ARRAY")) typeName.remove_suffix(6);
  const auto* type = std::ranges::find(metaTypes, typeName, [](const auto& entry) { return entry.first; });
  if (type == std::end(metaTypes)) fail("its ElementType '{}' is not a number type", printable(typeName));
  Decoded decoded{.type = type->second, .metadata = header.metadata};
  for (const std::string_view word : splitWords(header.text({"DimSize"})))
    decoded.shape.push_back(headerWholeNumber(word));
  const Index rank = std::ssize(decoded.shape);
  if (rank == 0 || rank > 10 || header.integer("NDims", 0) != rank)
    fail("the header is damaged: its NDims and its {} sizes do not agree, or are more than 10", rank);
  describeMetaAxes(header, decoded);
  std::ranges::reverse(decoded.shape);
  std::ranges::reverse(decoded.calibration);
  std::ranges::reverse(decoded.placement.axes);
  const Index channels = header.integer("ElementNumberOfChannels", 1);
  const bool mayBeColour = decoded.type == SampleType::UInt8 && channels <= 4;
  appendChannels(decoded, channels, mayBeColour ? ChannelKind::Rgb : ChannelKind::Plain);
  readLaidOut(source, stream, metaLayout(header, stream), decoded);
  return decoded;
}

Notices writeMetaImage(const Target& target, const Array& array) {
  Losses losses;
  losses.addForeignHeader(array.placement, "MetaImage");
  const auto [samples, name] =
      target.extension == ".mhd" ? target.companion(".raw") : std::pair(target.path, std::string("LOCAL"));
  if (name.find_first_of("\r\n%") != std::string::npos || name.starts_with("LIST"))
    fail("its header cannot name the data file {}; use .mha", printable(name));
  const std::string header = fmt::format(
      "ObjectType = Image\n{}BinaryData = True\nBinaryDataByteOrderMSB = False\nCompressedData = False\n"
      "ElementType = {}\nElementDataFile = {}\n",
      metaGeometry(array, losses),
      std::ranges::find(metaTypes, array.type(), [](const auto& entry) { return entry.second; })->first,
      name);
  OutputFile front(target.path);
  front.write(header);
  front.close();
  OutputFile output(samples);
  output.skip(samples == target.path ? std::ssize(header) : 0);
  output.write(array, target.progress);
  output.close();
  return losses.notices("MetaImage");
}

}  // namespace fscope::io
