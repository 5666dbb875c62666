#pragma once

#include "app/commands/commands.h"
#include "core/recipe/recipe.h"

// What Python asks for besides the commands of `fscope`.
namespace fscope::python {

/// All that its functions, their docstrings and their types are made from.
Json describeCommands(const std::vector<commands::Command>& all);

/// To the one operand. The recipe's own output goes to --output, and a method's image to `kept` and its
/// label.
void applyRecipe(const Recipe& recipe, const Arguments& arguments, const std::string& kept,
                 commands::Console& console);

}  // namespace fscope::python
