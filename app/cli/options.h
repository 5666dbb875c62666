#pragma once

#include "app/cli/arguments.h"
#include "app/cli/console.h"
#include "core/engine/engine.h"

// From flags to the core's values, and the steps that several commands share.
namespace fscope::cli {

EngineOptions engineOptions(const Arguments& arguments);

/// `recipe` with what the flags for reading, the transform and its preparation change. Not the masks.
Recipe withOptions(Recipe recipe, const Arguments& arguments);

/// Appends the masks that the flags give, all but --remove-peaks.
void addMasks(Recipe& recipe, const Arguments& arguments);

/// Of masks that remove.
MaskStyle maskStyle(const Arguments& arguments);

/// Reads a file while the GPU starts, passes on its notices, and makes it the subject of errors.
LoadedFile openFile(Engine& engine, const std::string& path, const Input& input, Console& console);

/// Says so if a stack is treated as frames without the user having chosen its axes.
Job makeJob(const Array& data, const Recipe& recipe, Console& console);

/// Adds the axes, the precision and the device.
void describeRun(Json& result, const Engine& engine, const Job& job);

}  // namespace fscope::cli
