#pragma once

#include "app/commands/console.h"

// A command's arrays on their way in and out. A name is a file's, or stands for an array that the console has
// in memory.
namespace fscope::commands {

/// Reads a file, or takes the array that was given under that name, and passes on its notices. Unless it
/// `fills`, values that are not finite stay.
LoadedFile openNamed(const std::string& name, const Input& input, Console& console, bool fills = true);

/// The same while the GPU starts. The file becomes the subject of errors.
LoadedFile openFile(Engine& engine, const std::string& path, const Input& input, Console& console);

/// Gives the method's further inputs their arrays, where these stand in memory.
void takeGivenInputs(Method& method, Input input, Console& console);

/// saveArray, unless an output of that name stays in memory.
void deliver(const Array& array, const std::string& output, int pictureDepth, Console& console);

/// Likewise saveOutput.
void deliverOutput(Engine& engine, const Job& job, const std::string& output, int pictureDepth,
                   Console& console, FilterReport* report = nullptr);

/// A batch takes no arrays that stand in memory.
void requireFiles(const std::vector<std::filesystem::path>& names, const Console& console);

}  // namespace fscope::commands
