#include "core/report/report.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "core/data/units.h"

namespace fscope {
namespace {

struct ValueText {
  const Report::Value& value;

  std::string operator()(std::monostate) const { return "-"; }
  std::string operator()(bool truth) const { return truth ? "yes" : "no"; }
  std::string operator()(Index count) const {
    return value.unit == "B" ? formatBytes(count) : std::to_string(count);
  }
  std::string operator()(double number) const { return fmt::format("{:.6g}", number); }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(const Shape& shape) const { return formatShape(shape); }

  template <class Item>
  std::string operator()(const std::vector<Item>& items) const {
    std::vector<std::string> texts(items.size());
    for (std::size_t index = 0; index < items.size(); ++index)
      texts[index] =
          (index < value.components.size() ? value.components[index] + " " : "") + (*this)(items[index]);
    return fmt::format("{}", fmt::join(texts, ", "));
  }
};

}  // namespace

std::string Report::Value::text() const { return std::visit(ValueText{*this}, data); }

const Report::Value* Report::find(std::string_view key) const {
  const auto found = std::ranges::find(values, key, &Value::key);
  return found != values.end() ? &*found : nullptr;
}

Table Report::flattened() const {
  Table flat = table.value_or(Table());
  const auto rows = static_cast<std::size_t>(std::max<Index>(1, flat.rows()));
  for (const Value& value : values) {
    if (value.title.empty()) continue;
    const auto add = [&](const std::string& title, const auto& cell) {
      flat.columns.push_back({value.key, title, value.unit, std::vector(rows, cell)});
    };
    if (const auto* numbers = std::get_if<std::vector<double>>(&value.data)) {
      for (std::size_t index = 0; index < numbers->size(); ++index)
        add(value.title + " " + value.components.at(index), (*numbers)[index]);
    } else if (const auto* number = std::get_if<double>(&value.data)) {
      add(value.title, *number);
    } else if (const auto* count = std::get_if<Index>(&value.data)) {
      add(value.title, *count);
    } else if (std::holds_alternative<std::monostate>(value.data)) {
      add(value.title, std::nan(""));
    } else {
      add(value.title, value.text());
    }
  }
  return flat;
}

Report inUnit(Report report, const std::string& shown) {
  const std::string own = report.get<std::string>("unit");
  if (!unitFactor(own, shown)) return report;
  const double factor = *unitFactor(own, shown);
  const auto convert = [&](std::string& unit, std::span<double> numbers) {
    if (unit != own && unit != "cycles/" + own) return;
    for (double& value : numbers) value *= unit == own ? factor : 1 / factor;
    unit = unit == own ? shown : "cycles/" + shown;
  };
  for (Report::Value& value : report.values) {
    if (auto* single = std::get_if<double>(&value.data)) convert(value.unit, {single, 1});
    if (auto* list = std::get_if<std::vector<double>>(&value.data)) convert(value.unit, *list);
    if (value.key == "unit") value.data = shown;
  }
  for (Column& column : report.table ? std::span(report.table->columns) : std::span<Column>()) {
    if (auto* cells = std::get_if<std::vector<double>>(&column.cells)) convert(column.unit, *cells);
  }
  for (Report::Map& map : report.maps) {
    if (map.unit != own || factor == 1) continue;
    map.unit = shown;
    const Array given = std::exchange(map.values, Array(map.values.shape(), SampleType::Float32));
    std::ranges::transform(given.values<float>(), map.values.values<float>().begin(),
                           [factor](float value) { return static_cast<float>(value * factor); });
  }
  return report;
}

}  // namespace fscope
