#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "core/data/error.h"

// JSON as text, and errors that say where in it they arose.
namespace fscope {

using Json = nlohmann::ordered_json;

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

}  // namespace fscope
