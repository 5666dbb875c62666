#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/data/descriptor.h"
#include "core/data/index.h"
#include "core/data/progress.h"

namespace fscope::io {

[[noreturn]] void failCutShort(Index needed, Index size);

/// A regular file, read by position. Several threads may read at once, and copies share the open file.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  Index size() const { return size_; }

  /// Throws unless the file holds that range. Takes any numbers that a damaged header may give.
  void require(Index offset, Index bytes) const;

  void read(Index offset, void* into, Index bytes) const;

  /// As read(), on several threads.
  void readLarge(Index offset, std::byte* into, Index bytes, const Progress& progress) const;

  /// Up to `bytes` bytes: fewer at the end of the file.
  std::string peek(Index offset, Index bytes) const;

  std::string readAll(const Progress& progress) const;

  /// For samples that are read long after their header. Throws if the file has been cut or written to.
  void requireUnchanged() const;

  /// The same, and its name still leads to it.
  void requireInPlace() const;

  /// See mapFile. The errors of its check name the file.
  std::shared_ptr<std::byte> map(Index offset, Index bytes) const;

 private:
  std::filesystem::path path_;
  std::shared_ptr<const Descriptor> descriptor_;
  Index size_ = 0;
  std::pair<Index, Index> written_;  ///< When, in seconds and nanoseconds.
};

}  // namespace fscope::io
