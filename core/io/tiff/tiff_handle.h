#pragma once

#include <tiffio.h>

#include <optional>
#include <string>

#include "core/io/base/input_file.h"

namespace fscope::io {

/// libtiff on an InputFile. Its messages are kept, not printed, and a read past the end of the file is an
/// error even where libtiff would go on with fewer pages or tags. One thread at a time may use a handle.
class TiffHandle {
 public:
  explicit TiffHandle(const InputFile& file);
  TiffHandle(const TiffHandle&) = delete;
  TiffHandle& operator=(const TiffHandle&) = delete;
  ~TiffHandle();

  TIFF* get() const { return tiff_; }

  /// Throws, with libtiff's reason, unless the last call worked and found the file whole.
  void check(bool worked);

  /// Moves to the directory at that position of the file.
  void select(Index directory);

  /// A tag of the current directory with one value of type T, or the format's default, or 0.
  template <class T>
  T field(std::uint32_t tag) const {
    T value{};
    TIFFGetFieldDefaulted(tiff_, tag, &value);
    return value;
  }

  /// A standard tag of text. Empty if it is absent.
  std::string text(std::uint32_t tag) const {
    const char* letters = field<const char*>(tag);
    return letters != nullptr ? letters : "";
  }

  /// The bytes of a tag that libtiff does not know. Empty if it is absent.
  std::string privateBytes(std::uint32_t tag) const;
  std::optional<double> privateNumber(std::uint32_t tag) const;

 private:
  static tmsize_t read(thandle_t self, void* into, tmsize_t bytes);
  static toff_t seek(thandle_t self, toff_t offset, int origin);
  static int keepError(TIFF*, void* self, const char*, const char* format, va_list arguments);
  static int keepWarning(TIFF*, void* self, const char*, const char* format, va_list arguments);

  const InputFile& file_;
  TIFF* tiff_ = nullptr;
  toff_t position_ = 0;
  bool cutShort_ = false;
  bool corrupt_ = false;
  std::string reason_;
};

}  // namespace fscope::io
