#include <zip.h>

#include <list>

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

  /// The next sample of a compressed member that has been read in part, or nothing.
  std::optional<Index> pausedAt() const {
    const Index next = (position_ - header_.bytes) / sampleBytes(stored_.type);
    return !isPlain() && next > 0 && next < checkedCount(header_.decoded) ? std::optional(next)
                                                                          : std::nullopt;
  }

  Decoded decode(const Source& source) {
    Decoded decoded = header_.decoded;
    const Index width = sampleBytes(stored_.type), bytes = checkedCount(decoded) * width;
    requireExpansion(bytes,
                     std::min<Index>(static_cast<Index>(status_.comp_size), InputFile(source.path).size()),
                     isPlain() ? 1 : maxDeflateRatio);
    if (source.part) {
      decoded = {.shape = {source.part->length()}};
      moveTo(header_.bytes + source.part->begin * width);
    } else if (staysInFile(decoded)) {
      decoded.run = isPlain() ? pieceBytes / 16 / width : 1;
      decoded.runsComeInOrder = !isPlain();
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
    const Index rest = source.part && (isPlain() || position_ < header_.bytes + bytes)
                           ? 0
                           : zip_fread(file_.get(), &further, 1);
    if (rest < 0) refuse();
    if (rest > 0)
      fail("the archive is damaged: a member goes on beyond the {} of its array", formatBytes(bytes));
    stored_.convert(decoded);
    return decoded;
  }

 private:
  [[noreturn]] void refuse() { fail("the archive is damaged: {}", zip_file_strerror(file_.get())); }

  bool isPlain() const { return status_.comp_method == ZIP_CM_STORE; }

  /// A compressed member can only be read on.
  void moveTo(Index position) {
    if (isPlain()) {
      if (zip_fseek(file_.get(), position, SEEK_SET) != 0) refuse();
      position_ = position;
    }
    for (std::vector<std::byte> passed; position_ < position; read(passed.data(), std::ssize(passed)))
      passed.resize(std::min(pieceBytes / 16, position - position_));
  }

  void read(void* into, Index bytes) {
    const Index got = zip_fread(file_.get(), into, bytes);
    if (got < 0) refuse();
    if (got < bytes) fail("the archive is damaged: a member is cut short");
    position_ += bytes;
  }

  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
  zip_stat_t status_{};
  NpyHeader header_;
  NumpyType stored_;
  Index position_ = 0;
};

/// A compressed member between two of its parts, so that the second need not inflate the first again.
struct PausedMember {
  using Name = std::tuple<std::filesystem::path, std::filesystem::file_time_type, std::string>;
  static Name nameOf(const Source& source) {
    return {source.path, last_write_time(source.path), source.options.dataset};
  }

  Name name;
  ZipArchive archive;
  NpzMember member;
};

/// Oldest first. A job may read several archives in turn.
std::list<PausedMember> pausedMembers;

Decoded decodeAndPause(PausedMember open, const Source& source) {
  constexpr std::size_t mostPaused = 4;
  Decoded decoded = open.member.decode(source);
  if (open.member.pausedAt()) pausedMembers.push_back(std::move(open));
  if (pausedMembers.size() > mostPaused) pausedMembers.pop_front();
  return decoded;
}

Decoded readNpz(const Source& source) {
  const auto paused = std::ranges::find_if(pausedMembers, [&](const PausedMember& some) {
    return source.part && some.name == PausedMember::nameOf(source) &&
           some.member.pausedAt() <= source.part->begin;
  });
  if (paused != pausedMembers.end()) {
    PausedMember open = std::move(*paused);
    pausedMembers.erase(paused);
    return decodeAndPause(std::move(open), source);
  }
  ZipArchive archive = openZip(source.path);
  const auto decode = [&](Index index) {
    NpzMember member(archive.get(), index);
    return decodeAndPause({PausedMember::nameOf(source), std::move(archive), std::move(member)}, source);
  };
  std::vector<ChoiceNeeded::Option> arrays;
  std::vector<Index> indices;
  std::string firstProblem;
  for (Index index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
    const char* named = zip_get_name(archive.get(), index, 0);
    const std::string file = named != nullptr ? named : "", name = file.substr(0, file.rfind(".npy"));
    if (!file.ends_with(".npy")) continue;
    if (name == source.options.dataset) return decode(index);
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
  Decoded decoded = decode(indices[chooseDataset(arrays, source.options.dataset)]);
  if (!firstProblem.empty()) decoded.notices.push_back(fmt::format("Left out {}.", firstProblem));
  return decoded;
}

}  // namespace

const IsolatedCodec programCodec{readNpz};

}  // namespace fscope::io
