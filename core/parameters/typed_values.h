#pragma once

#include "core/parameters/parameters.h"

// Values as users type them. Readers throw a UsageError that shows what to type.
namespace fscope {

/// Finite numbers between commas.
std::vector<double> parseNumbers(std::string_view text);
double parseOneNumber(std::string_view text);

/// "10:74,0:128"
Region parseRegion(std::string_view text);
std::string formatRegion(const Region& region);

Quantity parsePeriod(std::string_view text);
std::string formatPeriod(const Quantity& period);

}  // namespace fscope
