#include "ui/panels/report_display.h"

#include "ui/model/quantities.h"
#include "ui/model/wording.h"

namespace fscope::ui {

Report inShownUnits(Report report, const Job& job) {
  if (report.find("unit") == nullptr) return report;
  const std::string shown = shownUnit(job, report.get<std::string>("unit"));
  return inUnit(std::move(report), shown);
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

Chart chartOf(const Report& report, const Report::Curve& curve) {
  const Table& table = report.table.value();
  const std::vector<double>& x = table.numbers(curve.x);
  Chart chart{.xLabel = titleOf(table.column(curve.x)),
              .yLabel = titleOf(table.column(curve.ys.front())),
              .logarithmicY = curve.isLogarithmic};
  const auto add = [&](const QString& name, const std::vector<double>& y) {
    const auto count = static_cast<int>(chart.curves.size());
    chart.curves.push_back(
        {count > 0 ? name : QString(), x, y, count, count > 0 ? Qt::DashLine : Qt::SolidLine});
  };
  for (const std::string& key : curve.ys) add(text(table.column(key).title), table.numbers(key));
  for (const double level : curve.levels) add(text(number(level)), std::vector(x.size(), level));
  return chart;
}

QStringList linesOf(const Report& report) {
  QStringList lines;
  if (!report.summary.empty()) lines << sentence(report.summary);
  for (const Report::Value& value : report.values) {
    if (value.title.empty()) continue;
    const auto* single = std::get_if<double>(&value.data);
    const bool isMissing = std::holds_alternative<std::monostate>(value.data);
    std::string shown = isMissing ? "not found" : single != nullptr ? number(*single) : value.text();
    if (const auto* list = std::get_if<std::vector<double>>(&value.data);
        list != nullptr && !value.components.empty()) {
      shown.clear();
      for (std::size_t at = 0; at < list->size(); ++at)
        shown += fmt::format("{}{} {}", at > 0 ? ", " : "", value.components[at],
                             number((*list)[at], value.unit.empty() ? 2 : 5));
    }
    lines << say("{}: {} {}", capitalised(value.title), shown,
                 isMissing || value.unit == "B" ? "" : unitName(value.unit))
                 .trimmed();
  }
  for (const std::string& notice : report.notices) lines << sentence(notice);
  return lines;
}

}  // namespace fscope::ui
