#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/recipe/recipe.h"

namespace fscope {

inline constexpr int recipeVersion = 1;

std::string recipeToJson(const Recipe& recipe);

/// An unknown key, a wrong type, a value out of range or a newer version is an error that says where.
Recipe recipeFromJson(std::string_view text);

/// One step on one line, as `fscope filter --step` takes it.
std::string stepToJson(const Step& step);
Step stepFromJson(std::string_view text);

/// Errors start with the file's name. The file appears whole or not at all.
Recipe loadRecipe(const std::filesystem::path& path);
void saveRecipe(const std::filesystem::path& path, const Recipe& recipe);

}  // namespace fscope
