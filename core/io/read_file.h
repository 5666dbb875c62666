#pragma once

#include "core/io/format_table.h"

// The parts of readFile. Their errors do not name the path that they were given.
namespace fscope::io {

/// Reads with that format and takes the shared steps: axis order, channel, unit axes and our record.
/// LoadedFile::dataRegion covers only the last axes.
LoadedFile readAs(const Format& format, const Source& source);

/// Files of one format, shape and type, along a new first axis. A single file stays as it is.
LoadedFile readStack(const Format& format, const std::vector<std::filesystem::path>& paths,
                     const Source& source);

/// A DICOM series, or else a stack of the folder's images.
LoadedFile readFolder(const Source& source);

/// hasHeader for a folder. Text beside raw files does not count.
bool folderHasHeaders(const std::filesystem::path& folder);

}  // namespace fscope::io
