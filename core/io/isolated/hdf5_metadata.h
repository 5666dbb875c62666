#pragma once

#include "core/io/isolated/hdf5_handle.h"

namespace fscope::io {

/// The attributes of a dataset and of the groups above it, and what Velox or HyperSpy say of it.
Metadata hdf5Metadata(const Hdf5Handle& file, const std::string& path);

}  // namespace fscope::io
