#pragma once

#include "app/commands/console.h"
#include "core/batch/batch.h"
#include "core/parameters/arguments.h"

// From flags to the core's values.
namespace fscope::commands {

EngineOptions engineOptions(const Arguments& arguments, Index expectedJobs = 1);

/// `recipe` with what the flags for reading, the steps and the output's part change.
Recipe withOptions(Recipe recipe, const Arguments& arguments, Console& console);

/// The operands from `first` on, and the files that --list names.
std::vector<std::filesystem::path> filesOf(const Arguments& arguments, std::size_t first = 0);

/// With the flags that name its outputs.
Batch batchOf(const Recipe& recipe, const std::vector<std::filesystem::path>& inputs,
              const Arguments& arguments);

/// Applies --threads and --scratch, and --memory-limit if the work will be the CPU's. Call it first.
/// Returns whether it has bounded the memory.
bool limitProcess(const Arguments& arguments);

/// What the commands start from that take a table of positions and values as a signal.
inline Recipe findingSignals() { return {.input = {.read = {.columns = "auto"}}}; }

}  // namespace fscope::commands
