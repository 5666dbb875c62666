#pragma once

#include <map>

#include "core/io/isolated/hdf5_handle.h"

// Thermo Fisher's Velox files, which describe their images in JSON.
namespace fscope::io {

/// Whether the path is where Velox keeps an image, with its frames along the last axis.
bool isVeloxImage(const std::string& path);

/// These take the group that holds an image. The scales are in the stored order.
Calibration veloxScales(const Hdf5Handle& group);
Metadata veloxMetadata(const Hdf5Handle& group);

/// Renames the Velox images among the arrays from their paths to what Velox shows, such as HAADF, or else
/// to their detectors. Returns the path for each new name.
std::map<std::string, std::string> nameVeloxImages(const Hdf5Handle& file,
                                                   std::vector<ChoiceNeeded::Option>& arrays);

}  // namespace fscope::io
