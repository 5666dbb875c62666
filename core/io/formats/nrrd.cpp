#include <cmath>
#include <map>

#include "core/io/base/limits.h"
#include "core/io/base/metadata.h"
#include "core/io/base/samples.h"
#include "core/io/formats/data_layout.h"
#include "core/io/formats/formats.h"

namespace fscope::io {
namespace {

struct NrrdHeader {
  /// By name in lower case and without spaces, since "line skip" is also spelt "lineskip".
  std::map<std::string, std::string> fields;
  /// The names that follow "data file: LIST".
  std::vector<std::string> listed;
  Metadata metadata;

  std::string_view text(const std::string& name) const {
    const auto found = fields.find(name);
    return found != fields.end() ? std::string_view(found->second) : std::string_view();
  }

  Index integer(const std::string& name) const {
    return text(name).empty() ? 0 : headerWholeNumber(text(name));
  }
};

NrrdHeader readNrrdHeader(InputStream& stream) {
  if (!isNrrd(stream.readLine().value_or(""))) fail("it is not an NRRD file: its first bytes are wrong");
  NrrdHeader header;
  for (auto line = stream.readLine(); line && !line->empty(); line = stream.readLine()) {
    requireHeaderWithinLimit(stream.position());
    const auto colon = line->find(':');
    if (!line->starts_with('#') && colon != std::string::npos)
      addMetadata(header.metadata, line->substr(0, colon),
                  line->substr(colon + (hasAt(*line, colon, ":=") ? 2 : 1)));
    if (header.text("datafile").starts_with("LIST")) {
      header.listed.push_back(*line);
    } else if (!line->starts_with('#') && colon != std::string::npos && !hasAt(*line, colon, ":=")) {
      std::string name = lowerCase(line->substr(0, colon));
      std::erase(name, ' ');
      header.fields[name] = trim(std::string_view(*line).substr(colon + 1));
    }
  }
  return header;
}

SampleType nrrdType(std::string_view spelt) {
  const std::string name = lowerCase(spelt);
  if (name == "float") return SampleType::Float32;
  if (name == "double") return SampleType::Float64;
  constexpr std::pair<std::string_view, int> widths[] = {
      {"char", 1}, {"int8", 1}, {"short", 2}, {"int16", 2}, {"long", 8}, {"int64", 8}, {"int", 4}};
  for (const auto& [word, bytes] : widths) {
    if (contains(name, word)) return *integerType(bytes, !name.starts_with('u'));
  }
  fail("its type '{}' is not a number type", printable(spelt));
}

/// The words of a field with one entry per axis: quoted, in brackets, or bare.
std::vector<std::string_view> nrrdEntries(std::string_view text) {
  std::vector<std::string_view> entries;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    const bool enclosed = text[0] == '"' || text[0] == '(';
    const auto end = std::min(text.size(), text.find_first_of(!enclosed        ? " \t"
                                                              : text[0] == '"' ? "\""
                                                                               : ")",
                                                              1));
    entries.push_back(enclosed ? text.substr(1, end - 1) : text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + 1));
  }
  return entries;
}

/// Fastest axis first, as the header lists them.
Calibration nrrdCalibration(const NrrdHeader& header, std::size_t rank) {
  const auto entries = [&](const std::string& name) {
    auto list = nrrdEntries(header.text(name));
    list.resize(std::max(list.size(), rank));
    return list;
  };
  const auto directions = entries("spacedirections");
  const auto spaceUnits = entries("spaceunits");
  const auto spacings = entries("spacings");
  const auto units = entries("units");
  Calibration calibration;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    double spacing = 0;
    double largest = 0;
    std::string_view unit = units[axis];
    const auto components = splitWords(directions[axis], ", ");
    for (std::size_t index = 0; index < components.size(); ++index) {
      const double component = std::abs(parseNumber(components[index]).value_or(0));
      spacing = std::hypot(spacing, component);
      const bool hasUnit = index < spaceUnits.size() && !spaceUnits[index].empty();
      if (component > largest && hasUnit) unit = spaceUnits[index];
      largest = std::max(largest, component);
    }
    if (spacing == 0) spacing = std::abs(parseNumber(spacings[axis]).value_or(0));
    calibration.push_back(makeScale(spacing, unit));
  }
  return calibration;
}

/// Its first three components in the unit of the first. Zero for "none", and where the units do not convert.
Vector3 nrrdVector(std::string_view entry, const std::vector<std::string_view>& units) {
  const auto components = splitWords(entry, ", ");
  Vector3 vector{};
  for (std::size_t index = 0; index < std::min<std::size_t>(components.size(), 3); ++index) {
    const AxisScale one = makeScale(1, units[index]);
    const auto factor = unitFactor(one.unit, makeScale(1, units[0]).unit);
    if (!factor) return {};
    vector[index] = parseNumber(components[index]).value_or(0) * one.spacing.value_or(1) * *factor;
  }
  return vector;
}

/// Slowest axis first.
Placement nrrdPlacement(const NrrdHeader& header, std::size_t rank) {
  auto directions = nrrdEntries(header.text("spacedirections"));
  auto units = nrrdEntries(header.text("spaceunits"));
  const auto sampleUnits = nrrdEntries(header.text("sampleunits"));
  if (directions.empty() && sampleUnits.empty()) return {};
  directions.resize(rank);
  units.resize(3, units.empty() ? "" : units[0]);
  Placement placement{.unit = makeScale(1, units[0]).unit,
                      .valueUnit = sampleUnits.empty() ? "" : printable(sampleUnits[0])};
  const std::string space = lowerCase(header.text("space"));
  const bool isLps = space.starts_with("lps") || space.starts_with("left-posterior-superior");
  const bool isLas = space.starts_with("las") || space.starts_with("left-anterior-superior");
  if (isLps || isLas || space.starts_with("ras") || space.starts_with("right-anterior-superior"))
    placement.world = World::Patient;
  const auto inWorld = [&](std::string_view entry) {
    const Vector3 vector = nrrdVector(entry, units);
    return Vector3{isLps || isLas ? -vector[0] : vector[0], isLps ? -vector[1] : vector[1], vector[2]};
  };
  for (std::size_t axis = rank; axis-- > 0;) placement.axes.push_back({inWorld(directions[axis])});
  if (const auto origin = nrrdEntries(header.text("spaceorigin")); !origin.empty())
    placement.origin = inWorld(origin[0]);
  return placement;
}

AxisKind nrrdAxisKind(std::string_view kind, bool hasDirection) {
  if (kind == "time") return AxisKind::Time;
  if (kind == "list" || kind.ends_with("vector") || kind.ends_with("matrix")) return AxisKind::Frames;
  return kind == "space" || hasDirection ? AxisKind::Space : AxisKind::Unknown;
}

/// The detached files: one name, a list, or a pattern such as "slice%03d.raw 1 40 1".
std::vector<std::string> nrrdDataFiles(const NrrdHeader& header) {
  const std::string_view field = header.text("datafile");
  if (field.starts_with("LIST")) return header.listed;
  return filesNamedBy(field);
}

DataLayout nrrdLayout(const NrrdHeader& header) {
  const std::string encoding = lowerCase(header.text("encoding"));
  DataLayout layout{.isDeflated = encoding == "gzip" || encoding == "gz",
                    .isWords = encoding == "ascii" || encoding == "text" || encoding == "txt",
                    .bigEndian = lowerCase(header.text("endian")) == "big",
                    .skippedLines = header.integer("lineskip"),
                    .skippedBytes = header.integer("byteskip")};
  if (encoding != "raw" && !layout.isDeflated && !layout.isWords)
    fail("its encoding '{}' is not supported; raw, gzip and ascii are", printable(encoding));
  if (!header.text("datafile").empty()) layout.files = nrrdDataFiles(header);
  return layout;
}

}  // namespace

bool isNrrd(std::string_view head) { return head.starts_with("NRRD00"); }

Decoded readNrrd(const Source& source) {
  const InputFile file(source.path);
  InputStream stream(file, source.progress);
  const NrrdHeader header = readNrrdHeader(stream);
  for (const char* name : {"type", "dimension", "sizes", "encoding"}) {
    if (header.text(name).empty()) fail("the header is cut short or damaged: it has no {}", name);
  }
  Decoded decoded{.type = nrrdType(header.text("type"))};
  for (const std::string_view word : splitWords(header.text("sizes"))) {
    decoded.shape.push_back(headerWholeNumber(word));
  }
  const std::size_t rank = decoded.shape.size();
  if (rank == 0 || rank > 16 || header.integer("dimension") != std::ssize(decoded.shape)) {
    fail("the header is damaged: its dimension and its {} sizes do not agree, or are more than 16", rank);
  }
  decoded.calibration = nrrdCalibration(header, rank);
  decoded.placement = nrrdPlacement(header, rank);
  decoded.metadata = header.metadata;
  std::ranges::reverse(decoded.shape);
  std::ranges::reverse(decoded.calibration);

  const std::string kindsText = lowerCase(header.text("kinds"));
  auto kinds = splitWords(kindsText);
  kinds.resize(rank);
  std::ranges::reverse(kinds);
  const bool isPairs = kinds.back() == "complex" && decoded.shape.back() == 2 && rank > 1;
  for (int axis = 0; axis < std::ssize(kinds); ++axis) {
    const std::string_view kind = kinds[axis];
    const bool hasDirection = !decoded.placement.axes.empty() && decoded.placement.axes[axis].hasDirection();
    decoded.calibration[axis].kind = nrrdAxisKind(kind, hasDirection);
    const bool isComponents = kind.ends_with("vector") || kind.ends_with("matrix") || kind == "complex";
    if (!kind.ends_with("color") && !(isComponents && axis > 0 && axis + 1 == std::ssize(kinds))) continue;
    decoded.channelAxis = axis;
    const bool isRgb = kind.starts_with("rgb") || kind == "3-color" || kind == "4-color";
    decoded.channelKind = isRgb ? ChannelKind::Rgb : ChannelKind::Plain;
  }
  if (kinds.back() == "list" || kinds.back() == "time") decoded.axisOrder = lastAxisFirst(rank);

  readLaidOut(source, stream, nrrdLayout(header), decoded);
  if (isPairs) pairIntoComplex(decoded);
  return decoded;
}

}  // namespace fscope::io
