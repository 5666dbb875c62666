#pragma once

// Probes as the values of a method's parameters.

#include "ui/model/document.h"

namespace fscope::ui {

/// As typed, for a parameter that can be pointed at: the last spot, or two for a list of them; the last named
/// region, or all for a list. Empty while there are too few.
std::string pointedValue(const Parameter& parameter, const Document& document);

}  // namespace fscope::ui
