#pragma once

#include "app/cli/console.h"
#include "core/batch/batch.h"
#include "core/parameters/arguments.h"

// From flags to the core's values, and the steps that several commands share.
namespace fscope::cli {

EngineOptions engineOptions(const Arguments& arguments, Index expectedJobs = 1);

/// `recipe` with what the flags for reading, the steps and the output's part change.
Recipe withOptions(Recipe recipe, const Arguments& arguments);

/// The operands from `first` on, and the files that --list names.
std::vector<std::filesystem::path> filesOf(const Arguments& arguments, std::size_t first = 0);

/// With the flags that name its outputs.
Batch batchOf(const Recipe& recipe, const std::vector<std::filesystem::path>& inputs,
              const Arguments& arguments);

/// Reads a file while the GPU starts, passes on its notices, and makes it the subject of errors.
LoadedFile openFile(Engine& engine, const std::string& path, const Input& input, Console& console);

/// Passes on the notices and the error of one file of a batch.
void tellOf(const BatchResult& result, Console& console);

/// Applies --threads and --scratch, and --memory-limit if the work will be the CPU's. Call it first.
void limitProcess(const Arguments& arguments);

/// What the commands start from that take a table of positions and values as a signal.
inline Recipe findingSignals() { return {.input = {.read = {.columns = "auto"}}}; }

}  // namespace fscope::cli
