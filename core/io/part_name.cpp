#include "core/io/part_name.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <random>

namespace fscope {

PartName::PartName(const std::filesystem::path& destination) {
  const auto hidden = [&](std::uint64_t number, const char* extension) {
    return destination.parent_path() / fmt::format(".fscope-{:016x}.{}", number, extension);
  };
  std::random_device random;
  const std::uint64_t own = std::uint64_t{random()} << 32 | random();
  path_ = hidden(own, "part");
  lockPath_ = hidden(std::hash<std::string>()(destination.filename()), "lock");
  const int lock =
      lock_.emplace(open(lockPath_.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666)).number();
  // A file system without locks cannot tell a live writer, so there nothing is removed.
  const bool isLocked = flock(lock, LOCK_EX | LOCK_NB) == 0,
             isInUse = !isLocked && (lock < 0 || errno == EWOULDBLOCK);
  struct stat status{};
  if (isInUse || fstat(lock, &status) != 0 || status.st_nlink == 0) {
    lock_.reset();
    return;
  }
  std::error_code ignored;
  if (std::uint64_t earlier = 0; isLocked && pread(lock, &earlier, sizeof(earlier), 0) == sizeof(earlier))
    remove_all(hidden(earlier, "part"), ignored);
  // A full disk shows when the file itself is written.
  [[maybe_unused]] const auto written = pwrite(lock, &own, sizeof(own), 0);
}

PartName::~PartName() {
  std::error_code ignored;
  remove_all(path_, ignored);
  if (lock_) remove(lockPath_, ignored);
}

}  // namespace fscope
