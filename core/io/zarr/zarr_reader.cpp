#include "core/data/host_room.h"
#include "core/io/base/channels.h"
#include "core/io/base/limits.h"
#include "core/io/base/metadata.h"
#include "core/io/base/record.h"
#include "core/io/base/samples.h"
#include "core/io/base/scales.h"
#include "core/io/zarr/zarr.h"
#include "core/io/zarr/zarr_array.h"

namespace fscope::io {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// OME's description of an image in several levels, or null.
json multiscaleOf(const ZarrNode& group) {
  const json& ome = group.attributes.contains("ome") ? group.attributes["ome"] : group.attributes;
  return ome.contains("multiscales") ? ome["multiscales"].at(0) : json();
}

json axisNamesIn(const ZarrNode& node) {
  return node.description.value("dimension_names", node.attributes.value("_ARRAY_DIMENSIONS", json()));
}

/// A path within the store. One from a file or a flag must not lead out of it.
fs::path innerPath(const std::string& text) {
  const fs::path path = fs::path(text).relative_path().lexically_normal();
  if (!path.empty() && *path.begin() == "..") fail("the path '{}' leads out of the store", printable(text));
  return path.has_filename() ? path : path.parent_path();
}

/// Of an OME image only the full level counts, and xarray's coordinates do not.
void listZarrArrays(const fs::path& root, const fs::path& inner, Index& seen,
                    std::vector<ChoiceNeeded::Option>& arrays) {
  if (++seen > 10'000 || std::distance(inner.begin(), inner.end()) > 16)
    fail("it has too many groups to list; name an array with --dataset");
  const auto node = ZarrNode::at(root / inner);
  if (!node) return;
  if (node->isArray) {
    const json& shape = node->description.at("shape");
    if (!shape.empty() && axisNamesIn(*node) != json{inner.filename().string()})
      arrays.push_back({inner, formatShape(shape.get<Shape>())});
  } else if (const json image = multiscaleOf(*node); !image.is_null()) {
    const fs::path level = inner / innerPath(image.at("datasets").at(0).at("path"));
    if (!isZarr(root / level)) fail("its full level, '{}', is missing", printable(level.string()));
    listZarrArrays(root, level, seen, arrays);
  } else {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(root / inner)) {
      if (entry.is_directory()) names.push_back(entry.path().filename());
    }
    std::ranges::sort(names, naturalLess);
    for (const std::string& name : names) listZarrArrays(root, inner / name, seen, arrays);
  }
}

ZarrNode chooseZarrArray(const fs::path& root, const std::string& wanted) {
  const fs::path named = innerPath(wanted);
  const auto start = ZarrNode::at(root / named);
  if (start && start->isArray) return *start;
  std::vector<ChoiceNeeded::Option> arrays;
  Index seen = 0;
  listZarrArrays(root, start ? named : fs::path(), seen, arrays);
  return ZarrNode::at(root / arrays[chooseDataset(arrays, start ? "" : wanted)].name).value();
}

/// What is said of each axis: by the OME image that the array is a level of, or else by their names.
struct ZarrAxes {
  ZarrAxes(const ZarrNode& node, std::size_t rank) : axes(axisNamesIn(node)), scales(rank, 1), shifts(rank) {
    const fs::path folder = weakly_canonical(node.file.parent_path());
    fs::path above = folder.parent_path();
    for (int depth = 0; depth < 3 && isZarr(above); ++depth, above = above.parent_path()) {
      const json image = multiscaleOf(ZarrNode::at(above).value());
      for (const json& level : image.is_null() ? json() : image.at("datasets")) {
        if (above / innerPath(level.at("path")) != folder) continue;
        axes = image.value("axes", rank == 5 ? json{"t", "c", "z", "y", "x"} : axes);
        apply(level);
        apply(image);
      }
    }
    if (!axes.is_array() || axes.size() != rank) axes = json(rank, json());
  }

  void apply(const json& owner) {
    for (const json& step : owner.value("coordinateTransformations", json())) {
      const bool isScale = step.contains("scale");
      for (std::size_t axis = 0; axis < scales.size() && (isScale || step.contains("translation")); ++axis) {
        const double value = step[isScale ? "scale" : "translation"].at(axis);
        scales[axis] *= isScale ? value : 1;
        shifts[axis] = isScale ? shifts[axis] * value : shifts[axis] + value;
      }
    }
  }

  std::string text(std::size_t axis, const char* key) const {
    const json& own = axes[axis];
    const json value = own.is_object()                   ? own.value(key, json())
                       : key == std::string_view("name") ? own
                                                         : json();
    return value.is_string() ? value.get<std::string>() : "";
  }

  /// "channel", "time", "space" or something else.
  std::string type(std::size_t axis) const {
    const std::string name = lowerCase(text(axis, "name")), stated = text(axis, "type");
    return !stated.empty() ? stated : name == "c" ? "channel" : name == "t" ? "time" : name;
  }

  json axes;
  std::vector<double> scales, shifts;
};

void calibrateZarr(const ZarrAxes& axes, Decoded& decoded) {
  const std::size_t rank = decoded.shape.size();
  decoded.calibration.resize(rank);
  Placement placement{.axes = std::vector<PlacedAxis>(rank), .origin = Vector3{}};
  std::size_t coordinate = 0;
  for (std::size_t axis = rank; axis-- > 0;) {
    const std::string type = axes.type(axis), unit = axes.text(axis, "unit");
    AxisScale& scale = decoded.calibration[axis];
    if (!unit.empty() || axes.scales[axis] != 1) scale = makeScale(axes.scales[axis], unit);
    if (type == "channel" && decoded.channelAxis < 0) decoded.channelAxis = static_cast<int>(axis);
    if (type == "time") scale.kind = scale.unit == "s" ? AxisKind::Time : AxisKind::Frames;
    if (!scale.spacing || !isLengthUnit(scale.unit) || coordinate == 3) continue;
    scale.kind = AxisKind::Space;
    if (coordinate == 0) placement.unit = scale.unit;
    const double step = spacingIn(scale, placement.unit).value_or(0);
    placement.axes[axis].step[coordinate] = step;
    (*placement.origin)[coordinate++] = axes.shifts[axis] / axes.scales[axis] * step;
  }
  if (placement.origin != Vector3{}) decoded.placement = placement;
}

/// Writers leave out the chunks that hold only the fill value, so these cannot be told from lost ones.
void lookForAbsentChunks(const ZarrArray& array, Decoded& decoded, const Progress& progress) {
  Shape files = chunkGrid(array.shape, array.chunkShape);
  if (array.shard) files = chunkGrid(files, array.shard->chunks);
  const Index total = elementCount(files), tried = std::min<Index>(total, 5000);
  Index absent = 0;
  std::string example;
  for (Index index = 0; index < tried; ++index) {
    progress.check();
    Shape chunk = gridPosition(total == tried ? index : (total - 1) / (tried - 1) * index, files);
    for (std::size_t axis = 0; axis < files.size() && array.shard; ++axis)
      chunk[axis] *= array.shard->chunks[axis];
    if (std::error_code ignored; exists(array.folder / array.fileOf(chunk), ignored)) continue;
    if (absent++ == 0) example = array.fileOf(chunk);
  }
  if (absent == 0) return;
  if (!array.fill)
    fail("its chunk {} is missing, and the array has no fill value that could stand for it", example);
  if (absent == total)
    fail("all of its chunks are missing: the array was declared, but no data were written to it");
  decoded.notices.push_back(fmt::format(
      "{} of {} chunks{} are missing, such as {}, and were read as the fill value {}. That is right if they "
      "were left out for holding nothing else, and wrong if the folder is incomplete.",
      absent, tried, tried < total ? " that were looked for" : "", example, array.fill->real()));
}

Decoded readZarrArray(const ZarrNode& node, const Source& source) {
  const ZarrArray array(node);
  Decoded decoded{.shape = array.shape, .type = array.type()};
  calibrateZarr(ZarrAxes(node, array.shape.size()), decoded);
  checkedCount(decoded);
  lookForAbsentChunks(array, decoded, source.progress);
  for (const auto& [key, value] : node.attributes.items()) {
    if (key == recordKey)
      decoded.record = value;
    else
      addMetadata(decoded.metadata, key, value.is_string() ? value.get<std::string>() : value.dump());
  }
  std::vector<Range> all;
  for (const Index length : array.shape) all.push_back({0, length});
  if (const int axis = std::exchange(decoded.channelAxis, -1); axis >= 0 && decoded.shape[axis] > 1) {
    const Index channel = chooseChannel(decoded, std::exchange(decoded.shape[axis], 1), ChannelKind::Plain,
                                        source.options.channel)
                              .value();
    all[axis] = {channel, channel + 1};
  }
  const auto lead = std::min(std::ranges::find_if(decoded.shape, [](Index length) { return length > 1; }),
                             decoded.shape.end() - 1) -
                    decoded.shape.begin();
  const Index layer = checkedCount(decoded) / decoded.shape[lead],
              thick = layer * std::min(array.chunkShape[lead], decoded.shape[lead]);
  const auto read = [=, description = InputFile(node.file)](Range samples, std::byte* into,
                                                            const Progress& progress) {
    description.requireInPlace();
    std::vector<Range> box = all;
    box[lead] = {all[lead].begin + samples.begin / layer, all[lead].begin + samples.end / layer};
    readZarrBox(array, box, into, progress);
  };
  supplySamples(decoded, {isLarge(thick * sampleBytes(decoded.type)) ? layer : thick, read}, source.progress);
  return decoded;
}

}  // namespace

bool isZarr(const fs::path& path) {
  std::error_code ignored;
  return std::ranges::any_of(std::array{"zarr.json", ".zarray", ".zgroup"}, [&](const char* name) {
    return is_regular_file(path.filename() == name ? path : path / name, ignored);
  });
}

Decoded readZarr(const Source& source) try {
  if (!isZarr(source.path))
    fail("it is not a Zarr store, which is a folder with a zarr.json, .zarray or .zgroup");
  const fs::path root = is_directory(source.path) ? source.path : absolute(source.path).parent_path();
  return readZarrArray(chooseZarrArray(root, source.options.dataset), source);
} catch (const json::exception& error) {
  const std::string_view text = error.what();
  fail("its description is damaged: {}", printable(text.substr(text.find(' ') + 1), 200));
}

}  // namespace fscope::io
