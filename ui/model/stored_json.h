#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

#include "core/parameters/parameters_json.h"
#include "ui/model/paths.h"

// What the window's stored formats share: a JSON object that names its format and version.
namespace fscope::ui {

/// Throws, with the cause, if the file cannot be read, is not of this format or is of a newer version.
Json readStoredJson(const Path& path, std::string_view format, int version);

/// The file appears whole or not at all.
void writeStoredJson(const Path& path, std::string_view format, int version, const Json& content);

/// The value of a key, or `fallback` if it is missing. Throws if it is of another kind than that.
Json member(const Json& object, const char* key, const Json& fallback);

}  // namespace fscope::ui
