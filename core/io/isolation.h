#pragma once

#include "core/io/base/codec.h"

// The codecs in modules run in a child process, forked for one file. Their libraries abort, print or
// crash on damaged files, and are not thread-safe; in a child none of that reaches the program, and a
// cancel ends the work at once. The module is loaded in the parent, so only the first file pays for that.
namespace fscope::io {

/// `symbol` names an `extern "C"` function of the module that returns its `const Codec*`.
struct ModuleCodec {
  const char* module = nullptr;
  const char* symbol = nullptr;
};

Decoded readIsolated(const ModuleCodec& codec, const Source& source);

Notices writeIsolated(const ModuleCodec& codec, const Target& target, const Array& array);

}  // namespace fscope::io
