#pragma once

#include <nlohmann/json.hpp>
#include <set>

#include "core/batch/batch.h"
#include "core/parameters/json.h"

namespace fscope::commands {

/// Whoever has given a command, and gets its results: a terminal, or Python.
class Console {
 public:
  explicit Console(Progress progress) : progress_(std::move(progress)) {}
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  virtual ~Console() = default;

  const Progress& progress() const { return progress_; }

  /// It lives as long as this does.
  virtual Engine& engine(const EngineOptions& options) = 0;

  /// What stands in memory under a name, in place of a file. Null for a file.
  virtual const LoadedFile* givenArray(const std::string& /*name*/) const { return nullptr; }
  virtual const Recipe* givenRecipe(const std::string& /*name*/) const { return nullptr; }

  /// Where an output of that name stays, in place of a file. Null for a file.
  virtual LoadedFile* keptArray(const std::string& /*name*/) { return nullptr; }

  /// Each is told once, and listed in the JSON.
  void notice(const std::string& text);
  void notices(const std::vector<std::string>& texts);

  /// Starts with the subject unless the text names it first already. The exit status becomes 1.
  void error(std::string_view text);
  /// 1 after an error, else 3 if a check has found a difference, else 0.
  int exitStatus() const { return hasFailed_ ? 1 : hasFoundDifference_ ? 3 : 0; }
  void heed(const Report& report) { hasFoundDifference_ = hasFoundDifference_ || !report.holds; }

  /// Passes on the notices and the error of one file of a batch, and heeds its reports.
  void tellOf(const BatchResult& result);

  /// Gives the JSON if that was asked for, and else the named keys, or all, for people.
  void report(Json result, const std::optional<std::vector<std::string>>& keys = {});

  /// Likewise, with its table and the values that have a title.
  void report(const Report& report, bool withTable = true);

  /// What only people get.
  virtual void printTable(const Table& /*table*/) {}
  virtual void printCsv(const Table& /*table*/) { fail<UsageError>("there is no standard output here"); }

  bool printsJson = false;
  /// The file that an error is about.
  std::string subject;

 protected:
  virtual void tellNotice(const std::string& text) = 0;
  virtual void tellError(const std::string& text) = 0;
  virtual void giveJson(Json result) = 0;
  virtual void printValues(const Json& /*result*/) {}
  virtual void printReport(const Report& /*report*/, bool /*withTable*/) {}

 private:
  Progress progress_;
  bool hasFailed_ = false;
  bool hasFoundDifference_ = false;
  std::vector<std::string> notices_;
  std::set<std::string> told_;
};

}  // namespace fscope::commands
