#pragma once

#include <nlohmann/json.hpp>

#include "core/data/conventions.h"
#include "core/data/error.h"
#include "core/data/placement.h"

// The parts of our record that say what the axes are and where they lie; see record.h. What is malformed
// throws, through failRecord or as an exception of the JSON library.
namespace fscope::io {

[[noreturn]] void failRecord(std::string_view reason);

template <class Enum>
Enum enumFrom(const nlohmann::json& value) {
  try {
    return fromName<Enum>(value.get<std::string>());
  } catch (const UsageError& error) {
    failRecord(error.what());
  }
}

Index integerFrom(const nlohmann::json& value);

nlohmann::json toJson(const Calibration& calibration);
Calibration calibrationFrom(const nlohmann::json& list, std::size_t rank);

nlohmann::json toJson(const Placement& placement);
Placement placementFrom(const nlohmann::json& json, int rank);

}  // namespace fscope::io
