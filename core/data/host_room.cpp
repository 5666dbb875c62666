#include "core/data/host_room.h"

#include <fcntl.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <limits>

#include "core/data/error.h"
#include "core/data/host_memory.h"
#include "core/data/mapping.h"
#include "core/data/recycler.h"
#include "core/data/text.h"

namespace fscope {
namespace {

std::atomic<Index> memoryBound = 0;

/// Below this nothing is worth a file.
constexpr Index smallBytes = Index{64} << 10;

/// That share of the bound or of the machine, but no more than 1 GiB.
Index shareOfRoom(Index parts) {
  static const Index machine = hostMemory().totalBytes;
  const Index room = memoryBound > 0 ? std::min<Index>(memoryBound, machine) : machine;
  return std::clamp(room / parts, smallBytes, Index{1} << 30);
}

}  // namespace

void boundHostMemory(Index bytes) { memoryBound = bytes; }

Index hostMemoryBound() { return memoryBound; }

bool isLarge(Index bytes) { return bytes > shareOfRoom(16); }

Index bytesAtOnce() { return std::min(shareOfRoom(16), Index{32} << 20); }

Index bytesUnderWay() { return std::min(2 * shareOfRoom(16), hostMemory().freeBytes / 4); }

Index mappedBytesAtOnce() { return std::max(shareOfRoom(4), Index{16} << 20); }

bool belongsInMemory(Index bytes, Index freeBytes) {
  return bytes <= smallBytes ||
         (bytes <= freeBytes / 4 * 3 && (memoryBound == 0 || bytes <= memoryBound / 4));
}

bool belongsInMemory(Index bytes) {
  // Asking the system costs more than a small allocation does.
  return belongsInMemory(
      bytes, bytes < (Index{32} << 20) ? std::numeric_limits<Index>::max() : hostMemory().freeBytes);
}

std::filesystem::path scratchFolder() {
  const char* named = std::getenv("TMPDIR");
  return named != nullptr && *named != '\0' ? named : "/var/tmp";
}

void useScratchFolder(const std::filesystem::path& folder) {
  if (access((folder / ".").c_str(), W_OK) != 0)
    fail("the scratch folder {} cannot be used: {}", folder.string(), systemReason());
  setenv("TMPDIR", absolute(folder).c_str(), 1);
}

Index freeScratchBytes() {
  std::error_code error;
  const auto free = space(scratchFolder(), error).available;
  return error ? 0 : static_cast<Index>(free);
}

std::string scratchShortage(Index bytes, Index freeBytes) {
  return fmt::format(
      "does not fit in memory, and needs {} of scratch disk in {}, but only {} is free; name another folder "
      "with --scratch",
      formatBytes(bytes), scratchFolder().string(), formatBytes(freeBytes));
}

std::shared_ptr<std::byte> allocateScratch(Index bytes, std::string_view what) {
  if (bytes <= smallBytes) return Recycler::allocate(bytes);
  if (const Index free = freeScratchBytes(); bytes > free)
    fail<OutOfMemory>("{} {}", what, scratchShortage(bytes, free));
  const std::string folder = scratchFolder();
  const auto refuse = [&] {
    fail<OutOfMemory>(
        "{} does not fit in memory, and its {} cannot be had on the scratch disk in {}: {}; name another "
        "folder with --scratch",
        what, formatBytes(bytes), folder, systemReason());
  };
  std::string name = folder + "/.fscope-XXXXXX";
  const Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (file.number() < 0 || unlink(name.c_str()) != 0) refuse();
  auto memory = mapFile(file, 0, bytes, true, [folder](bool hasFailed) {
    if (hasFailed) fail("the scratch disk in {} is full or has failed", folder);
  });
  errno = posix_fallocate(file.number(), 0, bytes);
  if (errno != 0) refuse();
  return memory;
}

std::shared_ptr<std::byte> allocateSamples(Index bytes, std::string_view what) {
  return belongsInMemory(bytes) ? Recycler::allocate(bytes) : allocateScratch(bytes, what);
}

}  // namespace fscope
