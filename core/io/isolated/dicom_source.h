#pragma once

#include <gdcmFile.h>

#include <filesystem>
#include <fstream>

#include "core/data/index.h"

namespace fscope::io {

/// A file for GDCM to read. Notes when it asks for a value that ends beyond the file, since it would go on
/// with zeros.
class WatchedFile : private std::filebuf {
 public:
  explicit WatchedFile(const std::filesystem::path& path);

  std::istream& stream() { return stream_; }
  Index size() const { return size_; }

  /// Throws unless a step `worked` and the file was found whole.
  void check(bool worked) const;

  /// As check(), after GDCM has parsed the file into `parsed`.
  void check(bool worked, const gdcm::File& parsed);

 private:
  std::streamsize xsgetn(char* into, std::streamsize count) override;
  pos_type seekoff(off_type offset, std::ios::seekdir origin, std::ios::openmode mode) override;

  std::filesystem::path path_;
  Index size_;
  Index missing_ = 0;
  std::istream stream_{this};
};

}  // namespace fscope::io
