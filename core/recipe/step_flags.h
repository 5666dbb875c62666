#pragma once

#include "core/parameters/arguments.h"
#include "core/recipe/job.h"

// Steps as flags of the command line, both ways.
namespace fscope {

/// The flags of the steps that prepare a transform, and of the masks.
std::vector<Flag> preparationFlags();
std::vector<Flag> maskFlags();

/// Adds the steps that the flags give, or replaces those of their kind, and checks them all.
void readStepFlags(const Arguments& arguments, Recipe& recipe);

/// Adds flags that give this step of the job: its own where they say all of it, and else --step.
void writeStepFlags(const Operation& operation, const Job& job, Arguments& arguments);

}  // namespace fscope
