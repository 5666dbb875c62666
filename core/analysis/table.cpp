#include "core/analysis/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fscope {
namespace {

std::string csvField(const Table::Cell& cell) {
  if (const double* number = std::get_if<double>(&cell))
    return std::isfinite(*number) ? fmt::format("{}", *number) : "";
  std::string text = std::get<std::string>(cell);
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(text.begin(), '\'');
  // Spreadsheets in many countries split at semicolons.
  if (text.find_first_of(",;\"\r\n\t") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string textField(const Table::Cell& cell) {
  const double* number = std::get_if<double>(&cell);
  return number == nullptr ? std::get<std::string>(cell) : fmt::format("{:.6g}", *number);
}

std::vector<std::vector<std::string>> fieldsOf(const Table& table,
                                               std::string (*format)(const Table::Cell&)) {
  std::vector<std::vector<std::string>> lines(table.rows.size() + 1);
  std::ranges::transform(table.headers, std::back_inserter(lines[0]), format);
  for (std::size_t row = 0; row < table.rows.size(); ++row)
    std::ranges::transform(table.rows[row], std::back_inserter(lines[row + 1]), format);
  return lines;
}

}  // namespace

std::string toCsv(const Table& table) {
  std::string text;
  for (const auto& line : fieldsOf(table, csvField)) text += fmt::format("{}\r\n", fmt::join(line, ","));
  return text;
}

std::string toText(const Table& table) {
  const auto lines = fieldsOf(table, textField);
  std::vector<std::size_t> widths;
  for (const auto& line : lines) {
    widths.resize(std::max(widths.size(), line.size()));
    for (std::size_t column = 0; column < line.size(); ++column)
      widths[column] = std::max(widths[column], line[column].size());
  }
  std::string text;
  for (const auto& line : lines) {
    for (std::size_t column = 0; column < line.size(); ++column)
      text += fmt::format("{:<{}}", line[column], column + 1 < line.size() ? widths[column] + 2 : 0);
    text += '\n';
  }
  return text;
}

}  // namespace fscope
