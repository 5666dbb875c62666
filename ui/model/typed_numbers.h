#pragma once

#include <string>
#include <utility>

#include "core/data/index.h"

namespace fscope::ui {

/// A number with a decimal point or comma, and the unit after it as files spell it. Throws if there is none.
std::pair<double, std::string> readQuantity(std::string typed);
double readNumber(const std::string& typed);

/// Not negative. Nothing typed is 0.
Index readCount(const std::string& typed);

}  // namespace fscope::ui
