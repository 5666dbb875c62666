#include "core/data/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/data/error.h"

namespace fscope {
namespace {

std::string_view withoutPlus(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.substr(1).starts_with('-')) text.remove_prefix(1);
  return text;
}

template <class Number>
std::optional<Number> parseWhole(std::string_view text) {
  text = withoutPlus(text);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    pieces.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::optional<Index> parseInteger(std::string_view text) { return parseWhole<Index>(text); }
std::optional<double> parseNumber(std::string_view text) { return parseWhole<double>(text); }

std::optional<std::pair<double, std::string>> parseQuantity(std::string_view text) {
  text = withoutPlus(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || !std::isfinite(value)) return std::nullopt;
  return std::pair(value, std::string(trim(text.substr(end - text.data()))));
}

Index parseBytes(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, double>, 10> units{{{"", 1},
                                                                              {"b", 1},
                                                                              {"kb", 1e3},
                                                                              {"mb", 1e6},
                                                                              {"gb", 1e9},
                                                                              {"tb", 1e12},
                                                                              {"kib", 0x1p10},
                                                                              {"mib", 0x1p20},
                                                                              {"gib", 0x1p30},
                                                                              {"tib", 0x1p40}}};
  if (const auto quantity = parseQuantity(text)) {
    for (const auto& [name, factor] : units) {
      const double bytes = quantity->first * factor;
      if (lowerCase(quantity->second) == name && bytes >= 1 && bytes < 0x1p60) return std::llround(bytes);
    }
  }
  fail<UsageError>("'{}' is not an amount of memory; write it like 4GB, 512MB or 2GiB", text);
}

std::string formatBytes(Index bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  auto value = static_cast<double>(bytes);
  for (const std::string_view unit : {"kB", "MB", "GB", "TB"}) {
    value /= 1000;
    if (value < 999.5) return fmt::format("{:.3g} {}", value, unit);
  }
  return fmt::format("{:.0f} TB", value);
}

}  // namespace fscope
