#include "core/data/host_memory.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>

#include "core/data/error.h"
#include "core/data/text.h"

namespace fscope {
namespace {

/// The number after `key` at the start of a line; with an empty key, the file's first number.
std::optional<Index> readNumber(const std::filesystem::path& file, std::string_view key = {}) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with(key))
      return parseInteger(split(trim(std::string_view(line).substr(key.size())), ' ').front());
  }
  return std::nullopt;
}

void limitTo(MemoryLevel& level, Index limit, Index used) {
  level.totalBytes = std::min(level.totalBytes, limit);
  level.freeBytes = std::clamp<Index>(limit - used, 0, level.freeBytes);
}

/// Cluster schedulers and containers set these. The file cache in a group's usage can be reclaimed.
void applyControlGroups(MemoryLevel& level) {
  std::ifstream stream("/proc/self/cgroup");
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      const auto folder = "/sys/fs/cgroup" / group;
      if (const auto limit = readNumber(folder / "memory.max")) {
        limitTo(level, *limit, readNumber(folder / "memory.stat", "anon ").value_or(0));
      }
      if (group.empty()) break;
    }
  }
}

}  // namespace

MemoryLevel hostMemory() {
  constexpr Index unknown = std::numeric_limits<Index>::max() / 4096;
  MemoryLevel level{1024 * readNumber("/proc/meminfo", "MemAvailable:").value_or(unknown),
                    1024 * readNumber("/proc/meminfo", "MemTotal:").value_or(unknown)};
  applyControlGroups(level);
  for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:")}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      limitTo(level, static_cast<Index>(limit.rlim_cur),
              1024 * readNumber("/proc/self/status", key).value_or(0));
    }
  }
  return level;
}

std::optional<Index> reservationCap() {
  rlimit data{}, addresses{};
  if (getrlimit(RLIMIT_DATA, &data) != 0 || getrlimit(RLIMIT_AS, &addresses) != 0) return std::nullopt;
  const rlim_t least = std::min(data.rlim_cur, addresses.rlim_cur);
  return least == RLIM_INFINITY ? std::nullopt : std::optional(static_cast<Index>(least));
}

void requireHostMemory(Index bytes, std::string_view what) {
  // Asking the system costs more than a small allocation does.
  if (bytes < (Index{32} << 20)) return;
  if (const Index free = hostMemory().freeBytes; bytes > free) {
    fail<OutOfMemory>("{} needs {} of host memory, but only {} is free", what, formatBytes(bytes),
                      formatBytes(free));
  }
}

void* allocateHost(Index bytes) {
  constexpr Index hugePage = Index{2} << 20;
  const Index alignment = bytes >= 2 * hugePage ? hugePage : 256;
  const Index size = roundUp(std::max<Index>(bytes, 1), alignment);
  void* memory = std::aligned_alloc(alignment, size);
  if (memory == nullptr) fail<OutOfMemory>("the system refused {} of host memory", formatBytes(bytes));
  if (alignment == hugePage) madvise(memory, size, MADV_HUGEPAGE);
  return memory;
}

}  // namespace fscope
