#include <zip.h>

#include "core/io/base/limits.h"
#include "core/io/base/numpy.h"
#include "core/io/base/samples.h"
#include "core/io/base/tasks.h"
#include "core/io/isolated/program.h"

namespace fscope::io {
namespace {

using ZipArchive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

ZipArchive openZip(const std::filesystem::path& path) {
  int code = 0;
  ZipArchive archive(zip_open(path.c_str(), ZIP_RDONLY, &code), zip_discard);
  if (!archive) fail("the archive is cut short or damaged: its list of members cannot be read");
  return archive;
}

/// An .npy file in the archive, open after its header.
class NpzMember {
 public:
  NpzMember(zip_t* archive, Index index) : file_(zip_fopen_index(archive, index, 0), zip_fclose) {
    if (!file_ || zip_stat_index(archive, index, 0, &status_) != 0)
      fail("a member cannot be read: {}", zip_strerror(archive));
    header_ = readNpyHeader([this](Index bytes) {
      std::string text(bytes, '\0');
      read(text.data(), bytes);
      return text;
    });
    stored_ = NumpyType::named(header_.description);
    header_.decoded.type = stored_.isHalf ? SampleType::Float32 : stored_.type;
  }

  const Decoded& described() const { return header_.decoded; }

  Decoded decode(const Source& source) {
    Decoded decoded = header_.decoded;
    const Index width = sampleBytes(stored_.type), bytes = checkedCount(decoded) * width;
    const bool isPlain = status_.comp_method == ZIP_CM_STORE;
    requireExpansion(bytes,
                     std::min<Index>(static_cast<Index>(status_.comp_size), InputFile(source.path).size()),
                     isPlain ? 1 : maxDeflateRatio);
    if (source.part) {
      decoded = {.shape = {source.part->length()}};
      if (zip_fseek(file_.get(), header_.bytes + source.part->begin * width, SEEK_SET) != 0) refuse();
    } else if (isPlain && staysInFile(decoded)) {
      decoded.run = pieceBytes / 16 / width;
      return decoded;
    }
    decoded.type = stored_.type;
    allocate(decoded);
    for (Index done = 0; done < decoded.samples.bytes(); done += pieceBytes) {
      source.progress.report(readingStage, static_cast<double>(done) / static_cast<double>(bytes));
      read(decoded.samples.data() + done, std::min(pieceBytes, decoded.samples.bytes() - done));
    }
    // Only at the end is the checksum compared.
    char further = 0;
    const Index rest = source.part ? 0 : zip_fread(file_.get(), &further, 1);
    if (rest < 0) refuse();
    if (rest > 0)
      fail("the archive is damaged: a member goes on beyond the {} of its array", formatBytes(bytes));
    stored_.convert(decoded);
    return decoded;
  }

 private:
  [[noreturn]] void refuse() { fail("the archive is damaged: {}", zip_file_strerror(file_.get())); }

  void read(void* into, Index bytes) {
    const Index got = zip_fread(file_.get(), into, bytes);
    if (got < 0) refuse();
    if (got < bytes) fail("the archive is damaged: a member is cut short");
  }

  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
  zip_stat_t status_{};
  NpyHeader header_;
  NumpyType stored_;
};

Decoded readNpz(const Source& source) {
  const ZipArchive archive = openZip(source.path);
  std::vector<ChoiceNeeded::Option> arrays;
  std::vector<Index> indices;
  std::string firstProblem;
  for (Index index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
    const char* named = zip_get_name(archive.get(), index, 0);
    const std::string file = named != nullptr ? named : "", name = file.substr(0, file.rfind(".npy"));
    if (!file.ends_with(".npy")) continue;
    if (name == source.options.dataset) return NpzMember(archive.get(), index).decode(source);
    try {
      // A single value, such as a pixel size, is read only by name.
      const Decoded found = NpzMember(archive.get(), index).described();
      if (found.shape.empty() || checkedCount(found) == 1) continue;
      Shape shape = found.shape;
      if (!found.axisOrder.empty()) std::ranges::reverse(shape);
      arrays.push_back({name, describeArray(shape, found.type)});
      indices.push_back(index);
    } catch (const Error& error) {
      if (firstProblem.empty()) firstProblem = fmt::format("{}: {}", printable(name), error.what());
    }
  }
  if (arrays.empty() && !firstProblem.empty()) throw Error(firstProblem);
  Decoded decoded =
      NpzMember(archive.get(), indices[chooseDataset(arrays, source.options.dataset)]).decode(source);
  if (!firstProblem.empty()) decoded.notices.push_back(fmt::format("Left out {}.", firstProblem));
  return decoded;
}

}  // namespace

const IsolatedCodec programCodec{readNpz};

}  // namespace fscope::io
