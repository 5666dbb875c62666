#include "core/report/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/data/text.h"

namespace fscope {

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

}  // namespace fscope
