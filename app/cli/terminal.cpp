#include "app/cli/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "core/data/text.h"
#include "core/report/table_text.h"

namespace fscope::cli {
namespace {

using namespace std::chrono_literals;

constexpr int labelWidth = 18;

std::string forPeople(const std::string& key, const Json& value) {
  if (value.is_null()) return "-";
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  if (value.is_number()) return key.ends_with("_bytes") ? formatBytes(value.get<Index>()) : value.dump();
  std::vector<std::string> items;
  for (const auto& item : value.items())
    items.push_back((value.is_object() ? item.key() + ": " : "") + forPeople(key, item.value()));
  return fmt::format("{}", fmt::join(items, key == "shape"      ? " x "
                                            : key == "metadata" ? "\n" + std::string(labelWidth, ' ')
                                                                : ", "));
}

}  // namespace

Terminal::Terminal(std::stop_token stop)
    : Console({std::move(stop),
               [this, isShown = isatty(STDERR_FILENO) == 1](std::string_view stage, double fraction) {
                 if (isShown) showProgress(stage, fraction);
               }}),
      nextBar_(std::chrono::steady_clock::now() + 500ms) {}

void Terminal::showProgress(std::string_view stage, double fraction) {
  constexpr int width = 30;
  if (std::chrono::steady_clock::now() < nextBar_) return;
  nextBar_ = std::chrono::steady_clock::now() + 100ms;
  showsBar_ = true;
  const std::string done(static_cast<int>(std::clamp(fraction, 0.0, 1.0) * width), '#');
  std::fputs(fmt::format("\r[{:.<{}}] {:3.0f}% {}\033[K", done, width, 100 * fraction, stage).c_str(),
             stderr);
}

void Terminal::print(std::FILE* stream, std::string_view text) {
  // Names and units come from users' files, and must not steer the terminal.
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\r\n")) continue;
    plain += static_cast<unsigned char>(text[at]) < ' ' && text[at] != '\n' ? '?' : text[at];
  }
  write(stream, plain);
}

void Terminal::write(std::FILE* stream, std::string_view bytes) {
  if (std::exchange(showsBar_, false)) std::fputs("\r\033[K", stderr);
  if ((std::fwrite(bytes.data(), 1, bytes.size(), stream) < bytes.size() || std::fflush(stream) != 0) &&
      stream == stdout)
    fail("the result could not be written to standard output");
}

void Terminal::tellNotice(const std::string& text) { print(stderr, fmt::format("note: {}\n", text)); }

void Terminal::tellError(const std::string& text) { print(stderr, fmt::format("fscope: {}\n", text)); }

void Terminal::giveJson(Json result) { print(stdout, dumpJson(result) + "\n"); }

void Terminal::printValues(const Json& result) {
  std::string text;
  for (const auto& item : result.items()) {
    std::string label =
        item.key().ends_with("_bytes") ? item.key().substr(0, item.key().size() - 6) : item.key();
    std::ranges::replace(label, '_', ' ');
    text += fmt::format("{:<{}}{}\n", label, labelWidth, forPeople(item.key(), item.value()));
  }
  print(stdout, text);
}

void Terminal::printReport(const Report& report, bool withTable) {
  const bool hasTable = withTable && report.table && report.table->rows() > 0;
  // A long table scrolls by, so what sums it up comes after it.
  const bool tableComesFirst = hasTable && report.summary.empty();
  if (tableComesFirst) printTable(*report.table);
  std::vector<std::pair<std::string, std::string>> lines;
  std::size_t width = 0;
  for (const Report::Value& value : report.values) {
    const std::string title = value.key == "device" && report.summary.empty() ? value.key : value.title;
    const bool hasUnit = !value.unit.empty() && value.unit != "B" && value.data.index() > 0;
    if (!title.empty()) lines.emplace_back(title, value.text() + (hasUnit ? " " + value.unit : ""));
    width = std::max(width, title.size() + 2);
  }
  std::string text = !report.summary.empty()             ? report.summary + "\n\n"
                     : tableComesFirst && !lines.empty() ? "\n"
                                                         : "";
  for (const auto& [title, value] : lines) text += fmt::format("{:<{}}{}\n", title, width, value);
  print(stdout, text + (hasTable && !tableComesFirst ? "\n" : ""));
  if (hasTable && !tableComesFirst) printTable(*report.table);
}

void Terminal::printTable(const Table& table) {
  writeAligned(table, [this](std::string_view text) { print(stdout, text); }, progress());
}

void Terminal::printCsv(const Table& table) {
  // A file's name must reach a program that reads the table as it is.
  const bool isForPeople = isatty(STDOUT_FILENO) == 1;
  writeCsv(
      table, [&](std::string_view text) { isForPeople ? print(stdout, text) : write(stdout, text); },
      progress());
}

}  // namespace fscope::cli
