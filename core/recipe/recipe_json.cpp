#include "core/recipe/recipe_json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/io/atomic_file.h"

namespace fscope {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view formatName = "fourierscope-recipe";
constexpr std::size_t maxRecipeBytes = 16 << 20;
constexpr int maxNesting = 16;

/// In the order of Operation's alternatives.
constexpr std::string_view stepNames[] = {"transform", "inverse",      "region",   "detrend", "window",
                                          "pad",       "average",      "spot",     "ring",    "wedge",
                                          "lattice",   "keep-largest", "threshold"};
static_assert(std::size(stepNames) == std::variant_size_v<Operation>);

// Each record lists its keys once, for reading and writing alike.
void listKeys(auto& key, TransformStep& step) {
  key("basis", step.basis);
  key("axes", step.axes);
  key("norm", step.norm);
  key("precision", step.precision);
  key("block", step.block);
}
void listKeys(auto& key, InverseStep& step) {
  key("shifted", step.shifted);
  key("half", step.half);
  key("length", step.length);
}
void listKeys(auto& key, RegionStep& step) { key("ranges", step.ranges); }
void listKeys(auto& key, DetrendStep& step) { key("trend", step.trend); }
void listKeys(auto& key, WindowStep& step) { key("window", step.window); }
void listKeys(auto& key, PadStep& step) { key("lengths", step.lengths); }
void listKeys(auto& key, AverageStep& step) {
  key("tile", step.tile);
  key("frames", step.frames);
}
void listKeys(auto& key, MaskStyle& style) {
  key("keep", style.keep);
  key("soft", style.soft);
}
void listKeys(auto& key, SpotStep& step) {
  key("centre", step.centre);
  key("unit", step.unit);
  key("radius", step.radius);
  listKeys(key, step.style);
}
void listKeys(auto& key, RingStep& step) {
  key("shortest", step.shortest);
  key("longest", step.longest);
  key("unit", step.unit);
  listKeys(key, step.style);
}
void listKeys(auto& key, WedgeStep& step) {
  key("angle", step.angle);
  key("width", step.width);
  listKeys(key, step.style);
}
void listKeys(auto& key, LatticeStep& step) {
  key("vectors", step.vectors);
  key("unit", step.unit);
  key("radius", step.radius);
  listKeys(key, step.style);
}
void listKeys(auto& key, KeepLargestStep& step) { key("share", step.share); }
void listKeys(auto& key, ThresholdStep& step) { key("level", step.level); }
void listKeys(auto& key, AxisScale& scale) {
  key("spacing", scale.spacing);
  key("unit", scale.unit);
}
void listKeys(auto& key, RawLayout& raw) {
  key("shape", raw.shape);
  key("dtype", raw.type);
  key("offset", raw.offset);
  key("big_endian", raw.bigEndian);
  key("fortran_order", raw.fortranOrder);
}
void listKeys(auto& key, Input& input) {
  key("channel", input.read.channel);
  key("dataset", input.read.dataset);
  key("spacing", input.read.spacing);
  key("raw", input.read.raw);
  key("frames", input.read.frames);
  key("nan", input.nan);
}
void listKeys(auto& key, Output& output) {
  key("layer", output.layer);
  key("part", output.part);
  key("shift", output.shift);
  key("half", output.half);
  key("extension", output.extension);
}
void listKeys(auto& key, Step& step) {
  std::visit([&](auto& operation) { listKeys(key, operation); }, step.operation);
  key("enabled", step.enabled);
}
void listKeys(auto& key, Recipe& recipe) {
  key("input", recipe.input);
  key("steps", recipe.steps);
  key("output", recipe.output);
}

template <class T>
constexpr bool isList = false;
template <class T>
constexpr bool isList<std::vector<T>> = true;
template <class T>
constexpr bool isOptional = false;
template <class T>
constexpr bool isOptional<std::optional<T>> = true;

template <class T>
Json encode(T& value) {
  if constexpr (std::is_enum_v<T>) {
    return nameOf(value);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (std::is_same_v<T, Range>) {
    return Json::array({value.begin, value.end});
  } else if constexpr (isOptional<T>) {
    return value ? encode(*value) : Json();
  } else if constexpr (isList<T>) {
    Json list = Json::array();
    for (auto& element : value) list.push_back(encode(element));
    return list;
  } else {
    Json object = Json::object();
    if constexpr (std::is_same_v<T, Step>) object["type"] = stepNames[value.operation.index()];
    if constexpr (std::is_same_v<T, Recipe>) object = {{"format", formatName}, {"version", recipeVersion}};
    auto write = [&](const char* key, auto& member) { object[key] = encode(member); };
    listKeys(write, value);
    return object;
  }
}

void expect(bool condition, const std::string& place, std::string_view what) {
  if (!condition) fail("{} must be {}", place, what);
}

/// Gives an error from `action` the place in the file where it arose.
void inPlace(const std::string& place, const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    fail("{}: {}", place, error.what());
  }
}

template <std::size_t Kind = 0>
Operation defaultOperation(std::size_t kind) {
  if constexpr (Kind + 1 < std::variant_size_v<Operation>) {
    if (kind != Kind) return defaultOperation<Kind + 1>(kind);
  }
  return std::variant_alternative_t<Kind, Operation>{};
}

template <class T>
void decode(const Json& json, T& value, const std::string& place);

/// A key that is left out keeps its default.
template <class T>
void decodeRecord(const Json& json, T& value, const std::string& place) {
  expect(json.is_object(), place, "an object");
  std::vector<std::string_view> known;
  if constexpr (std::is_same_v<T, Recipe>) known = {"format", "version"};
  if constexpr (std::is_same_v<T, Step>) {
    known = {"type"};
    expect(json.contains("type") && json["type"].is_string(), place + ".type", "the name of a step");
    inPlace(place + ".type", [&] {
      value.operation = defaultOperation(indexOfName(json["type"].get<std::string>(), stepNames));
    });
  }
  auto read = [&](const char* key, auto& member) {
    known.emplace_back(key);
    if (json.contains(key)) decode(json[key], member, place + "." + key);
  };
  listKeys(read, value);
  for (const auto& item : json.items()) {
    if (std::ranges::find(known, item.key()) == known.end()) {
      fail("{} has the unknown key '{}'; the keys are {}", place, item.key(), fmt::join(known, ", "));
    }
  }
  if constexpr (std::is_same_v<T, Step>) inPlace(place, [&] { validate(value.operation); });
  if constexpr (std::is_same_v<T, AxisScale>)
    expect(value.spacing.value_or(1) > 0, place + ".spacing", "positive");
  if constexpr (std::is_same_v<T, Output>) {
    expect(value.extension.starts_with('.') && value.extension.find('/') == std::string::npos,
           place + ".extension", "an extension such as .npy");
  }
}

template <class T>
void decode(const Json& json, T& value, const std::string& place) {
  if constexpr (std::is_enum_v<T>) {
    expect(json.is_string(), place, "a name");
    inPlace(place, [&] { value = fromName<T>(json.get<std::string>()); });
  } else if constexpr (std::is_same_v<T, bool>) {
    expect(json.is_boolean(), place, "true or false");
    value = json.get<bool>();
  } else if constexpr (std::is_integral_v<T>) {
    expect(json.is_number_integer() && std::abs(json.get<double>()) < std::numeric_limits<T>::max() / 2.0,
           place, "a whole number of a sensible size");
    value = json.get<T>();
  } else if constexpr (std::is_same_v<T, double>) {
    expect(json.is_number(), place, "a number");
    value = json.get<double>();
  } else if constexpr (std::is_same_v<T, std::string>) {
    expect(json.is_string(), place, "text");
    value = json.get<std::string>();
  } else if constexpr (std::is_same_v<T, Range>) {
    expect(json.is_array() && json.size() == 2, place, "a pair [begin, end]");
    decode(json[0], value.begin, place);
    decode(json[1], value.end, place);
  } else if constexpr (isOptional<T>) {
    value.reset();
    if (!json.is_null()) decode(json, value.emplace(), place);
  } else if constexpr (isList<T>) {
    expect(json.is_array(), place, "a list");
    value.resize(json.size());
    for (std::size_t index = 0; index < json.size(); ++index)
      decode(json[index], value[index], fmt::format("{}[{}]", place, index));
  } else {
    decodeRecord(json, value, place);
  }
}

Json parseJson(std::string_view text) {
  if (text.size() > maxRecipeBytes) fail("it is larger than the limit of 16 MiB for a recipe");
  int keys = 0;
  try {
    return Json::parse(text, [&](int depth, Json::parse_event_t event, Json&) {
      if (depth > maxNesting) fail("it is nested more than {} deep", maxNesting);
      // Keys are looked up one by one, so a flood of them would take minutes.
      if (event == Json::parse_event_t::object_start) keys = 0;
      if (event == Json::parse_event_t::key && ++keys > 100) fail("it has an object with more than 100 keys");
      return true;
    });
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    fail("it is not valid JSON: {}", reason.substr(reason.find(' ') + 1, 200));
  }
}

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string recipeToJson(const Recipe& recipe) {
  Recipe copy = recipe;
  return dump(encode(copy), 2) + "\n";
}

Recipe recipeFromJson(std::string_view text) {
  const Json json = parseJson(text);
  if (!json.is_object() || !json.contains("format") || json["format"] != formatName) {
    fail(R"(it is not a recipe: "format": "{}" is missing)", formatName);
  }
  int version = 0;
  decode(json.value("version", Json()), version, "recipe.version");
  if (version < 1 || version > recipeVersion) {
    fail("the recipe has version {}, but this FourierScope reads up to version {}; use a newer one", version,
         recipeVersion);
  }
  Recipe recipe;
  decode(json, recipe, "recipe");
  return recipe;
}

std::string stepToJson(const Step& step) {
  Step copy = step;
  return dump(encode(copy), -1);
}

Step stepFromJson(std::string_view text) {
  Step step;
  decode(parseJson(text), step, "step");
  return step;
}

Recipe loadRecipe(const std::filesystem::path& path) {
  Recipe recipe;
  inPlace(path.string(), [&] {
    std::ifstream stream(path, std::ios::binary);
    std::string text(maxRecipeBytes + 1, '\0');
    stream.read(text.data(), std::ssize(text));
    if (!stream.is_open() || stream.bad()) fail("cannot be read: {}", std::strerror(errno));
    text.resize(stream.gcount());
    recipe = recipeFromJson(text);
  });
  return recipe;
}

void saveRecipe(const std::filesystem::path& path, const Recipe& recipe) {
  writeTextFile(path, recipeToJson(recipe));
}

}  // namespace fscope
