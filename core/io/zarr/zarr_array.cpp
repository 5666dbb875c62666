#include "core/io/zarr/zarr_array.h"

#include <bit>
#include <numeric>

#include "core/io/base/limits.h"
#include "core/io/base/named_errors.h"
#include "core/io/base/samples.h"

namespace fscope::io {
namespace {

using nlohmann::json;

json readZarrJson(const std::filesystem::path& path) {
  return namingErrors(path.filename(), [&] {
    const InputFile file(path);
    if (file.size() > 16 * maxHeaderBytes) fail("it is beyond the limit of 16 MiB");
    const auto limitDepth = [](int depth, json::parse_event_t, const json&) {
      if (depth > maxNesting) fail("it is nested beyond the limit of {}", maxNesting);
      return true;
    };
    json parsed = json::parse(file.readAll({}), limitDepth, false);
    if (!parsed.is_object()) fail("it is cut short or damaged: it is no JSON object");
    return parsed;
  });
}

Shape zarrLengths(const json& list, const char* name) {
  Shape lengths;
  for (const json& length : list) {
    if (!length.is_number_integer() || length < 1 || length > maxAxisLength)
      fail("its {} must be whole numbers from 1 to {}", name, maxAxisLength);
    lengths.push_back(length.get<Index>());
  }
  return lengths;
}

double zarrNumber(const json& value) {
  if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
  if (!value.is_string()) return value.get<double>();
  const auto& text = value.get_ref<const std::string&>();
  if (!text.starts_with("0x"))
    return text == "Infinity" ? HUGE_VAL : text == "-Infinity" ? -HUGE_VAL : parseNumber(text).value_or(NAN);
  const std::uint64_t bits = std::strtoull(text.c_str(), nullptr, 16);
  return text.size() > 10  ? std::bit_cast<double>(bits)
         : text.size() > 6 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                           : halfToFloat(static_cast<std::uint16_t>(bits));
}

ZarrArray::Codec zarrCodec(std::string name) {
  using enum ZarrArray::Codec;
  if (name.starts_with("numcodecs.")) name.erase(0, name.find('.') + 1);
  if (name == "blosc") return Blosc;
  if (name == "gzip" || name == "zlib") return Deflate;
  if (name == "zstd") return Zstandard;
  if (name == "crc32c") return Checksum;
  fail("its codec '{}' is not supported; save it with blosc, zstd, gzip or none, and no filter",
       printable(name));
}

void describeVersion2(const json& description, ZarrArray& array) {
  if (!description.at("dtype").is_string())
    fail("it holds records with named fields; save one field as a plain array");
  array.stored = NumpyType::named(description["dtype"].get<std::string>());
  array.chunkShape = zarrLengths(description.at("chunks"), "chunks");
  if (description.value("order", "C") == "F") std::ranges::reverse(array.storedOrder);
  for (const json& filter : description.value("filters", json()))
    array.codecs.push_back(zarrCodec(filter.at("id")));
  if (const json packer = description.value("compressor", json()); !packer.is_null())
    array.codecs.push_back(zarrCodec(packer.at("id")));
  array.keySeparator = description.value("dimension_separator", json()) == "/" ? "/" : ".";
  // Early OME-Zarr has nested chunks and does not say so.
  if (std::error_code ignored; is_directory(array.folder / "0", ignored)) array.keySeparator = "/";
}

/// An extension is a name, or an object with a name and perhaps a configuration.
std::pair<std::string, json> zarrExtension(const json& entry) {
  if (entry.is_string()) return {entry, json::object()};
  return {entry.at("name"), entry.value("configuration", json::object())};
}

void applyZarrCodecs(const json& list, ZarrArray& array);

void applySharding(const json& settings, ZarrArray& array) {
  if (array.shard || !std::ranges::is_sorted(array.storedOrder))
    fail("shards that are nested or transposed are not supported");
  const Shape outer = std::exchange(array.chunkShape, zarrLengths(settings.at("chunk_shape"), "chunks"));
  array.shard = {.indexIsLast = settings.value("index_location", "end") == "end"};
  double count = 1;
  for (std::size_t axis = 0; axis < outer.size(); ++axis) {
    if (array.chunkShape.size() != outer.size() || outer[axis] % array.chunkShape[axis] != 0)
      fail("its chunks do not divide its shards");
    count *= static_cast<double>(array.shard->chunks.emplace_back(outer[axis] / array.chunkShape[axis]));
  }
  if (count > maxEntries) fail("a shard has more than {} chunks", maxEntries);
  for (const json& entry : settings.at("index_codecs")) {
    const auto [name, own] = zarrExtension(entry);
    if (name == "crc32c" ? std::exchange(array.shard->indexHasChecksum, true)
                         : name != "bytes" || own.value("endian", "little") != "little")
      fail("the codec '{}' of its shards' index is not supported", printable(name));
  }
  applyZarrCodecs(settings.at("codecs"), array);
}

void applyZarrCodecs(const json& list, ZarrArray& array) {
  for (const json& entry : list) {
    const auto [name, settings] = zarrExtension(entry);
    if (name == "bytes" || name == "endian") {
      array.stored.bigEndian = settings.value("endian", "little") == "big";
    } else if (name == "transpose") {
      const auto order = settings.at("order").get<std::vector<int>>();
      if (!std::ranges::is_permutation(order, array.storedOrder))
        fail("its transpose names no order of its axes");
      array.storedOrder = alongAxes(array.storedOrder, order);
    } else if (name == "sharding_indexed") {
      if (&entry != &list.back()) fail("shards that are compressed as a whole are not supported");
      applySharding(settings, array);
    } else {
      array.codecs.push_back(zarrCodec(name));
    }
  }
}

void describeVersion3(const json& description, ZarrArray& array) {
  const std::string type = zarrExtension(description.at("data_type")).first;
  const auto names = namesOf(SampleType{});
  array.stored = std::ranges::count(names, type) > 0 ? NumpyType{fromName<SampleType>(type)}
                                                     : NumpyType::named(type == "bool"      ? "b1"
                                                                        : type == "float16" ? "f2"
                                                                                            : type);
  const auto [grid, chunks] = zarrExtension(description.at("chunk_grid"));
  if (grid != "regular") fail("its chunk grid '{}' is not supported", printable(grid));
  array.chunkShape = zarrLengths(chunks.at("chunk_shape"), "chunks");
  const auto [keys, settings] = zarrExtension(description.at("chunk_key_encoding"));
  if (keys != "default" && keys != "v2") fail("its chunk keys '{}' are not supported", printable(keys));
  array.keySeparator = settings.value("separator", keys == "v2" ? "." : "/") == "/" ? "/" : ".";
  array.keyPrefix = keys == "v2" ? "" : "c";
  if (!description.value("storage_transformers", json::array()).empty())
    fail("storage transformers are not supported");
  applyZarrCodecs(description.at("codecs"), array);
}

}  // namespace

std::optional<ZarrNode> ZarrNode::at(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const std::string_view name : {"zarr.json", ".zarray", ".zgroup"}) {
    if (!exists(folder / name, ignored)) continue;
    ZarrNode node{folder / name, readZarrJson(folder / name)};
    const bool isOld = name != "zarr.json";
    if (node.description.value("zarr_format", json()) != (isOld ? 2 : 3))
      fail("its Zarr version is neither 2 nor 3");
    node.attributes = isOld && exists(folder / ".zattrs", ignored)
                          ? readZarrJson(folder / ".zattrs")
                          : node.description.value("attributes", json::object());
    node.isArray = name == ".zarray" || node.description.value("node_type", json()) == "array";
    return node;
  }
  return std::nullopt;
}

ZarrArray::ZarrArray(const ZarrNode& node)
    : folder(node.file.parent_path()), shape(zarrLengths(node.description.at("shape"), "lengths")) {
  if (shape.empty() || shape.size() > 16) fail("it has {} axes, but 1 to 16 are read", shape.size());
  storedOrder.resize(shape.size());
  std::iota(storedOrder.begin(), storedOrder.end(), 0);
  (node.description["zarr_format"] == 2 ? describeVersion2 : describeVersion3)(node.description, *this);
  if (chunkShape.size() != shape.size()) fail("its chunks and its shape differ in their number of axes");
  if (std::accumulate(chunkShape.begin(), chunkShape.end(), static_cast<double>(sampleBytes(type())),
                      std::multiplies<>()) > maxChunkBytes)
    fail("a chunk of {} is beyond the limit of 1 GiB", formatShape(chunkShape));
  if (std::ranges::count_if(codecs, [](Codec codec) { return codec != Codec::Checksum; }) > 1)
    fail("chunks that are compressed twice are not supported");
  const json value = node.description.value("fill_value", json());
  if (value.is_array())
    fill = {zarrNumber(value.at(0)), zarrNumber(value.at(1))};
  else if (!value.is_null())
    fill = zarrNumber(value);
}

std::string ZarrArray::fileOf(const Shape& chunk) const {
  std::string key = keyPrefix;
  for (std::size_t axis = 0; axis < chunk.size(); ++axis)
    key +=
        (key.empty() ? "" : keySeparator) + std::to_string(chunk[axis] / (shard ? shard->chunks[axis] : 1));
  return key;
}

Shape chunkGrid(const Shape& shape, const Shape& chunkShape) {
  Shape counts(shape.size());
  std::ranges::transform(shape, chunkShape, counts.begin(),
                         [](Index length, Index step) { return ceilDiv(length, step); });
  return counts;
}

Shape gridPosition(Index index, const Shape& grid) {
  Shape position(grid.size());
  for (std::size_t axis = grid.size(); axis-- > 0; index /= grid[axis]) position[axis] = index % grid[axis];
  return position;
}

}  // namespace fscope::io
