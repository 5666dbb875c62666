#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "core/files/batch.h"
#include "core/recipe/recipe_json.h"

namespace fscope::cli {

void runRecipe(const Arguments& arguments, Console& console) {
  const auto folder = arguments.text("--out-dir");
  if (!folder) fail<UsageError>("name a folder for the outputs (--out-dir DIR)");
  Batch batch{.recipe = withOptions(loadRecipe(arguments.operands.front()), arguments),
              .inputs = {arguments.operands.begin() + 1, arguments.operands.end()},
              .folder = *folder,
              .skipsExisting = arguments.has("--skip-existing")};
  batch.pattern = arguments.text("--name").value_or(batch.pattern);
  if (const auto format = arguments.text("--format"))
    batch.recipe.output.extension = format->starts_with('.') ? *format : "." + *format;
  EngineOptions options = engineOptions(arguments);
  options.expectedJobs = std::ssize(batch.inputs);
  Engine engine(options);

  Json result{{"done", 0}, {"skipped", 0}, {"failed", 0}, {"files", Json::array()}};
  const auto record = [&](const BatchOutcome& outcome) {
    const char* status = std::array{"done", "skipped", "failed"}[static_cast<int>(outcome.status)];
    result[status] = result[status].get<Index>() + 1;
    Json file{{"input", outcome.input.string()}, {"output", outcome.output.string()}, {"status", status}};
    for (const std::string& notice : outcome.notices) console.notice(outcome.input.string() + ": " + notice);
    if (outcome.status == BatchOutcome::Status::Failed) {
      file["error"] = outcome.error;
      console.error(outcome.error);
    }
    result["files"].push_back(file);
  };
  runBatch(engine, batch, record, console.progress());
  result["device"] = engine.lastRun().device.id;
  result["plans_made"] = engine.memory().plansMade;
  console.report(result, {}, std::vector<std::string>{"done", "skipped", "failed", "device"});
}

}  // namespace fscope::cli
