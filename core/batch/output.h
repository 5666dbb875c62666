#pragma once

#include <filesystem>

#include "core/engine/engine.h"

// From a result to a file, the same for the window and the command line. Each file appears whole or not at
// all, and what is returned are notices for the user.
namespace fscope {

/// Throws, before any work is done, if the format or the folder cannot take the output.
void checkOutput(const Job& job, const std::filesystem::path& path);

/// Checks as above, and writes what Recipe::output describes. A .png of a result keeps the scale of an input
/// whose LoadedFile::pictureDepth is 8 or 16. `report` is that of Engine::outputInPieces.
std::vector<std::string> saveOutput(Engine& engine, const Job& job, const std::filesystem::path& path,
                                    int pictureDepth = 0, const Progress& progress = {},
                                    FilterReport* report = nullptr);

/// Whether its output has the input's scale, and so keeps its LoadedFile::pictureDepth.
bool keepsPictureScale(const Job& job);

/// An array on its way to a file.
struct PendingFile {
  Array array;  ///< Empty if the file has been written already.
  std::filesystem::path path;
  int pictureDepth = 0;
  std::vector<std::string> notices;

  /// Unless the array is supplied, this needs no engine.
  std::vector<std::string> save(const Progress& progress) const;
};

/// The engine's part of saveOutput.
PendingFile computeOutput(Engine& engine, const Job& job, const std::filesystem::path& path, int pictureDepth,
                          const Progress& progress, FilterReport* report = nullptr);

/// writeFile, but a .png takes any array; see grey_picture.h.
std::vector<std::string> saveArray(const Array& array, const std::filesystem::path& path,
                                   int pictureDepth = 0, const Progress& progress = {});

void saveTable(const Table& table, const std::filesystem::path& path, const Progress& progress = {});

/// A copy in single or double precision. Throws if that would make a finite value infinite.
Array inPrecision(const Array& array, Precision precision);

}  // namespace fscope
