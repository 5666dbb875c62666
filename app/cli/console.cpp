#include "app/cli/console.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "core/data/text.h"

namespace fscope::cli {
namespace {

using namespace std::chrono_literals;

std::string forPeople(const std::string& key, const Json& value) {
  if (value.is_null()) return "-";
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  if (value.is_number()) return key.ends_with("_bytes") ? formatBytes(value.get<Index>()) : value.dump();
  std::vector<std::string> items;
  for (const auto& item : value.items())
    items.push_back((value.is_object() ? item.key() + ": " : "") + forPeople(key, item.value()));
  return fmt::format("{}", fmt::join(items, key == "shape" ? " x " : ", "));
}

}  // namespace

Console::Console(std::stop_token stop)
    : progress_{std::move(stop)}, nextBar_(std::chrono::steady_clock::now() + 500ms) {
  if (isatty(STDERR_FILENO) == 1)
    progress_.listener = [this](std::string_view stage, double fraction) { showProgress(stage, fraction); };
}

void Console::showProgress(std::string_view stage, double fraction) {
  constexpr int width = 30;
  if (std::chrono::steady_clock::now() < nextBar_) return;
  nextBar_ = std::chrono::steady_clock::now() + 100ms;
  showsBar_ = true;
  const std::string done(static_cast<int>(std::clamp(fraction, 0.0, 1.0) * width), '#');
  std::fputs(fmt::format("\r[{:.<{}}] {:3.0f}% {}\033[K", done, width, 100 * fraction, stage).c_str(),
             stderr);
}

void Console::print(std::FILE* stream, std::string_view text) {
  if (std::exchange(showsBar_, false)) std::fputs("\r\033[K", stderr);
  // Names and units come from users' files, and must not steer the terminal.
  std::string plain(text);
  std::ranges::replace_if(plain, [](unsigned char letter) { return letter < ' ' && letter != '\n'; }, '?');
  if ((std::fputs(plain.c_str(), stream) < 0 || std::fflush(stream) != 0) && stream == stdout)
    fail("the result could not be written to standard output");
}

void Console::notice(const std::string& text) {
  if (std::ranges::find(notices_, text) != notices_.end()) return;
  notices_.push_back(text);
  print(stderr, fmt::format("note: {}\n", text));
}

void Console::notices(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) notice(text);
}

void Console::error(std::string_view text) {
  hasFailed_ = true;
  print(stderr, fmt::format("fscope: {}{}\n", text.starts_with(subject) ? "" : subject + ": ", text));
}

void Console::report(Json result, const std::string& table,
                     const std::optional<std::vector<std::string>>& keys) {
  if (printsJson) {
    result["notices"] = notices_;
    return print(stdout, result.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
  }
  std::string text;
  for (const auto& item : result.items()) {
    if (keys && std::ranges::find(*keys, item.key()) == keys->end()) continue;
    std::string label =
        item.key().ends_with("_bytes") ? item.key().substr(0, item.key().size() - 6) : item.key();
    std::ranges::replace(label, '_', ' ');
    text += fmt::format("{:<18}{}\n", label, forPeople(item.key(), item.value()));
  }
  print(stdout, table + (table.empty() || text.empty() ? "" : "\n") + text);
}

}  // namespace fscope::cli
