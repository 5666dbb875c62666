#include "core/report/table.h"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "core/data/text.h"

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

Index Column::size() const {
  return std::visit([](const auto& list) { return std::ssize(list); }, cells);
}

std::string Column::header() const {
  return unit.empty() || unit == "B" ? title : fmt::format("{} ({})", title, unit);
}

std::string Column::textAt(Index row) const {
  if (row >= size()) return {};
  if (const auto* numbers = std::get_if<std::vector<double>>(&cells))
    return std::isfinite((*numbers)[row]) ? fmt::format("{:.6g}", (*numbers)[row]) : "";
  if (const auto* counts = std::get_if<std::vector<Index>>(&cells))
    return unit == "B" ? formatBytes((*counts)[row]) : std::to_string((*counts)[row]);
  if (const auto* shapes = std::get_if<std::vector<Shape>>(&cells)) return formatShape((*shapes)[row]);
  return std::get<std::vector<std::string>>(cells)[row];
}

Index Table::rows() const {
  Index most = 0;
  for (const Column& each : columns) most = std::max(most, each.size());
  return most;
}

const Column& Table::column(std::string_view key) const {
  const auto found = std::ranges::find(columns, key, &Column::key);
  if (found == columns.end()) throw std::logic_error(fmt::format("a table has no column '{}'", key));
  return *found;
}

Table Table::subset(const std::vector<int>& rows) const {
  Table part{key};
  for (const Column& whole : columns) {
    const auto pick = [&]<class Cell>(const std::vector<Cell>& cells) {
      std::vector<Cell> picked(rows.size());
      std::ranges::transform(rows, picked.begin(), [&](int row) { return cells.at(row); });
      return Column::Cells(std::move(picked));
    };
    part.columns.push_back(
        {whole.key, whole.title, whole.unit, std::visit(pick, whole.cells), whole.isComponent});
  }
  return part;
}

void Table::append(const Table& other) {
  const Index before = rows();
  for (Column added : other.columns) {
    // A count has no value that stands for none.
    if (const auto* counts = std::get_if<std::vector<Index>>(&added.cells))
      added.cells = std::vector<double>(counts->begin(), counts->end());
    auto own = std::ranges::find_if(columns, [&](const Column& each) {
      return each.header() == added.header() && each.cells.index() == added.cells.index();
    });
    std::visit(
        [&]<class Cell>(const std::vector<Cell>& cells) {
          if (own == columns.end())
            own = columns.insert(own, {added.key, added.title, added.unit, std::vector<Cell>()});
          auto& list = std::get<std::vector<Cell>>(own->cells);
          Cell none{};
          if constexpr (std::is_same_v<Cell, double>) none = std::nan("");
          list.resize(before, none);
          list.insert(list.end(), cells.begin(), cells.end());
        },
        added.cells);
  }
}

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
