#include "app/commands/console.h"

#include <algorithm>

#include "core/report/report_json.h"

namespace fscope::commands {

void Console::notice(const std::string& text) {
  if (!told_.insert(text).second) return;
  notices_.push_back(text);
  tellNotice(text);
}

void Console::notices(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) notice(text);
}

void Console::error(std::string_view text) {
  hasFailed_ = true;
  tellError(fmt::format("{}{}", text.starts_with(subject) ? "" : subject + ": ", text));
}

void Console::tellOf(const BatchResult& result) {
  for (const std::string& text : result.notices) notice(result.input.string() + ": " + text);
  if (result.status == BatchResult::Status::Failed) error(result.error);
  for (const BatchResult::Measured& measured : result.measured) {
    if (measured.report) heed(*measured.report);
  }
}

void Console::report(Json result, const std::optional<std::vector<std::string>>& keys) {
  if (printsJson) {
    result["notices"] = notices_;
    return giveJson(std::move(result));
  }
  Json shown = Json::object();
  for (const auto& item : result.items()) {
    if (!keys || std::ranges::count(*keys, item.key()) > 0) shown[item.key()] = item.value();
  }
  printValues(shown);
}

void Console::report(const Report& report, bool withTable) {
  printsJson ? this->report(reportToJson(report)) : printReport(report, withTable);
}

}  // namespace fscope::commands
