#pragma once

#include <chrono>
#include <nlohmann/json.hpp>
#include <set>

#include "core/parameters/parameters_json.h"
#include "core/report/report.h"

namespace fscope::cli {

/// Results on standard output; notices, errors and the progress bar on standard error.
class Console {
 public:
  explicit Console(std::stop_token stop);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  const Progress& progress() const { return progress_; }

  /// Also listed in the JSON.
  void notice(const std::string& text);
  void notices(const std::vector<std::string>& texts);

  /// Starts with the subject unless the text names it first already. The exit status becomes 1.
  void error(std::string_view text);
  /// 1 after an error, else 3 if a check has found a difference, else 0.
  int exitStatus() const { return hasFailed_ ? 1 : hasFoundDifference_ ? 3 : 0; }
  void heed(const Report& report) { hasFoundDifference_ = hasFoundDifference_ || !report.holds; }

  /// Prints the JSON if that was asked for, and else the named keys, or all, as lines for people.
  void report(Json result, const std::optional<std::vector<std::string>>& keys = {});

  /// Likewise, with its table and the values that have a title.
  void report(const Report& report, bool withTable = true);

  void printTable(const Table& table);
  void printCsv(const Table& table);

  bool printsJson = false;
  /// The file that an error is about.
  std::string subject;

 private:
  void showProgress(std::string_view stage, double fraction);
  void print(std::FILE* stream, std::string_view text);
  void write(std::FILE* stream, std::string_view bytes);

  Progress progress_;
  std::chrono::steady_clock::time_point nextBar_;
  bool showsBar_ = false;
  bool hasFailed_ = false;
  bool hasFoundDifference_ = false;
  std::vector<std::string> notices_;
  std::set<std::string> told_;
};

}  // namespace fscope::cli
