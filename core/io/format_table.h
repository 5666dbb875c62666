#pragma once

#include <span>
#include <string_view>

#include "core/io/base/codec.h"
#include "core/io/isolation.h"

namespace fscope::io {

struct Format {
  std::string_view name;
  /// Separated by spaces; the first is the usual one.
  std::string_view extensions;
  /// Those that are written.
  std::string_view writtenExtensions;
  /// Given the start of a file, inflated if it is gzip. Null for a format with no mark of its own.
  bool (*recognises)(std::string_view head) = nullptr;
  /// For files of the format that lack the mark: whether this one, of that extension, has a sound header.
  bool (*hasUnmarkedHeader)(const std::filesystem::path& path, std::string_view head) = nullptr;
  bool readsGzip = false;
  /// One of these two is set: a built-in codec, or the name of an isolated one.
  Codec codec;
  std::string_view program;
  /// What can be written.
  int maxRank = maxAxes;
  bool (*holds)(SampleType) = [](SampleType) { return true; };
  /// It has no room for a placement, and its writer says nothing of that.
  bool valuesOnly = false;
  bool isFolder = false;

  Decoded read(const Source& source) const {
    return program.empty() ? codec.read(source) : readIsolated(program, source);
  }
  Notices write(const Target& target, const Array& array) const {
    return program.empty() ? codec.write(target, array) : writeIsolated(program, target, array);
  }
};

std::span<const Format> allFormats();

/// The format of that name, which must exist.
const Format& formatNamed(std::string_view name);

/// In lower case, with the one before ".gz": ".nii.gz". Likewise ".ome.zarr".
std::string extensionOf(const std::filesystem::path& path);

bool listsExtension(std::string_view extensions, std::string_view extension);

/// The format that reads files of that extension, or null.
const Format* formatByExtension(const std::filesystem::path& path);

/// By content, else by extension. Raw stands for a file that nothing else claims.
const Format& identify(const std::filesystem::path& path);

/// hasHeader for a file. Throws what identify does.
bool fileHasHeader(const std::filesystem::path& path);

}  // namespace fscope::io
