#include "core/batch/batch_tables.h"

#include <fmt/ranges.h>
#include <algorithm>

#include "core/batch/output.h"
#include "core/data/units.h"

namespace fscope {

Table BatchTables::rowsOf(Report report, std::string& lengthUnit) const {
  if (report.find("unit") != nullptr) {
    if (const auto& unit = report.get<std::string>("unit"); lengthUnit.empty() && isLengthUnit(unit))
      lengthUnit = unit;
    report = inUnit(std::move(report), lengthUnit);
  }
  return summarises_ ? report.summarised() : report.flattened();
}

void BatchTables::add(const BatchResult& result) {
  if (result.status == BatchResult::Status::Skipped) return;
  const std::string name = result.input.string();
  for (std::size_t method = 0; method < tables_.size(); ++method) {
    const auto& [report, ownError] = result.measured[method];
    Table rows = report ? rowsOf(*report, lengthUnits_[method]) : Table();
    const auto count = static_cast<std::size_t>(std::max<Index>(1, rows.rows()));
    const std::string reason =
        ownError.empty() ? result.error.substr(std::min(result.error.size(), name.size() + 2)) : ownError;
    rows.columns.insert(rows.columns.begin(), {"file", "file", "", std::vector(count, name)});
    // The notes stand in a file's first row only.
    rows.columns.push_back(
        {"note", "note", "", std::vector{fmt::format("{}", fmt::join(result.notices, "; "))}});
    rows.columns.push_back({"error", "error", "", std::vector{report ? "" : reason}});
    tables_[method].append(rows);
    std::ranges::stable_partition(tables_[method].columns, [](const Column& column) {
      return column.key != "note" && column.key != "error";
    });
  }
}

std::vector<std::filesystem::path> BatchTables::save(const Progress& progress) const {
  const auto [index, count] = batch_.shard;
  const std::string ending = fmt::format("{}{}.csv", summarises_ ? "-summary" : "",
                                         count > 1 ? fmt::format(".{}-of-{}", index, count) : "");
  std::vector<std::filesystem::path> paths;
  for (std::size_t method = 0; method < tables_.size(); ++method) {
    if (!batch_.recipe.methods[method].info().measures || tables_[method].columns.empty()) continue;
    saveTable(tables_[method], paths.emplace_back(batch_.folder / (batch_.labelOf(method) + ending)),
              progress);
  }
  return paths;
}

}  // namespace fscope
