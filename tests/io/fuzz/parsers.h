#pragma once

#include <filesystem>
#include <string_view>

namespace fscope::fuzz {

/// Hands bytes to one of the project's parsers and uses the result. Returns false if they were refused
/// with an Error; any other outcome is a fault.
///
/// `parser` is "recipe", "description" (all that a TIFF says in words, with our record), "unpacking" (LZF and
/// packed BMP), "files" (a Zarr store, or a header named "input" with its data: each a zero byte, "FILE", a
/// name, a line end and the content), or the extension of a file format, such as "npy". Files are written
/// into `scratch`.
bool feedParser(std::string_view parser, std::string_view bytes, const std::filesystem::path& scratch);

}  // namespace fscope::fuzz
