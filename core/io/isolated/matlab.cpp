#include <matio.h>

#include <memory>

#include "core/data/host_memory.h"
#include "core/io/base/limits.h"
#include "core/io/base/output_file.h"
#include "core/io/base/samples.h"
#include "core/io/isolated/hdf5_reader.h"
#include "core/io/isolated/program.h"

// MATLAB files: version 5 through matio, and 7.3, which is HDF5, through that reader.
namespace fscope::io {
namespace {

using MatFile = std::unique_ptr<mat_t, int (*)(mat_t*)>;
using MatVariable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

constexpr Index matHeaderBytes = 128;

struct MatType {
  SampleType type;
  matio_classes kind;
  matio_types data;
};

constexpr MatType matTypes[] = {{SampleType::UInt8, MAT_C_UINT8, MAT_T_UINT8},
                                {SampleType::Int8, MAT_C_INT8, MAT_T_INT8},
                                {SampleType::UInt16, MAT_C_UINT16, MAT_T_UINT16},
                                {SampleType::Int16, MAT_C_INT16, MAT_T_INT16},
                                {SampleType::UInt32, MAT_C_UINT32, MAT_T_UINT32},
                                {SampleType::Int32, MAT_C_INT32, MAT_T_INT32},
                                {SampleType::UInt64, MAT_C_UINT64, MAT_T_UINT64},
                                {SampleType::Int64, MAT_C_INT64, MAT_T_INT64},
                                {SampleType::Float32, MAT_C_SINGLE, MAT_T_SINGLE},
                                {SampleType::Float64, MAT_C_DOUBLE, MAT_T_DOUBLE},
                                {SampleType::Complex64, MAT_C_SINGLE, MAT_T_SINGLE},
                                {SampleType::Complex128, MAT_C_DOUBLE, MAT_T_DOUBLE}};

/// Where each variable starts. Throws if one ends beyond the file, which matio would not notice.
std::vector<Index> matVariableOffsets(const InputFile& file, bool bigEndian) {
  std::vector<Index> offsets;
  for (Index offset = matHeaderBytes; offset < file.size();) {
    file.require(offset, 8);
    const Index bytes = Index{8} + numberAt<std::uint32_t>(file.peek(offset, 8), 4, bigEndian);
    file.require(offset, bytes);
    if (std::ssize(offsets) == maxEntries) fail("it has more variables than the limit of {}", maxEntries);
    offsets.push_back(std::exchange(offset, offset + bytes));
  }
  return offsets;
}

/// matio trusts the dimensions, and reads on past the data or a bad checksum. This proves them first.
void checkMatVariable(const InputFile& file, Index offset, bool bigEndian, Index count, bool isComplex) {
  InputStream stream(file, {}, offset);
  const auto word = [&] { return stream.number<std::uint32_t>(bigEndian); };
  const bool compressed = word() == MAT_T_COMPRESSED;
  word();
  if (compressed) {
    stream.startInflating();
    stream.skip(8);
  }
  // Flags, dimensions and name come first, then the real part and the imaginary one.
  const int parts = isComplex ? 5 : 4;
  for (int part = 0; part < parts; ++part) {
    const std::uint32_t tag = word();
    const bool isSmall = tag >> 16 != 0;
    const Index bytes = isSmall ? tag >> 16 : word();
    if (part >= 3 &&
        bytes != count * static_cast<Index>(Mat_SizeOf(static_cast<matio_types>(tag & 0xFFFF)))) {
      fail("the file is damaged: its variable has {} elements, but {} bytes of data", count, bytes);
    }
    stream.skip(isSmall ? 4 : part + 1 < parts ? roundUp(bytes, 8) : bytes);
  }
  stream.finish();
}

void copyMatSamples(const matvar_t& variable, Decoded& decoded) {
  allocate(decoded);
  if (variable.isComplex == 0) {
    std::memcpy(decoded.samples.data(), variable.data, decoded.samples.bytes());
    return;
  }
  const auto& parts = *static_cast<const mat_complex_split_t*>(variable.data);
  const Index width = sampleBytes(decoded.type);
  for (Index index = 0; index < decoded.samples.size(); ++index) {
    const auto* part = static_cast<const std::byte*>(index % 2 == 0 ? parts.Re : parts.Im);
    std::memcpy(decoded.samples.data() + index * width, part + index / 2 * width, width);
  }
  pairIntoComplex(decoded);
}

Decoded readMatlab(const Source& source) {
  using namespace std::string_view_literals;
  const InputFile file(source.path);
  const std::string version = file.size() < matHeaderBytes ? "" : file.peek(124, 4);
  if (version == "\0\2IM"sv) return readHdf5File(source, true);
  const bool bigEndian = version == "\1\0MI"sv;
  if (!bigEndian && version != "\0\1IM"sv)
    fail("it is cut short, or no MATLAB file of version 5 to 7.3; save it with -v7");
  const std::vector<Index> offsets = matVariableOffsets(file, bigEndian);
  const MatFile mat(Mat_Open(source.path.c_str(), MAT_ACC_RDONLY), Mat_Close);
  if (!mat) fail("the MATLAB file is damaged");

  std::vector<std::pair<MatVariable, Index>> arrays;
  std::vector<ChoiceNeeded::Option> options;
  for (const Index offset : offsets) {
    MatVariable variable(Mat_VarReadNextInfo(mat.get()), Mat_VarFree);
    if (!variable) fail("the MATLAB file is damaged: the variable at byte {} cannot be read", offset);
    const auto* known = std::ranges::find(matTypes, variable->class_type, &MatType::kind);
    if (known == std::end(matTypes) || variable->name == nullptr || *variable->name == '\0') continue;
    const Shape shape(variable->dims, variable->dims + variable->rank);
    const bool isSideValue =
        shape.empty() || std::ranges::min(shape) == 0 || (std::ranges::max(shape) == 1 && offsets.size() > 1);
    if (isSideValue && variable->name != source.options.dataset) continue;
    options.push_back(
        {variable->name, describeArray(shape, known->type) + (variable->isComplex != 0 ? ", complex" : "")});
    arrays.emplace_back(std::move(variable), offset);
  }
  if (options.empty())
    fail("it holds no full numeric array outside of structs and cells; save one on its own");
  const auto& [variable, offset] = arrays[chooseDataset(options, source.options.dataset)];
  Decoded decoded{.shape = {variable->dims, variable->dims + variable->rank},
                  .type = std::ranges::find(matTypes, variable->class_type, &MatType::kind)->type,
                  .axisOrder = reversedAxes(variable->rank)};
  std::ranges::reverse(decoded.shape);
  const Index count = checkedCount(decoded);
  requireExpansion(count, file.size(), maxDeflateRatio);
  if (variable->isComplex != 0) appendChannels(decoded, 2, ChannelKind::Plain);
  requireHostMemory(2 * checkedCount(decoded) * sampleBytes(decoded.type), "reading the variable");
  checkMatVariable(file, offset, bigEndian, count, variable->isComplex != 0);
  if (Mat_VarReadDataAll(mat.get(), variable.get()) != 0 || variable->data == nullptr) {
    fail("the MATLAB file is damaged: its variable cannot be read");
  }
  copyMatSamples(*variable, decoded);
  return decoded;
}

Notices writeMatlab(const std::filesystem::path& path, const OutgoingArray& outgoing) {
  Array array = outgoing.fetchAll();
  Decoded columns{.shape = array.shape(),
                  .type = array.type(),
                  .samples = array,
                  .axisOrder = reversedAxes(array.rank())};
  reorderAxes(columns, {});
  void* data = columns.samples.data();
  mat_complex_split_t parts{};
  if (isComplex(array.type())) {
    // Once transposed, the fetched samples are free to take the two parts.
    if (columns.samples.data() == array.data()) array = Array(array.shape(), array.type());
    const Index width = sampleBytes(array.type()) / 2;
    for (Index index = 0; index < 2 * array.size(); ++index) {
      std::memcpy(array.data() + (index % 2 * array.size() + index / 2) * width,
                  columns.samples.data() + index * width, width);
    }
    parts = {array.data(), array.data() + array.bytes() / 2};
    data = &parts;
  }
  std::vector<std::size_t> lengths(array.shape().begin(), array.shape().end());
  if (lengths.size() == 1) lengths.insert(lengths.begin(), 1);
  const MatType& type = *std::ranges::find(matTypes, array.type(), &MatType::type);
  const bool fitsVersion5 = array.bytes() < (Index{1} << 31) - 1024;

  errno = 0;
  MatFile mat(Mat_CreateVer(path.c_str(), nullptr, fitsVersion5 ? MAT_FT_MAT5 : MAT_FT_MAT73), Mat_Close);
  const MatVariable variable(
      Mat_VarCreate("data", type.kind, type.data, static_cast<int>(lengths.size()), lengths.data(), data,
                    MAT_F_DONT_COPY_DATA | (isComplex(array.type()) ? MAT_F_COMPLEX : 0)),
      Mat_VarFree);
  if (!mat || !variable || Mat_VarWrite(mat.get(), variable.get(), MAT_COMPRESSION_NONE) != 0) failWriting();
  if (Mat_Close(mat.release()) != 0) failWriting();
  failIfStorageFailed();
  if (fitsVersion5)
    checkMatVariable(InputFile(path), matHeaderBytes, false, array.size(), isComplex(array.type()));
  return {};
}

}  // namespace

const IsolatedCodec programCodec{readMatlab, writeMatlab};

}  // namespace fscope::io
