#pragma once

#include <filesystem>

#include "core/engine/engine.h"

// Arrays as grey PNG pictures of their central slice. Both return notices for the user.
namespace fscope {

/// Centred, and by default of the log magnitude.
std::vector<std::string> saveSpectrumPicture(Engine& engine, const Job& original,
                                             const std::filesystem::path& path, const Progress& progress);

/// Stretched unless `pictureDepth` is 8 or 16.
std::vector<std::string> saveGreyPicture(const Array& array, const std::filesystem::path& path,
                                         int pictureDepth, const Progress& progress);

}  // namespace fscope
