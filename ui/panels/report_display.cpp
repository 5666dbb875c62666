#include "ui/panels/report_display.h"

#include <QRegularExpression>

#include "ui/model/quantities.h"
#include "ui/model/wording.h"

namespace fscope::ui {

Report inShownUnits(Report report, const Job& job) {
  if (report.find("unit") == nullptr) return report;
  const std::string shown = shownUnit(job, report.get<std::string>("unit"));
  const std::string& valueUnit = job.data().placement.valueUnit;
  for (Report::Value& value : report.values) {
    if (value.unit == "value" && !valueUnit.empty()) value.unit = valueUnit;
  }
  return inUnit(std::move(report), shown);
}

Chart chartOf(const Report& report, const Report::Curve& curve) {
  const Table& table = report.table.value();
  const std::vector<double>& x = table.numbers(curve.x);
  const Column& first = table.column(curve.ys.front());
  Chart chart{.xLabel = titleOf(table.column(curve.x)),
              .yLabel = titleOf(
                  Column{.title = curve.yTitle.empty() ? first.title : curve.yTitle, .unit = first.unit}),
              .logarithmicY = curve.isLogarithmic};
  const auto add = [&](const QString& name, const std::vector<double>& y) {
    const auto count = static_cast<int>(chart.curves.size());
    chart.curves.push_back({count > 0 || curve.ys.size() > 1 ? name : QString(), x, y, count,
                            count > 0 ? Qt::DashLine : Qt::SolidLine});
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
  static const QRegularExpression plainAngstrom(R"((?<=\d )A(?=[ ,;)]|\.$))");
  for (const std::string& notice : report.notices)
    lines << sentence(notice).replace(plainAngstrom, text(unitName("A")));
  return lines;
}

}  // namespace fscope::ui
