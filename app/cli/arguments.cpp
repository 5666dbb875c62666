#include "app/cli/arguments.h"

#include <cmath>

#include "core/data/text.h"

namespace fscope::cli {

std::optional<int> Arguments::choice(const std::string& flag,
                                     const std::vector<std::string_view>& names) const {
  return get(flag, [&](const std::string& value) { return indexOfName(value, names); });
}

std::optional<std::string> Arguments::text(const std::string& flag) const {
  return get(flag, [](const std::string& value) { return value; });
}

std::optional<Index> Arguments::integer(const std::string& flag, Index least, Index most) const {
  return get(flag, [&](const std::string& value) {
    const auto parsed = parseInteger(value);
    if (!parsed || *parsed < least || *parsed > most)
      fail("'{}' is not a whole number from {} to {}", value, least, most);
    return *parsed;
  });
}

std::optional<double> Arguments::number(const std::string& flag) const {
  return get(flag, [](const std::string& value) {
    const std::vector<double> numbers = parseNumbers(value);
    if (numbers.size() > 1) fail("'{}' is not one number; write decimals with a point", value);
    return numbers.front();
  });
}

std::vector<double> parseNumbers(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view piece : split(text, ',')) {
    const auto number = parseNumber(piece);
    if (!number || !std::isfinite(*number)) fail<UsageError>("'{}' is not a number", piece);
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace fscope::cli
