#include "core/io/base/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "core/data/host_memory.h"
#include "core/data/mapping.h"
#include "core/io/base/named_errors.h"
#include "core/io/base/tasks.h"

namespace fscope::io {
namespace {

/// Opening a pipe or a device could block or have effects, so look first.
int openRegularFile(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) fail("cannot be opened: {}", systemReason());
  if (!S_ISREG(status.st_mode)) fail("cannot be opened: it is not a regular file");
  return open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

struct stat statusOf(const Descriptor& file) {
  struct stat status{};
  if (fstat(file.number(), &status) != 0) fail("cannot be read: {}", systemReason());
  return status;
}

}  // namespace

void failCutShort(Index needed, Index size) {
  fail("the file is cut short or damaged: it should have at least {} bytes, but has {}", needed, size);
}

InputFile::InputFile(const std::filesystem::path& path)
    : path_(path), descriptor_(std::make_shared<Descriptor>(openRegularFile(path))) {
  if (descriptor_->number() >= 0) size_ = lseek(descriptor_->number(), 0, SEEK_END);
  if (descriptor_->number() < 0 || size_ < 0) fail("cannot be opened: {}", systemReason());
  const struct stat status = statusOf(*descriptor_);
  written_ = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

void InputFile::requireUnchanged() const {
  const struct stat now = statusOf(*descriptor_);
  if (now.st_size < size_)
    fail("the file has been cut from {} to {} bytes since it was opened", size_, now.st_size);
  if (written_ != std::pair<Index, Index>(now.st_mtim.tv_sec, now.st_mtim.tv_nsec))
    fail("the file has changed since it was opened; open it again");
}

void InputFile::requireInPlace() const {
  requireUnchanged();
  if (struct stat named{}; stat(path_.c_str(), &named) != 0 || named.st_ino != statusOf(*descriptor_).st_ino)
    fail("the file has been moved, deleted or replaced since it was opened");
}

std::shared_ptr<std::byte> InputFile::map(Index offset, Index bytes) const {
  require(offset, bytes);
  return mapFile(*descriptor_, offset, bytes, false, [*this](bool hasFailed) {
    namingErrors(path_, [&] {
      requireUnchanged();
      if (hasFailed) fail("cannot be read: its disk has failed or is gone");
    });
  });
}

void InputFile::require(Index offset, Index bytes) const {
  Index end = 0;
  if (offset < 0 || bytes < 0 || __builtin_add_overflow(offset, bytes, &end)) {
    fail("the file is damaged: it gives an impossible position or length");
  }
  if (end > size_) failCutShort(end, size_);
}

void InputFile::read(Index offset, void* into, Index bytes) const {
  require(offset, bytes);
  for (Index done = 0; done < bytes;) {
    const Index got =
        pread(descriptor_->number(), static_cast<char*>(into) + done, bytes - done, offset + done);
    if (got == 0) failCutShort(offset + bytes, offset + done);
    if (got < 0 && errno != EINTR) fail("cannot be read: {}", systemReason());
    done += std::max<Index>(got, 0);
  }
}

void InputFile::readLarge(Index offset, std::byte* into, Index bytes, const Progress& progress) const {
  require(offset, bytes);
  if (bytes <= pieceBytes / 4) return read(offset, into, bytes);
  forPieces(bytes, pieceBytes, progress,
            [&](Index begin, Index end) { read(offset + begin, into + begin, end - begin); });
}

std::string InputFile::peek(Index offset, Index bytes) const {
  require(offset, 0);
  std::string text(std::min(bytes, size_ - offset), '\0');
  read(offset, text.data(), std::ssize(text));
  return text;
}

std::string InputFile::readAll(const Progress& progress) const {
  requireHostMemory(size_, "the file");
  std::string text(size_, '\0');
  for (Index begin = 0; begin < size_; begin += pieceBytes) {
    progress.check();
    read(begin, text.data() + begin, std::min(pieceBytes, size_ - begin));
  }
  return text;
}

}  // namespace fscope::io
