#include "core/io/isolated/hdf5_reader.h"

#include "core/data/host_room.h"
#include "core/io/base/foreign.h"
#include "core/io/base/limits.h"
#include "core/io/base/record.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"
#include "core/io/isolated/hdf5_calibration.h"
#include "core/io/isolated/hdf5_element.h"
#include "core/io/isolated/hdf5_lzf.h"
#include "core/io/isolated/hdf5_metadata.h"
#include "core/io/isolated/hdf5_velox.h"

namespace fscope::io {
namespace {

bool isMatlabArray(const Hdf5Handle& file, const Hdf5Handle& dataset, const std::string& path) {
  return !path.starts_with("/#") && dataset.text("MATLAB_class") != "char" && !dataset.has("MATLAB_empty") &&
         !dataset.has("MATLAB_object_decode") && !file.openParent(path).has("MATLAB_sparse");
}

/// The arrays that a user may mean. Where a known layout marks its data, its other arrays do not count.
std::vector<ChoiceNeeded::Option> listHdf5Arrays(const Hdf5Handle& file, bool isMatlab,
                                                 bool& hasExternalLinks) {
  std::pair<std::vector<std::string>, bool> links;
  const auto collect = [](hid_t, const char* name, const H5L_info_t* link, void* state) {
    auto& [paths, external] = *static_cast<decltype(links)*>(state);
    if (link->type == H5L_TYPE_HARD) paths.push_back(std::string("/") + name);
    external = external || link->type == H5L_TYPE_EXTERNAL;
    return 0;
  };
  checkHdf5(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, collect, &links));
  hasExternalLinks = links.second;

  enum Standing { SingleValue, Axis, Plain, Marked };
  std::array<std::vector<ChoiceNeeded::Option>, 4> arrays;
  for (const std::string& path : links.first) {
    const Hdf5Handle dataset = file.open(path);
    if (H5Iget_type(dataset) != H5I_DATASET) continue;
    const auto element = elementOf(dataset);
    Shape shape = dataset.shape();
    if (!element || shape.empty() || std::ranges::count(shape, 0) > 0) continue;
    if (isMatlab && !isMatlabArray(file, dataset, path)) continue;
    if (isMatlab) std::ranges::reverse(shape);
    const Hdf5Handle group = file.openParent(path);
    const std::string name = path.substr(path.rfind('/') + 1);
    Standing standing = dataset.text("CLASS") == "DIMENSION_SCALE" ? Axis : Plain;
    if (std::ranges::max(shape) == 1) standing = SingleValue;
    if (isVeloxImage(path) || dataset.has(recordKey) || group.text("signal") == name ||
        (name == "data" && path.starts_with("/Experiments/") && std::ranges::count(path, '/') == 3) ||
        (group.has("emd_group_type") && !name.starts_with("dim"))) {
      standing = Marked;
    }
    arrays[standing].push_back({isMatlab ? path.substr(1) : path, describeArray(shape, element->type)});
  }
  const auto best =
      std::find_if(arrays.rbegin(), arrays.rend() - 1, [](auto& list) { return !list.empty(); });
  return *best;
}

std::string chooseHdf5Path(const Hdf5Handle& file, const std::string& wanted, bool isMatlab) {
  const auto rooted = [](const std::string& name) { return name.starts_with('/') ? name : "/" + name; };
  if (!wanted.empty()) {
    const Hdf5Handle named = file.open(wanted);
    if (H5Iget_type(named) == H5I_DATASET && elementOf(named)) return rooted(wanted);
  }
  bool hasExternalLinks = false;
  auto arrays = listHdf5Arrays(file, isMatlab, hasExternalLinks);
  if (arrays.empty() && hasExternalLinks)
    fail("it only links to other files; open the one that holds the data");
  const std::map<std::string, std::string> paths = nameVeloxImages(file, arrays);
  const std::string& name = arrays[chooseDataset(arrays, wanted)].name;
  return paths.contains(name) ? paths.at(name) : rooted(name);
}

void checkHdf5Storage(const Hdf5Handle& dataset, const Hdf5Handle& creation) {
  if (H5Pget_external_count(creation) != 0 || H5Pget_layout(creation) == H5D_VIRTUAL) {
    fail("its dataset refers to other files; open the one that holds the data");
  }
  for (int index = 0; index < H5Pget_nfilters(creation); ++index) {
    char name[80] = "";
    unsigned flags = 0;
    const H5Z_filter_t filter =
        H5Pget_filter2(creation, index, &flags, nullptr, nullptr, sizeof(name), name, nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    fail("its dataset is compressed with the HDF5 filter {} ({}), which is not installed; save it with gzip",
         filter, printable(name, 20));
  }
  if (H5Dget_storage_size(dataset) == 0) fail("its dataset was declared, but no data were written to it");
}

Index chunkThickness(const Hdf5Handle& creation, std::size_t axis) {
  std::array<hsize_t, H5S_MAX_RANK> chunk{};
  if (H5Pget_layout(creation) == H5D_CHUNKED) H5Pget_chunk(creation, H5S_MAX_RANK, chunk.data());
  return std::max<Index>(chunk[axis], 1);
}

void readHdf5Box(const Hdf5Handle& dataset, const Hdf5Handle& type, const std::vector<hsize_t>& start,
                 const std::vector<hsize_t>& lengths, std::byte* into) {
  const Hdf5Handle stored(H5Dget_space(dataset));
  H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, lengths.data(), nullptr);
  const Hdf5Handle memory(H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr));
  checkHdf5(H5Dread(dataset, type, memory, stored, H5P_DEFAULT, into));
}

/// Those layers along the first axis, in slabs of whole chunks, between which progress is reported.
void readHdf5Slabs(const Hdf5Handle& dataset, const Hdf5Handle& creation, const Hdf5Handle& type,
                   Range layers, std::byte* into, const Progress& progress) {
  const Shape shape = dataset.shape();
  if (shape.empty()) {
    checkHdf5(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, into));
    return;
  }
  const Index layerBytes = elementCount(shape) / shape[0] * static_cast<Index>(H5Tget_size(type));
  const Index thickness = roundUp(ceilDiv(pieceBytes, layerBytes), chunkThickness(creation, 0));
  std::vector<hsize_t> start(shape.size(), 0);
  std::vector<hsize_t> lengths(shape.begin(), shape.end());
  for (Index first = layers.begin; first < layers.end; first += thickness) {
    progress.report(readingStage, static_cast<double>(first) / static_cast<double>(shape[0]));
    start[0] = first;
    lengths[0] = std::min(thickness, layers.end - first);
    readHdf5Box(dataset, type, start, lengths, into + (first - layers.begin) * layerBytes);
  }
}

/// Those frames of a Velox movie, or its description with Decoded::run. Nothing where it is to be read whole.
std::optional<Decoded> veloxFrames(const Hdf5Handle& dataset, const Hdf5Handle& creation,
                                   const Hdf5Handle& type, Decoded movie, std::optional<Range> part) {
  if (movie.shape.size() != 3 || movie.channelAxis >= 0 || H5Pget_layout(creation) != H5D_CHUNKED) return {};
  const Index frame = movie.shape[0] * movie.shape[1],
              thickness = std::min(chunkThickness(creation, 2), movie.shape[2]);
  if (part) {
    movie = {.shape = {movie.shape[0], movie.shape[1], part->length() / frame},
             .type = movie.type,
             .axisOrder = movie.axisOrder};
    allocate(movie);
    const std::vector<hsize_t> start{0, 0, static_cast<hsize_t>(part->begin / frame)},
        lengths(movie.shape.begin(), movie.shape.end());
    readHdf5Box(dataset, type, start, lengths, movie.samples.data());
  } else {
    if (!staysInFile(movie) || isLarge(frame * thickness * sampleBytes(movie.type))) return {};
    movie.run = frame * thickness;
  }
  reorderAxes(movie, {});
  return movie;
}

}  // namespace

Decoded readHdf5File(const Source& source, bool isMatlab) {
  prepareHdf5();
  registerLzfFilter();
  const Hdf5Handle file(checkHdf5(H5Fopen(source.path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)));
  Notices notices;
  if (file.open("minc-2.0").valid()) nameDisguised(Disguised::Minc, source.options, notices);
  const std::string path = chooseHdf5Path(file, source.options.dataset, isMatlab);
  const Hdf5Handle dataset = file.open(path);
  const Hdf5Handle creation(checkHdf5(H5Dget_create_plist(dataset)));
  checkHdf5Storage(dataset, creation);
  const Hdf5Element element = *elementOf(dataset);
  Decoded decoded{.shape = dataset.shape(),
                  .type = element.type,
                  .calibration = hdf5Calibration(file, path),
                  .record = dataset.text(recordKey),
                  .notices = notices,
                  .metadata = hdf5Metadata(file, path)};
  if (element.members.size() == 3) appendChannels(decoded, 3, ChannelKind::Rgb);
  if (isMatlab) decoded.axisOrder = reversedAxes(decoded.shape.size());
  if (isVeloxImage(path)) decoded.axisOrder = lastAxisFirst(decoded.shape.size());

  const Hdf5Handle stored(H5Dget_type(dataset));
  const Hdf5Handle wanted(H5Tget_class(stored) == H5T_ENUM
                              ? Hdf5Handle(H5Tget_native_type(stored, H5T_DIR_ASCEND))
                              : element.memoryType());
  if (const haddr_t offset = H5Dget_offset(dataset); offset != HADDR_UNDEF && H5Tequal(stored, wanted) > 0) {
    decoded.location = {static_cast<Index>(offset)};
    return decoded;
  }
  requireExpansion(checkedCount(decoded) * sampleBytes(decoded.type), InputFile(source.path).size(),
                   maxCompressionRatio);
  if (isVeloxImage(path)) {
    if (auto frames = veloxFrames(dataset, creation, wanted, decoded, source.part)) return *frames;
  }
  Range layers{0, decoded.shape.empty() ? 1 : decoded.shape[0]};
  const Index layer = checkedCount(decoded) / layers.end;
  if (source.part) {
    layers = {source.part->begin / layer, source.part->end / layer};
    decoded = {.shape = {source.part->length()}, .type = decoded.type};
  } else if (staysInFile(decoded) && !isVeloxImage(path) && layer <= maxAxisLength) {
    const Index thick = layer * std::min(chunkThickness(creation, 0), layers.end);
    decoded.run = isLarge(thick * sampleBytes(decoded.type)) ? layer : thick;
    return decoded;
  }
  allocate(decoded);
  readHdf5Slabs(dataset, creation, wanted, layers, decoded.samples.data(), source.progress);
  return decoded;
}

}  // namespace fscope::io
