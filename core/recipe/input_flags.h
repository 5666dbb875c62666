#pragma once

#include "core/parameters/arguments.h"
#include "core/recipe/recipe.h"

// How a file is read, as flags of the command line, both ways.
namespace fscope {

std::vector<Flag> inputFlags();

/// Changes what the flags give.
void readInputFlags(const Arguments& arguments, Input& input);

/// Adds the flags for what is not the default.
void writeInputFlags(const Input& input, Arguments& arguments);

}  // namespace fscope
