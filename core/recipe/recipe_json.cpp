#include "core/recipe/recipe_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/io/atomic_file.h"

namespace fscope {
namespace {

constexpr std::string_view formatName = "fourierscope-recipe";

Parameters keysOf(AxisScale& scale) {
  Parameters declare;
  declare("spacing", scale.spacing);
  declare("unit", scale.unit);
  declare("kind", scale.kind);
  return declare;
}

Parameters keysOf(RawLayout& raw) {
  Parameters declare;
  declare("shape", raw.shape);
  declare("dtype", raw.type);
  declare("offset", raw.offset);
  declare("big_endian", raw.bigEndian);
  declare("fortran_order", raw.fortranOrder);
  return declare;
}

/// All but the spacing, the raw layout and the frames.
Parameters keysOf(Input& input) {
  Parameters declare;
  declare("channel", input.read.channel);
  declare("dataset", input.read.dataset);
  declare("columns", input.read.columns);
  declare("nan", input.nan);
  declare("thin_frames", input.thinFrames);
  return declare;
}

Parameters keysOf(Output& output) {
  Parameters declare;
  declare("layer", output.layer);
  declare("part", output.part);
  declare("shift", output.shift);
  declare("half", output.half);
  declare("centred_phase", output.centredPhase);
  declare("extension", output.extension);
  return declare;
}

Parameters keysOf(Step& step) {
  Parameters declare = parametersOf(step.operation);
  declare("enabled", step.enabled);
  return declare;
}

Json recordOf(auto record, Json object = Json::object()) {
  writeParameters(keysOf(record), object);
  return object;
}

Json stepToJson(const Step& step) { return recordOf(step, {{"type", aboutOf(step.operation).name}}); }

Json inputToJson(const Input& input) {
  Json object = recordOf(input);
  if (input.read.columns.empty()) object.erase("columns");
  if (!input.thinFrames) object.erase("thin_frames");
  object["spacing"] = Json::array();
  for (const AxisScale& scale : input.read.spacing) object["spacing"].push_back(recordOf(scale));
  object["raw"] = input.read.raw ? recordOf(*input.read.raw) : Json();
  object["frames"] = input.read.frames ? Json(*input.read.frames) : Json();
  return object;
}

/// Calls `read(item, its place)` for each item of a list that may be left out.
void readList(const Json& object, const char* key, const std::string& place, const auto& read) {
  if (!object.contains(key)) return;
  expectJson(object[key].is_array(), place + "." + key, "a list");
  for (std::size_t index = 0; index < object[key].size(); ++index)
    read(object[key][index], fmt::format("{}.{}[{}]", place, key, index));
}

/// The one among `kinds` that the object's "type" names.
template <class Kind>
Kind kindNamedIn(const Json& object, std::span<const Kind> kinds, const std::string& place,
                 const auto& aboutKind) {
  expectJson(object.is_object(), place, "an object");
  expectJson(object.contains("type") && object["type"].is_string(), place + ".type", "a name");
  std::vector<std::string_view> names(kinds.size());
  std::ranges::transform(kinds, names.begin(), [&](const Kind& kind) { return aboutKind(kind).name; });
  return kinds[atPlace(place + ".type",
                       [&] { return indexOfName(object["type"].get<std::string>(), names); })];
}

Step stepFromJson(const Json& json, const std::string& place) {
  Step step{kindNamedIn<Operation>(json, allSteps(), place, aboutOf)};
  readParameters(json, keysOf(step), place, {"type"});
  atPlace(place, [&] { validate(step.operation); });
  return step;
}

Input inputFromJson(const Json& json, const std::string& place) {
  Input input;
  readParameters(json, keysOf(input), place, {"spacing", "raw", "frames"});
  readList(json, "spacing", place, [&](const Json& item, const std::string& own) {
    AxisScale& scale = input.read.spacing.emplace_back();
    readParameters(item, keysOf(scale), own);
    expectJson(scale.spacing.value_or(1) > 0, own + ".spacing", "positive");
  });
  if (const Json raw = json.value("raw", Json()); !raw.is_null())
    readParameters(raw, keysOf(input.read.raw.emplace()), place + ".raw");
  if (const Json axis = json.value("frames", Json()); !axis.is_null()) {
    expectJson(axis.is_number_integer() && axis >= -maxAxes && axis < maxAxes, place + ".frames",
               "an axis from -4 to 3");
    input.read.frames = axis.get<int>();
  }
  return input;
}

}  // namespace

Json methodToJson(Method method) {
  Json object{{"type", method.name()}};
  writeParameters(method.parameters(), object);
  return object;
}

Method methodFromJson(const Json& json, std::span<const Method> methods, const std::string& place) {
  Method method = kindNamedIn(json, methods, place, [](const Method& each) { return each.info().about; });
  if (method.info().takes == MethodInfo::Takes::Nothing)
    fail("{}: {} does not work on a file", place, method.name());
  readParameters(json, method.parameters(), place, {"type"});
  atPlace(place, [&] { method.body().check(); });
  return method;
}

Json recipeToJson(const Recipe& recipe) {
  Json json{{"format", formatName}, {"version", recipeVersion}, {"input", inputToJson(recipe.input)}};
  json["steps"] = Json::array();
  for (const Step& step : recipe.steps) json["steps"].push_back(stepToJson(step));
  for (const Method& method : recipe.methods) json["methods"].push_back(methodToJson(method));
  json["output"] = recordOf(recipe.output);
  return json;
}

Recipe recipeFromJson(const Json& json, std::span<const Method> methods) {
  if (!json.is_object() || !json.contains("format") || json["format"] != formatName)
    fail(R"(it is not a recipe: "format": "{}" is missing)", formatName);
  const Json version = json.value("version", Json());
  expectJson(version.is_number_integer(), "recipe.version", "a whole number");
  if (version < 1 || version > recipeVersion) {
    fail("the recipe has version {}, but this FourierScope reads up to version {}; use a newer one",
         version.dump(), recipeVersion);
  }
  readParameters(json, {}, "recipe", {"format", "version", "input", "steps", "methods", "output"});
  Recipe recipe;
  if (json.contains("input")) recipe.input = inputFromJson(json["input"], "recipe.input");
  if (version == 1) recipe.input.thinFrames = true;
  readList(json, "steps", "recipe", [&](const Json& item, const std::string& place) {
    recipe.steps.push_back(stepFromJson(item, place));
  });
  readList(json, "methods", "recipe", [&](const Json& item, const std::string& place) {
    recipe.methods.push_back(methodFromJson(item, methods, place));
  });
  if (json.contains("output")) readParameters(json["output"], keysOf(recipe.output), "recipe.output");
  const std::string& extension = recipe.output.extension;
  expectJson(extension.starts_with('.') && extension.find('/') == std::string::npos,
             "recipe.output.extension", "an extension such as .npy");
  return recipe;
}

std::string stepToText(const Step& step) { return dumpJson(stepToJson(step)); }

Step stepFromText(std::string_view text) { return stepFromJson(parseJson(text), "step"); }

std::string recipeToText(const Recipe& recipe) { return dumpJson(recipeToJson(recipe), 2) + "\n"; }

Recipe recipeFromText(std::string_view text, std::span<const Method> methods) {
  return recipeFromJson(parseJson(text), methods);
}

Recipe loadRecipe(const std::filesystem::path& path, std::span<const Method> methods) {
  Recipe recipe = atPlace(path.string(), [&] { return recipeFromJson(readJsonFile(path), methods); });
  const auto seekFromFolder = [&](const Parameters& parameters) {
    for (const Parameter& parameter : parameters) {
      if (parameter.holds<OtherInput>() && !parameter.text().empty())
        parameter.read((path.parent_path() / parameter.text()).string());
    }
  };
  for (Step& step : recipe.steps) seekFromFolder(parametersOf(step.operation));
  for (Method& method : recipe.methods) seekFromFolder(method.parameters());
  return recipe;
}

void saveRecipe(const std::filesystem::path& path, const Recipe& recipe) {
  writeTextFile(path, recipeToText(recipe));
}

}  // namespace fscope
