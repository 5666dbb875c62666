#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/io/base/bytes.h"
#include "core/io/base/input_file.h"

struct z_stream_s;

namespace fscope::io {

inline bool isGzip(std::string_view head) { return head.starts_with("\x1f\x8b\x08"); }

/// Reads a file from front to back, buffered, and inflates it on request. Running out of data is an error.
class InputStream {
 public:
  explicit InputStream(const InputFile& file, Progress progress = {}, Index start = 0);
  InputStream(const InputStream&) = delete;
  InputStream& operator=(const InputStream&) = delete;
  ~InputStream();

  /// A stream that goes on from here, and reports no progress. This one is of no further use.
  std::unique_ptr<InputStream> handOver();

  /// What follows is a gzip or zlib stream, or with `bare` a deflate stream without a header.
  void startInflating(bool bare = false);
  void inflateIfGzip();
  bool inflating() const { return inflater_ != nullptr; }

  const InputFile& file() const { return file_; }

  /// In the file, while nothing is inflated.
  Index position() const { return filled_ - std::ssize(buffer_) + used_; }

  /// Throws if so many more bytes cannot be there. Call it before allocating for them.
  void require(Index bytes) const;

  void read(std::byte* into, Index bytes);
  std::string read(Index bytes);
  void skip(Index bytes);

  /// Returns the count, which is short only at the end of the data.
  Index readSome(std::byte* into, Index bytes);

  /// All that is left, if memory allows.
  std::string readRest();

  /// Without its line end. Nothing at the end of the data.
  std::optional<std::string> readLine();

  template <class T>
  T number(bool bigEndian) {
    return numberAt<T>(read(sizeof(T)), 0, bigEndian);
  }

  /// Inflates to the end, where the checksum is: only that proves the data whole.
  void finish();

 private:
  /// Hands all that is left to `use`, within the limit for data of unknown size.
  void drain(const std::function<void(std::string_view)>& use);
  /// False at the end of the file.
  bool refill();
  Index inflateSome(std::byte* into, Index bytes);

  InputFile file_;
  Progress progress_;
  std::string buffer_;
  Index used_ = 0;
  Index filled_;
  std::unique_ptr<z_stream_s> inflater_;
  Index compressedBytes_ = 0;
  bool ended_ = false;
};

}  // namespace fscope::io
