#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/index.h"

// Nothing here depends on the locale.
namespace fscope {

std::string_view trim(std::string_view text);

/// Changes ASCII letters only.
std::string lowerCase(std::string_view text);

/// Keeps empty pieces, so the result is never empty.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The whole text, less surrounding space, as a number. parseNumber also reads nan and inf.
std::optional<Index> parseInteger(std::string_view text);
std::optional<double> parseNumber(std::string_view text);

/// Splits "0.05nm" into 0.05 and "nm". Empty unless the text starts with a finite number.
std::optional<std::pair<double, std::string>> parseQuantity(std::string_view text);

/// Reads "4GB", "512 MiB" or a plain count of bytes. Throws UsageError.
Index parseBytes(std::string_view text);

/// "1.98 GB", in decimal units.
std::string formatBytes(Index bytes);

}  // namespace fscope
