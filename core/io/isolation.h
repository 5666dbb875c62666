#pragma once

#include "core/io/base/codec.h"

// The codecs in isolated/ are programs of their own, in lib/fourierscope. Their libraries are slow to load,
// are not thread-safe, and print, abort or crash on damaged files. In another process none of that reaches
// the program, and a cancel ends the work at once.
//
// A process serves one file at a time and then waits for the next, unless it has met an error.
namespace fscope::io {

Decoded readIsolated(std::string_view program, const Source& source);

Notices writeIsolated(std::string_view program, const Target& target, const Array& array);

/// Ends all but one of the waiting processes of each codec. For use after many threads have read at once.
void endSpareCodecProcesses();

}  // namespace fscope::io
