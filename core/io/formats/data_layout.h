#pragma once

#include "core/io/base/codec.h"
#include "core/io/base/input_stream.h"

// The samples that a text header describes, as those of NRRD and MetaImage do.
namespace fscope::io {

struct DataLayout {
  bool isDeflated = false;
  bool isWords = false;
  bool bigEndian = false;
  /// Before the samples in each file come lines, then bytes, and then bytes of the inflated data. With -1 of
  /// those, the samples are the last that there is.
  Index skippedLines = 0;
  Index frontBytes = 0;
  Index skippedBytes = 0;
  /// Beside the header, with equal shares. Without any the samples follow the header.
  std::optional<std::vector<std::string>> files;
};

/// Throws unless the word is one.
Index headerWholeNumber(std::string_view word);

/// One name, or a pattern such as "slice%03d.raw 1 40 1".
std::vector<std::string> filesNamedBy(std::string_view field);

/// `stream` stands after the header.
void readLaidOut(const Source& source, InputStream& stream, const DataLayout& layout, Decoded& decoded);

}  // namespace fscope::io
