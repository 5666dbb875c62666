#pragma once

#include <filesystem>

#include "core/parameters/parameters_json.h"
#include "core/recipe/recipe.h"

// Where these take `methods`, they are those that a recipe may name: allMethods().
namespace fscope {

/// Version 2 adds methods and new steps to version 1, which implies Input::thinFrames.
inline constexpr int recipeVersion = 2;

Json recipeToJson(const Recipe& recipe);

/// An unknown key, a wrong type, a value out of range or a newer version is an error that says where.
Recipe recipeFromJson(const Json& json, std::span<const Method> methods);

Json methodToJson(Method method);
Method methodFromJson(const Json& json, std::span<const Method> methods, const std::string& place);

/// One step on one line, as `--step` takes it.
std::string stepToText(const Step& step);
Step stepFromText(std::string_view text);

std::string recipeToText(const Recipe& recipe);
Recipe recipeFromText(std::string_view text, std::span<const Method> methods);

/// Errors start with the file's name. The files that it names are sought from its folder.
Recipe loadRecipe(const std::filesystem::path& path, std::span<const Method> methods);

/// The file appears whole or not at all.
void saveRecipe(const std::filesystem::path& path, const Recipe& recipe);

}  // namespace fscope
