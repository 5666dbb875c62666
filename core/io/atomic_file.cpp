#include "core/io/atomic_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <random>

#include "core/io/base/named_errors.h"
#include "core/io/base/output_file.h"

namespace fscope {

void checkDestination(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  if (!fs::is_directory(folder, ignored)) fail("the folder {} does not exist", folder.string());
  if (fs::exists(path, ignored)) {
    if (!fs::is_regular_file(path, ignored)) fail("cannot be written: it is not a regular file");
    if (access(path.c_str(), W_OK) != 0) io::failWriting();
  }
  if (access(folder.c_str(), W_OK) != 0) io::failWriting();
}

AtomicFile::AtomicFile(std::filesystem::path finalPath) : finalPath_(std::move(finalPath)) {
  io::namingErrors(finalPath_, [&] {
    checkDestination(finalPath_);
    // A rename would replace the link itself, and leave the file that it names out of date.
    std::error_code ignored;
    if (is_symlink(finalPath_, ignored) && exists(finalPath_, ignored)) finalPath_ = canonical(finalPath_);
    std::random_device random;
    temporaryPath_ = finalPath_.parent_path() / fmt::format(".fscope-{:08x}{:08x}.part", random(), random());
    const io::Descriptor created(open(temporaryPath_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (created.number() < 0) io::failWriting();
  });
}

AtomicFile::~AtomicFile() { unlink(temporaryPath_.c_str()); }

// There is no fsync. A full disk shows in write() or close(), and a killed process loses nothing that it
// has written. Only a power cut could, and waiting for the disk would cost more than most transforms.
void AtomicFile::commit() {
  io::namingErrors(finalPath_, [&] {
    std::error_code ignored;
    if (const auto earlier = status(finalPath_, ignored); exists(earlier)) {
      permissions(temporaryPath_, earlier.permissions(), ignored);
    }
    if (std::rename(temporaryPath_.c_str(), finalPath_.c_str()) != 0) io::failWriting();
  });
}

void writeTextFile(const std::filesystem::path& path, std::string_view text) {
  writeTextFile(path, [&](const auto& write) { write(text); });
}

void writeTextFile(const std::filesystem::path& path,
                   const std::function<void(const std::function<void(std::string_view)>& write)>& produce) {
  AtomicFile file(path);
  io::namingErrors(path, [&] {
    io::OutputFile output(file.temporaryPath());
    produce([&](std::string_view piece) { output.write(piece); });
    output.close();
  });
  file.commit();
}

}  // namespace fscope
