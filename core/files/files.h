#pragma once

#include <filesystem>

#include "core/engine/engine.h"

// From a file to a job and from a job to a file, the same for the window and the command line.
namespace fscope {

/// readFile, then fillNonFinite. A notice says how many values were filled, and with what.
LoadedFile openInput(const std::filesystem::path& path, const Input& input, const Progress& progress = {});

/// Throws, before any work is done, if the format, the folder or the host's memory cannot take the output.
void checkOutput(const Job& job, const std::filesystem::path& path);

/// Checks as above, writes what Recipe::output describes, whole or not at all, and returns notices for the
/// user. A .png of a spectrum is a centred grey picture, by default of the log magnitude, and of a volume the
/// central slice. One of a result keeps the scale of an input whose LoadedFile::pictureDepth is 8 or 16.
std::vector<std::string> saveOutput(Engine& engine, const Job& job, const std::filesystem::path& path,
                                    int pictureDepth = 0, const Progress& progress = {});

/// writeFile, but a .png takes any array: its central slice, stretched unless `pictureDepth` is 8 or 16.
std::vector<std::string> saveArray(const Array& array, const std::filesystem::path& path,
                                   int pictureDepth = 0, const Progress& progress = {});

}  // namespace fscope
