#include "core/parameters/typed_values.h"

#include <cmath>

#include "core/data/text.h"
#include "core/data/units.h"

namespace fscope {

std::vector<double> parseNumbers(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view piece : split(text, ',')) {
    const auto number = parseNumber(piece);
    if (!number || !std::isfinite(*number)) fail<UsageError>("'{}' is not a number", piece);
    numbers.push_back(*number);
  }
  return numbers;
}

double parseOneNumber(std::string_view text) {
  const std::vector<double> numbers = parseNumbers(text);
  if (numbers.size() > 1) fail<UsageError>("'{}' is not one number; write decimals with a point", text);
  return numbers.front();
}

// A range may leave out its start, but not its end: the data's shape is not known here.
Region parseRegion(std::string_view text) {
  Region region;
  for (const std::string_view piece : split(text, ',')) {
    const auto ends = split(piece, ':');
    const auto begin = trim(ends.front()).empty() ? 0 : parseInteger(ends.front());
    const auto end = parseInteger(ends.back());
    if (ends.size() != 2 || !begin || !end || *begin < 0 || *begin >= *end)
      fail<UsageError>("'{}' is not a range that runs upwards; write it like 10:74", piece);
    region.push_back({*begin, *end});
  }
  return region;
}

std::string formatRegion(const Region& region) {
  std::string text;
  for (const Range& range : region)
    text += fmt::format("{}{}:{}", text.empty() ? "" : ",", range.begin, range.end);
  return text;
}

Quantity parsePeriod(std::string_view text) {
  const auto quantity = parseQuantity(text);
  const auto unit = quantity ? findUnit(quantity->second) : std::nullopt;
  if (!quantity || quantity->first <= 0 || quantity->second.empty() || (unit && unit->unit.empty()))
    fail<UsageError>(
        "'{}' is not a length, a time or a frequency with its unit; write it like 4px, 20nm or 8Hz", text);
  if (!unit) return {quantity->first, quantity->second};
  const double value = quantity->first * unit->factor;
  return unit->unit.starts_with("1/") ? Quantity{1 / value, reciprocalUnit(unit->unit)}
                                      : Quantity{value, unit->unit};
}

std::string formatPeriod(const Quantity& period) { return fmt::format("{}{}", period.value, period.unit); }

}  // namespace fscope
