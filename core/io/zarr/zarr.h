#pragma once

#include "core/io/base/codec.h"

// Zarr 2 and 3, with OME's calibration. A store is a folder of chunks, with JSON files that describe them.
namespace fscope::io {

/// The folder of an array or a group, or the file in it that says so.
bool isZarr(const std::filesystem::path& path);

Decoded readZarr(const Source& source);

/// Version 2, which every reader knows: one array, or for ".ome.zarr" a group with that as its only level.
Notices writeZarr(const Target& target, const Array& array);

}  // namespace fscope::io
