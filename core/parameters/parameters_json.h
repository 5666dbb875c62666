#pragma once

#include "core/parameters/json.h"
#include "core/parameters/parameters.h"

namespace fscope {

/// Adds each parameter to an object.
void writeParameters(const Parameters& parameters, Json& object);

/// A key that is left out keeps its value. One that is neither declared nor among `otherKeys` is an error, as
/// is a wrong type; each starts with `place`, such as "recipe.steps[2]".
void readParameters(const Json& object, const Parameters& parameters, const std::string& place,
                    std::vector<std::string_view> otherKeys = {});

}  // namespace fscope
