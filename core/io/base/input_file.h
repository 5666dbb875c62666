#pragma once

#include <filesystem>
#include <string>

#include "core/data/index.h"
#include "core/data/progress.h"

namespace fscope::io {

/// Owns a file descriptor. A negative number stands for none.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int number() const { return number_; }

  /// False, with errno set, if the system reports a failure such as a delayed write.
  bool close();

 private:
  int number_;
};

/// The text for the current errno.
std::string systemReason();

[[noreturn]] void failCutShort(Index needed, Index size);

/// A regular file, read by position. Nothing is mapped, so a file that shrinks gives an error and no crash.
/// Several threads may read at once.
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

 private:
  Descriptor descriptor_;
  Index size_ = 0;
};

}  // namespace fscope::io
