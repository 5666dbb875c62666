#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace fscope {

/// A file that appears whole or not at all. Write to temporaryPath(), then commit(). Until then an
/// earlier file of the final name is untouched, and destruction removes the temporary one.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path finalPath);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// Hidden, in the same folder, and unique among processes and hosts that share the folder.
  const std::filesystem::path& temporaryPath() const { return temporaryPath_; }

  void commit();

 private:
  std::filesystem::path finalPath_;
  std::filesystem::path temporaryPath_;
};

/// The same for a folder with all that it holds. The caller has made sure that an earlier one may go.
class AtomicFolder {
 public:
  explicit AtomicFolder(std::filesystem::path finalPath);
  AtomicFolder(const AtomicFolder&) = delete;
  AtomicFolder& operator=(const AtomicFolder&) = delete;
  ~AtomicFolder();

  const std::filesystem::path& temporaryPath() const { return temporaryPath_; }

  void commit();

 private:
  std::filesystem::path finalPath_;
  std::filesystem::path temporaryPath_;
};

/// Throws, without the file's name, if the folder is missing or the file may not be written.
void checkDestination(const std::filesystem::path& path, bool isFolder = false);

/// Writes a whole text file through an AtomicFile.
void writeTextFile(const std::filesystem::path& path, std::string_view text);

/// The same for text that `produce` passes on in pieces.
void writeTextFile(const std::filesystem::path& path,
                   const std::function<void(const std::function<void(std::string_view)>& write)>& produce);

}  // namespace fscope
