#include "core/io/base/limits.h"
#include "core/io/base/output_file.h"
#include "core/io/base/record.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"
#include "core/io/modules/hdf5_handle.h"

namespace fscope::io {
namespace {

/// Of a real type, or of one part of a complex one.
hid_t nativeType(SampleType type) {
  const hid_t types[] = {H5T_NATIVE_UINT8,  H5T_NATIVE_INT8,   H5T_NATIVE_UINT16, H5T_NATIVE_INT16,
                         H5T_NATIVE_UINT32, H5T_NATIVE_INT32,  H5T_NATIVE_UINT64, H5T_NATIVE_INT64,
                         H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
  return types[static_cast<int>(type)];
}

/// How to ask the library for a dataset's elements.
struct Hdf5Element {
  SampleType type;
  /// Of a compound, in the order that we want: real and imaginary, or red, green and blue.
  std::vector<std::string> members;

  Hdf5Handle memoryType() const {
    if (members.empty()) return Hdf5Handle(H5Tcopy(nativeType(type)));
    const std::size_t width = H5Tget_size(nativeType(type));
    Hdf5Handle compound(H5Tcreate(H5T_COMPOUND, width * members.size()));
    for (std::size_t index = 0; index < members.size(); ++index) {
      H5Tinsert(compound, members[index].c_str(), index * width, nativeType(type));
    }
    return compound;
  }
};

std::optional<SampleType> realTypeOf(const Hdf5Handle& stored) {
  const auto bytes = static_cast<Index>(H5Tget_size(stored));
  switch (H5Tget_class(stored)) {
    case H5T_INTEGER: return integerType(bytes, H5Tget_sign(stored) == H5T_SGN_2);
    case H5T_FLOAT: return bytes <= 4 ? SampleType::Float32 : SampleType::Float64;
    // h5py stores booleans so.
    case H5T_ENUM: return realTypeOf(Hdf5Handle(H5Tget_super(stored)));
    default: return std::nullopt;
  }
}

/// Nothing for a dataset that holds no numbers.
std::optional<Hdf5Element> elementOf(const Hdf5Handle& dataset) {
  const Hdf5Handle stored(H5Dget_type(dataset));
  if (const auto type = realTypeOf(stored)) return Hdf5Element{*type};
  const int count = H5Tget_class(stored) == H5T_COMPOUND ? H5Tget_nmembers(stored) : 0;
  if (count < 2 || count > 4) return std::nullopt;
  const auto part = realTypeOf(Hdf5Handle(H5Tget_member_type(stored, 0)));
  if (!part) return std::nullopt;
  Hdf5Element element{
      count == 2 ? floatingType(isDouble(floatTypeFor(*part)) ? Precision::Double : Precision::Single, true)
                 : *part};
  for (const char initial : std::string_view(count == 2 ? "ri" : "rgb")) {
    for (int index = 0; index < count; ++index) {
      char* name = H5Tget_member_name(stored, index);
      const std::string lower = lowerCase(name);
      const bool isWord =
          lower.size() <= 2 || count > 2 || lower.starts_with("real") || lower.starts_with("imag");
      if (lower.starts_with(initial) && isWord) element.members.emplace_back(name);
      H5free_memory(name);
    }
  }
  return std::ssize(element.members) == std::min(count, 3) ? std::optional(element) : std::nullopt;
}

bool isMatlabArray(const Hdf5Handle& file, const Hdf5Handle& dataset, const std::string& path) {
  return !path.starts_with("/#") && dataset.text("MATLAB_class") != "char" && !dataset.has("MATLAB_empty") &&
         !dataset.has("MATLAB_object_decode") &&
         !file.open(path.substr(0, path.rfind('/') + 1)).has("MATLAB_sparse");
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
    const Hdf5Handle group = file.open(path.substr(0, path.rfind('/') + 1));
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
  const auto arrays = listHdf5Arrays(file, isMatlab, hasExternalLinks);
  if (arrays.empty() && hasExternalLinks)
    fail("it only links to other files; open the one that holds the data");
  return rooted(arrays[chooseDataset(arrays, wanted)].name);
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

/// Calls `move(memory space, file space, first element)` for slabs along the first axis, between which
/// progress is reported. A slab's thickness is a multiple of `grain`.
template <class Move>
void forSlabs(const Hdf5Handle& dataset, Index grain, const Progress& progress, const Move& move) {
  const Shape shape = dataset.shape();
  if (shape.empty()) return move(H5S_ALL, H5S_ALL, 0);
  const Index layer = elementCount(shape) / shape[0];
  const Index thickness = roundUp(ceilDiv(pieceBytes, layer), std::max<Index>(grain, 1));
  std::vector<hsize_t> start(shape.size(), 0);
  std::vector<hsize_t> lengths(shape.begin(), shape.end());
  const Hdf5Handle stored(H5Dget_space(dataset));
  for (Index first = 0; first < shape[0]; first += thickness) {
    progress.report({}, static_cast<double>(first) / static_cast<double>(shape[0]));
    start[0] = first;
    lengths[0] = std::min(thickness, shape[0] - first);
    H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, lengths.data(), nullptr);
    move(Hdf5Handle(H5Screate_simple(static_cast<int>(shape.size()), lengths.data(), nullptr)), stored,
         first * layer);
  }
}

/// Shared folders often cannot lock, and we neither read nor write a file that another may change.
void prepareHdf5() {
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Notices writeHdf5(const Target& target, const Array& array) {
  prepareHdf5();
  const auto written = [](hid_t result) {
    if (result < 0) failWriting();
    return result;
  };
  const hid_t file = written(H5Fcreate(target.path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
  {
    Hdf5Element element{array.type()};
    if (isComplex(array.type())) element.members = {"r", "i"};
    const Hdf5Handle type = element.memoryType();
    const std::vector<hsize_t> lengths(array.shape().begin(), array.shape().end());
    const Hdf5Handle space(H5Screate_simple(array.rank(), lengths.data(), nullptr));
    const Hdf5Handle dataset(
        written(H5Dcreate2(file, "data", type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    forSlabs(dataset, 1, target.progress, [&](hid_t memory, hid_t stored, Index first) {
      written(H5Dwrite(dataset, type, memory, stored, H5P_DEFAULT,
                       array.data() + first * sampleBytes(array.type())));
    });
    const std::string record = recordOf(array);
    const Hdf5Handle text(H5Tcopy(H5T_C_S1));
    H5Tset_size(text, record.size() + 1);
    const Hdf5Handle attribute(written(
        H5Acreate2(dataset, recordKey, text, Hdf5Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT)));
    written(H5Awrite(attribute, text, record.c_str()));
    written(H5Dflush(dataset));
  }
  written(H5Fclose(file));
  return {};
}

}  // namespace

Decoded readHdf5File(const Source& source, bool isMatlab) {
  prepareHdf5();
  const Hdf5Handle file(checkHdf5(H5Fopen(source.path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)));
  const std::string path = chooseHdf5Path(file, source.options.dataset, isMatlab);
  const Hdf5Handle dataset = file.open(path);
  const Hdf5Handle creation(checkHdf5(H5Dget_create_plist(dataset)));
  checkHdf5Storage(dataset, creation);
  const Hdf5Element element = *elementOf(dataset);
  Decoded decoded{.shape = dataset.shape(),
                  .type = element.type,
                  .calibration = hdf5Calibration(file, path),
                  .record = dataset.text(recordKey)};
  if (element.members.size() == 3) {
    decoded.channelAxis = static_cast<int>(decoded.shape.size());
    decoded.channelKind = ChannelKind::Rgb;
    decoded.shape.push_back(3);
  }
  if (isMatlab) decoded.axisOrder = reversedAxes(decoded.shape.size());
  if (isVeloxImage(path)) decoded.axisOrder = lastAxisFirst(decoded.shape.size());

  const Hdf5Handle stored(H5Dget_type(dataset));
  const Hdf5Handle wanted(H5Tget_class(stored) == H5T_ENUM
                              ? Hdf5Handle(H5Tget_native_type(stored, H5T_DIR_ASCEND))
                              : element.memoryType());
  const auto width = static_cast<Index>(H5Tget_size(wanted));
  if (const haddr_t offset = H5Dget_offset(dataset); offset != HADDR_UNDEF && H5Tequal(stored, wanted) > 0) {
    decoded.location = {static_cast<Index>(offset)};
    return decoded;
  }
  requireExpansion(checkedCount(decoded) * sampleBytes(decoded.type), InputFile(source.path).size(),
                   maxCompressionRatio);
  allocate(decoded);
  std::array<hsize_t, H5S_MAX_RANK> chunk{};
  H5Pget_chunk(creation, H5S_MAX_RANK, chunk.data());
  forSlabs(
      dataset, static_cast<Index>(chunk[0]), source.progress, [&](hid_t memory, hid_t space, Index first) {
        checkHdf5(
            H5Dread(dataset, wanted, memory, space, H5P_DEFAULT, decoded.samples.data() + first * width));
      });
  return decoded;
}

extern "C" const Codec* fscopeHdf5Codec() {
  static constexpr Codec codec{[](const Source& source) { return readHdf5File(source, false); }, writeHdf5};
  return &codec;
}

}  // namespace fscope::io
