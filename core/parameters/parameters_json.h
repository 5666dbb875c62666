#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "core/parameters/parameters.h"

namespace fscope {

using Json = nlohmann::ordered_json;

/// Adds each parameter to an object.
void writeParameters(const Parameters& parameters, Json& object);

/// A key that is left out keeps its value. One that is neither declared nor among `otherKeys` is an error, as
/// is a wrong type; each starts with `place`, such as "recipe.steps[2]".
void readParameters(const Json& object, const Parameters& parameters, const std::string& place,
                    std::vector<std::string_view> otherKeys = {});

/// Throws "PLACE must be WHAT".
void expectJson(bool condition, const std::string& place, std::string_view what);

/// Gives an error from `action` the place in the file where it arose.
template <class Action>
auto atPlace(const std::string& place, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    fail("{}: {}", place, error.what());
  }
}

/// For files that users may have edited: bounded in size, depth and keys.
Json parseJson(std::string_view text);
Json readJsonFile(const std::filesystem::path& path);

/// Bytes that are no UTF-8 are replaced. An indent of -1 gives one line.
std::string dumpJson(const Json& json, int indent = -1);

inline constexpr std::size_t maxJsonBytes = 16 << 20;

}  // namespace fscope
