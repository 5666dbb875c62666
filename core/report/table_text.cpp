#include "core/report/table_text.h"

#include <fmt/compile.h>
#include <algorithm>
#include <cmath>

namespace fscope {

namespace {

std::string csvField(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(text.begin(), '\'');
  // Spreadsheets in many countries split at semicolons.
  if (text.find_first_of(",;\"\r\n\t") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string csvField(const Shape& shape) { return formatShape(shape); }
std::string csvField(Index count) { return std::to_string(count); }
std::string csvField(double number) {
  return std::isfinite(number) ? fmt::format(FMT_COMPILE("{}"), number) : "";
}

/// Calls `addLine(row, text)` for the header, as row -1, and for each row, and passes the text on as it
/// grows.
void writeLines(const Table& table, const std::function<void(std::string_view)>& write,
                const Progress& progress, const std::function<void(Index row, std::string& text)>& addLine) {
  std::string text;
  for (Index row = -1, rows = table.rows(); row < rows; ++row) {
    addLine(row, text);
    if (text.size() < (1 << 20) && row + 1 < rows) continue;
    progress.check();
    write(text);
    text.clear();
  }
}

}  // namespace

void writeCsv(const Table& table, const std::function<void(std::string_view)>& write,
              const Progress& progress) {
  writeLines(table, write, progress, [&](Index row, std::string& text) {
    for (const Column& column : table.columns) {
      if (&column != &table.columns.front()) text += ',';
      if (row < 0) text += csvField(column.header());
      if (row >= 0 && row < column.size())
        text += std::visit([&](const auto& cells) { return csvField(cells[row]); }, column.cells);
    }
    text += "\r\n";
  });
}

std::string toCsv(const Table& table) {
  std::string text;
  writeCsv(table, [&](std::string_view piece) { text += piece; });
  return text;
}

void writeAligned(const Table& table, const std::function<void(std::string_view)>& write,
                  const Progress& progress) {
  // No number is wider than this, which spares a pass over a long table.
  constexpr std::size_t widestNumber = 12;
  constexpr Index mostMeasured = 10000;
  std::vector<std::size_t> widths;
  for (const Column& column : table.columns) {
    const bool isLong = column.size() > mostMeasured && column.cells.index() < 2;
    std::size_t& width = widths.emplace_back(std::max(column.header().size(), isLong ? widestNumber : 0));
    for (Index row = 0; row < column.size() && !isLong; ++row)
      width = std::max(width, column.textAt(row).size());
  }
  writeLines(table, write, progress, [&](Index row, std::string& text) {
    std::string line;
    for (std::size_t index = 0; index < widths.size(); ++index) {
      const Column& column = table.columns[index];
      line += fmt::format("{:<{}}", row < 0 ? column.header() : column.textAt(row), widths[index] + 2);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  });
}

}  // namespace fscope
