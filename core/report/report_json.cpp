#include "core/report/report_json.h"

#include <nlohmann/json.hpp>

namespace fscope {

nlohmann::ordered_json reportToJson(const Report& report) {
  using Object = nlohmann::ordered_json;
  Object json = Object::object();
  for (const Report::Value& value : report.values) {
    Object& place = json[Object::json_pointer("/" + value.key)];
    std::visit(
        [&]<class Data>(const Data& data) {
          if constexpr (!std::is_same_v<Data, std::monostate>) place = data;
        },
        value.data);
  }
  if (!report.table) return json;
  const Table& table = *report.table;
  if (table.key.empty()) {
    for (const Column& column : table.columns)
      std::visit([&](const auto& cells) { json[column.key] = cells; }, column.cells);
    return json;
  }
  Object& rows = json[table.key] = Object::array();
  for (Index row = 0; row < table.rows(); ++row) {
    for (const Column& column : table.columns) {
      Object& place = rows[row][column.key];
      std::visit([&](const auto& cells) { (column.isComponent ? place[place.size()] : place) = cells[row]; },
                 column.cells);
    }
  }
  return json;
}

}  // namespace fscope
