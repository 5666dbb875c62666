#include "app/commands/array_io.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "core/batch/batch_tables.h"
#include "core/data/text.h"
#include "core/recipe/recipe_json.h"
#include "core/report/report_json.h"

namespace fscope::commands {
namespace {

Batch::Shard parseShard(const std::string& text) {
  const auto parts = split(text, '/');
  const auto index = parseInteger(parts.front()), count = parseInteger(parts.back());
  if (parts.size() != 2 || !index || !count || *index < 0 || *index >= *count)
    fail("'{}' is not a shard; of 20, they are 0/20 to 19/20", text);
  return {*index, *count};
}

Json entryOf(const BatchResult& result, const Batch& batch, const char* status) {
  Json entry{{"input", result.input.string()}, {"status", status}};
  if (!result.output.empty()) entry["output"] = result.output.string();
  if (!result.device.empty()) entry["device"] = result.device;
  if (!result.error.empty()) entry["error"] = result.error;
  for (std::size_t method = 0; method < result.measured.size(); ++method) {
    if (!result.measured[method].report) continue;
    Json& own = entry["results"][batch.labelOf(method)] = reportToJson(*result.measured[method].report);
    if (!result.images[method].empty()) own["output"] = result.images[method].string();
  }
  return entry;
}

}  // namespace

void runRecipe(const Arguments& arguments, Console& console) {
  const auto files = filesOf(arguments, 1);
  require(!arguments.text("--out-dir").value_or("").empty(), "name a folder for the outputs (--out-dir DIR)");
  requireFiles(files, console);
  const Recipe* given = console.givenRecipe(arguments.operands.front());
  const Recipe recipe = given != nullptr ? *given : loadRecipe(arguments.operands.front(), allMethods());
  Batch batch = batchOf(withOptions(recipe, arguments, console), files, arguments);
  batch.skipsExisting = arguments.has("--skip-existing");
  batch.shard = arguments.get("--shard", parseShard).value_or(batch.shard);
  Engine& engine = console.engine(engineOptions(arguments, ceilDiv(std::ssize(files), batch.shard.count)));

  BatchTables tables(batch, arguments.has("--summary"));
  Json result{{"done", 0}, {"skipped", 0}, {"failed", 0}, {"files", Json::array()}};
  const auto record = [&](const BatchResult& file) {
    const char* status = std::array{"done", "skipped", "failed"}[static_cast<int>(file.status)];
    result[status] = result[status].get<Index>() + 1;
    console.tellOf(file);
    if (console.printsJson) result["files"].push_back(entryOf(file, batch, status));
    tables.add(file);
  };
  runBatch(engine, batch, record, console.progress());
  for (const std::filesystem::path& path : tables.save(console.progress()))
    result["tables"].push_back(path.string());
  result["device"] = engine.lastRun().device.id;
  result["plans_made"] = engine.memory().plansMade;
  console.report(result, std::vector<std::string>{"done", "skipped", "failed", "tables", "device"});
}

}  // namespace fscope::commands
