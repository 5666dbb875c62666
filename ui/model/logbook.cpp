#include "ui/model/logbook.h"

#include <QStringList>

#include "ui/model/quantities.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

bool isAngle(const ReadingNumber& each) {
  return each.member == &Reading::angle || each.member == &Reading::elevation;
}

}  // namespace

std::span<const ReadingNumber> readingNumbers() {
  static constexpr ReadingNumber numbers[] = {
      {"length", &Reading::length},       {"period", &Reading::period},
      {"angle", &Reading::angle},         {"elevation", &Reading::elevation},
      {"amplitude", &Reading::amplitude}, {"contrast", &Reading::contrast},
      {"value", &Reading::value},         {"mean", &Reading::mean},
      {"std", &Reading::deviation},       {"count", &Reading::count}};
  return numbers;
}

QString Reading::summary() const {
  QStringList parts;
  for (const ReadingNumber& each : readingNumbers()) {
    const double shown = this->*each.member;
    if (std::isnan(shown)) continue;
    const bool isLength = each.member == &Reading::length || each.member == &Reading::period;
    parts << say("{} {}", each.key,
                 isLength        ? quantity(shown, unit)
                 : isAngle(each) ? degrees(shown, 1) + "°"
                                 : number(shown, each.member == &Reading::count ? 12 : 5));
  }
  return say("{}: {}", probe.name, parts.join(", "));
}

void Logbook::add(const Reading& reading) {
  const auto old = std::ranges::find_if(readings_, [&](const Reading& each) {
    return each.source == reading.source && each.probe.name == reading.probe.name &&
           each.place == reading.place;
  });
  (old != readings_.end() ? *old : readings_.emplace_back()) = reading;
  emit changed();
}

void Logbook::remove(const std::vector<int>& rows) {
  for (auto row = static_cast<int>(readings_.size()); row-- > 0;) {
    if (std::ranges::count(rows, row) > 0) readings_.erase(readings_.begin() + row);
  }
  emit changed();
}

void Logbook::rename(const QString& source, const QString& from, const QString& to) {
  revise(source, [&](Reading& reading) {
    if (reading.probe.name == from) reading.probe.name = to;
  });
}

bool Logbook::hasName(const QString& source, const QString& name) const {
  return std::ranges::any_of(
      readings_, [&](const Reading& each) { return each.source == source && each.probe.name == name; });
}

void Logbook::revise(const QString& source, const std::function<void(Reading&)>& change) {
  for (Reading& reading : readings_) {
    if (reading.source == source) change(reading);
  }
  emit changed();
}

Table Logbook::table() const {
  Table table;
  const auto addText = [&](const char* title, const std::function<std::string(const Reading&)>& textOf) {
    std::vector<std::string> cells(readings_.size());
    std::ranges::transform(readings_, cells.begin(), textOf);
    if (!std::ranges::all_of(cells, &std::string::empty)) table.columns.push_back({title, title, "", cells});
  };
  addText("file", [](const Reading& reading) { return reading.file.toStdString(); });
  addText("name", [](const Reading& reading) { return reading.probe.name.toStdString(); });
  addText("place", [](const Reading& reading) { return reading.place.toStdString(); });
  for (const ReadingNumber& each : readingNumbers()) {
    std::vector<double> cells(readings_.size());
    std::ranges::transform(readings_, cells.begin(), each.member);
    if (std::ranges::any_of(cells, [](double cell) { return !std::isnan(cell); }))
      table.columns.push_back({each.key, each.key, isAngle(each) ? "degrees" : "", cells});
    // Rows differ in their units, so those have a column.
    if (each.member == &Reading::period)
      addText("unit", [](const Reading& reading) { return unitName(reading.unit); });
  }
  return table;
}

}  // namespace fscope::ui
