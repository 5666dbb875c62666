#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "core/io/part_name.h"

namespace fscope {

/// A file that appears whole or not at all. Write to temporaryPath(), then commit(). Until then an
/// earlier file of the final name is untouched, and destruction removes the temporary one.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& finalPath);

  const std::filesystem::path& temporaryPath() const { return part_.path(); }

  void commit();

 private:
  std::filesystem::path finalPath_;
  PartName part_;
};

/// The same for a folder with all that it holds. The caller has made sure that an earlier one may go.
class AtomicFolder {
 public:
  explicit AtomicFolder(const std::filesystem::path& finalPath);

  const std::filesystem::path& temporaryPath() const { return part_.path(); }

  void commit();

 private:
  std::filesystem::path finalPath_;
  PartName part_;
};

/// Throws, without the file's name, if the folder is missing or the file may not be written.
void checkDestination(const std::filesystem::path& path, bool isFolder = false);

/// Writes a whole text file through an AtomicFile.
void writeTextFile(const std::filesystem::path& path, std::string_view text);

/// The same for text that `produce` passes on in pieces.
void writeTextFile(const std::filesystem::path& path,
                   const std::function<void(const std::function<void(std::string_view)>& write)>& produce);

}  // namespace fscope
