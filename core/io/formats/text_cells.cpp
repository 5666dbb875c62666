#include "core/io/formats/text_cells.h"

#include <charconv>
#include <string>

#include "core/data/text.h"
#include "core/io/base/bytes.h"

namespace fscope::io {
namespace {

bool take(std::string_view& text, std::string_view letters) {
  if (text.empty() || letters.find(text.front()) == std::string_view::npos) return false;
  text = trim(text.substr(1));
  return true;
}

/// Takes any signs, since "1+-2j" is common, and returns their product.
double takeSigns(std::string_view& text) {
  double sign = 1;
  for (int count = 0; count < 2; ++count) {
    if (take(text, "-")) {
      sign = -sign;
    } else if (!take(text, "+")) {
      break;
    }
  }
  return sign;
}

std::optional<double> takeNumber(std::string_view& text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || text.starts_with('-')) return std::nullopt;
  text = trim(text.substr(end - text.data()));
  return value;
}

struct Term {
  double value = 0;
  bool imaginary = false;
};

std::optional<Term> takeTerm(std::string_view& text) {
  constexpr std::string_view units = "ijIJ";
  double sign = takeSigns(text);
  const bool unitLeads = text.size() > 1 && text[1] == '*' && take(text, units) && take(text, "*");
  if (unitLeads) sign *= takeSigns(text);
  const auto number = takeNumber(text);
  if (!number) return std::nullopt;
  if (unitLeads) return Term{sign * *number, true};
  const bool multiplied = take(text, "*");
  const bool unitFollows = take(text, units);
  if (multiplied && !unitFollows) return std::nullopt;
  return Term{sign * *number, unitFollows};
}

std::optional<CellValue> parseSum(std::string_view text) {
  const auto first = takeTerm(text);
  if (!first) return std::nullopt;
  if (text.empty()) return first->imaginary ? CellValue{{0, first->value}, true} : CellValue{first->value};
  if (first->imaginary || text.find_first_of("+-") != 0) return std::nullopt;
  const auto second = takeTerm(text);
  if (!second || !second->imaginary || !text.empty()) return std::nullopt;
  return CellValue{{first->value, second->value}, true};
}

}  // namespace

void splitCells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  bool quoted = false;
  bool bracketed = false;
  std::size_t begin = 0;
  for (std::size_t position = 0; position <= line.size(); ++position) {
    if (position < line.size()) {
      const char letter = line[position];
      if (letter == '"') quoted = !quoted;
      if (letter == '(' || letter == ')') bracketed = letter == '(';
      if (quoted || bracketed || (letter != separator && (separator != ' ' || letter != '\t'))) continue;
    }
    std::string_view cell = trim(line.substr(begin, position - begin));
    begin = position + 1;
    if (cell.empty() && separator == ' ') continue;
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
      cell = trim(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

bool isMissingMark(std::string_view cell) {
  constexpr std::string_view marks[] = {"na",      "n/a",   "null",  "none",   "#n/a",  "#div/0!",
                                        "#value!", "#num!", "#ref!", "#name?", "#null!"};
  return std::ranges::count(marks, lowerCase(cell)) > 0;
}

std::optional<CellValue> parseCell(std::string_view cell) {
  double plain = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), plain);
  if (error == std::errc() && end == cell.data() + cell.size()) {
    return CellValue{.value = plain, .decimalPoint = contains(cell, ".")};
  }
  const bool bracketed = cell.starts_with('(') && cell.ends_with(')');
  std::string text(trim(bracketed ? cell.substr(1, cell.size() - 2) : cell));
  std::ranges::replace_if(text, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
  if (const auto parts = split(text, ','); bracketed && parts.size() == 2) {
    const auto real = parseNumber(parts[0]);
    const auto imaginary = parseNumber(parts[1]);
    if (real && imaginary) return CellValue{{*real, *imaginary}, true};
  }
  std::ranges::replace(text, ',', '.');
  auto result = parseSum(text);
  // Accountants put a negative number in brackets, so a real one there is not taken as positive.
  if (!result || (bracketed && !result->complex)) return std::nullopt;
  result->decimalPoint = contains(cell, ".");
  result->decimalComma = contains(cell, ",");
  return result;
}

}  // namespace fscope::io
