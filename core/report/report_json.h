#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/report/report.h"

namespace fscope {

/// The values and the table under their keys. Not the notices, which their reader adds to its own.
nlohmann::ordered_json reportToJson(const Report& report);

}  // namespace fscope
