#pragma once

#include <chrono>

#include "app/commands/console.h"

namespace fscope::cli {

/// Results on standard output; notices, errors and the progress bar on standard error.
class Terminal final : public commands::Console {
 public:
  explicit Terminal(std::stop_token stop);

  Engine& engine(const EngineOptions& options) override { return engine_.emplace(options); }
  void printTable(const Table& table) override;
  void printCsv(const Table& table) override;

 private:
  void tellNotice(const std::string& text) override;
  void tellError(const std::string& text) override;
  void giveJson(Json result) override;
  void printValues(const Json& result) override;
  void printReport(const Report& report, bool withTable) override;

  void showProgress(std::string_view stage, double fraction);
  void print(std::FILE* stream, std::string_view text);
  void write(std::FILE* stream, std::string_view bytes);

  std::optional<Engine> engine_;
  std::chrono::steady_clock::time_point nextBar_;
  bool showsBar_ = false;
};

}  // namespace fscope::cli
