#pragma once

#include <memory>
#include <string_view>

#include "core/data/array.h"
#include "core/io/base/input_file.h"

struct z_stream_s;

namespace fscope::io {

/// Throws the current errno as the reason why a file cannot be written.
[[noreturn]] void failWriting();

/// For libraries that do not check their own writes: clear errno before them, and call this after.
void failIfStorageFailed();

/// Writes a file from front to back, unbuffered, and checks every step. It is whole only after close().
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path, bool gzip = false);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Moves on in a file that is not gzipped, and leaves what is there.
  void skip(Index bytes);

  /// Says that so many bytes will follow, which finds a full disk at once and makes writing quicker.
  void reserve(Index bytes);

  void write(std::string_view bytes);

  /// The samples as they lie in memory. `see` is shown each piece.
  void write(const Array& array, const Progress& progress, const std::function<void(const Array&)>& see = {});

  void close();

 private:
  void writePlain(std::string_view bytes);
  void writeDeflated(std::string_view bytes, int flush);

  Descriptor descriptor_;
  std::unique_ptr<z_stream_s> deflater_;
};

}  // namespace fscope::io
