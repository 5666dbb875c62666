#include "core/io/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/io/base/named_errors.h"
#include "core/io/base/output_file.h"

namespace fscope {

namespace {

/// A rename would replace a link itself, and leave the file that it names out of date.
std::filesystem::path behindLink(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_symlink(path, ignored) && exists(path, ignored) ? canonical(path) : path;
}

std::filesystem::path checked(const std::filesystem::path& path, bool isFolder) {
  return io::namingErrors(path, [&] {
    checkDestination(path, isFolder);
    return behindLink(path);
  });
}

}  // namespace

void checkDestination(const std::filesystem::path& path, bool isFolder) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  if (!fs::is_directory(folder, ignored)) fail("the folder {} does not exist", folder.string());
  if (fs::exists(path, ignored)) {
    if (isFolder ? !fs::is_directory(path, ignored) : !fs::is_regular_file(path, ignored))
      fail("cannot be written: it is not a {}", isFolder ? "folder" : "regular file");
    if (access(path.c_str(), W_OK) != 0) io::failWriting();
  }
  if (access(folder.c_str(), W_OK) != 0) io::failWriting();
}

AtomicFile::AtomicFile(const std::filesystem::path& finalPath)
    : finalPath_(checked(finalPath, false)), part_(finalPath_) {
  io::namingErrors(finalPath, [&] {
    const Descriptor created(open(part_.path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (created.number() < 0) io::failWriting();
  });
}

// There is no fsync. A full disk shows in write() or close(), and a killed process loses nothing that it
// has written. Only a power cut could, and waiting for the disk would cost more than most transforms.
void AtomicFile::commit() {
  io::namingErrors(finalPath_, [&] {
    std::error_code ignored;
    if (const auto earlier = status(finalPath_, ignored); exists(earlier)) {
      permissions(part_.path(), earlier.permissions(), ignored);
    }
    if (std::rename(part_.path().c_str(), finalPath_.c_str()) != 0) io::failWriting();
  });
}

AtomicFolder::AtomicFolder(const std::filesystem::path& finalPath)
    : finalPath_(checked(finalPath, true)), part_(finalPath_) {
  io::namingErrors(finalPath, [&] {
    if (mkdir(part_.path().c_str(), 0777) != 0) io::failWriting();
  });
}

// An earlier folder ends up under the temporary name, and goes with it.
void AtomicFolder::commit() {
  io::namingErrors(finalPath_, [&] {
    const char *fresh = part_.path().c_str(), *name = finalPath_.c_str();
    if (std::rename(fresh, name) == 0 || renameat2(AT_FDCWD, fresh, AT_FDCWD, name, RENAME_EXCHANGE) == 0)
      return;
    // Network file systems cannot exchange two names.
    const std::filesystem::path aside = part_.path().string() + ".old";
    if (std::rename(name, aside.c_str()) != 0) io::failWriting();
    if (std::rename(fresh, name) != 0) {
      const std::string reason = systemReason();
      std::filesystem::rename(aside, finalPath_);
      fail("cannot be written: {}", reason);
    }
    std::error_code ignored;
    remove_all(aside, ignored);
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
