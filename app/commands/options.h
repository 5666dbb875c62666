#pragma once

#include "app/commands/console.h"
#include "core/batch/batch.h"
#include "core/parameters/arguments.h"

// From flags to the core's values, and the steps that several commands share.
namespace fscope::commands {

EngineOptions engineOptions(const Arguments& arguments, Index expectedJobs = 1);

/// `recipe` with what the flags for reading, the steps and the output's part change.
Recipe withOptions(Recipe recipe, const Arguments& arguments, Console& console);

/// The operands from `first` on, and the files that --list names.
std::vector<std::filesystem::path> filesOf(const Arguments& arguments, std::size_t first = 0);

/// With the flags that name its outputs.
Batch batchOf(const Recipe& recipe, const std::vector<std::filesystem::path>& inputs,
              const Arguments& arguments);

/// Reads a file, or takes the array that was given under that name, and passes on its notices. Unless it
/// `fills`, values that are not finite stay.
LoadedFile openNamed(const std::string& name, const Input& input, Console& console, bool fills = true);

/// That while the GPU starts. A file becomes the subject of errors.
LoadedFile openFile(Engine& engine, const std::string& path, const Input& input, Console& console);

/// Gives those of the method's further inputs their arrays that stand in memory.
void takeGivenInputs(Method& method, const Input& input, Console& console);

/// saveArray, unless an output of that name stays in memory.
void deliver(const Array& array, const std::string& output, int pictureDepth, Console& console);

/// Likewise saveOutput.
void deliverOutput(Engine& engine, const Job& job, const std::string& output, int pictureDepth,
                   Console& console, FilterReport* report = nullptr);

/// A batch takes no arrays that stand in memory.
void requireFiles(const std::vector<std::filesystem::path>& names, const Console& console);

/// Applies --threads and --scratch, and --memory-limit if the work will be the CPU's. Call it first.
/// Returns whether it has bounded the memory.
bool limitProcess(const Arguments& arguments);

/// What the commands start from that take a table of positions and values as a signal.
inline Recipe findingSignals() { return {.input = {.read = {.columns = "auto"}}}; }

}  // namespace fscope::commands
