#include "app/python/own_commands.h"

#include "app/commands/array_io.h"
#include "app/commands/options.h"
#include "core/batch/input.h"
#include "core/methods/methods.h"
#include "core/pipeline/mask_table.h"
#include "core/report/report_json.h"

namespace fscope::python {

Json describeCommands(const std::vector<commands::Command>& all) {
  Json list = Json::array();
  for (const commands::Command& command : all) {
    Json flags = Json::array();
    for (const commands::FlagGroup& group : command.groups) {
      for (const Flag& flag : group.flags)
        flags.push_back({{"name", flag.name},
                         {"value", flag.value},
                         {"help", flag.help},
                         {"is_repeatable", flag.isRepeatable}});
    }
    const auto& [name, help, fewest, most] = command.operands;
    list.push_back(
        {{"name", command.name},
         {"summary", command.summary},
         {"example", command.example},
         {"operands", {{"name", name}, {"help", help}, {"fewest", fewest}, {"most", most}}},
         {"flags", flags},
         {"array_flag", command.arrayFlag},
         {"second_flag", command.secondFlag},
         {"gives", std::array{"only array", "also array", "numbers"}[static_cast<int>(command.gives)]}});
  }
  Json steps = Json::array();
  for (const Operation& step : allSteps()) steps.push_back(aboutOf(step).name);
  Json methods = Json::array();
  for (const Method& method : allMethods()) {
    if (method.info().takes != MethodInfo::Takes::Nothing) methods.push_back(method.name());
  }
  return {{"version", FSCOPE_VERSION}, {"commands", list}, {"steps", steps}, {"methods", methods}};
}

void applyRecipe(const Recipe& recipe, const Arguments& arguments, const std::string& kept,
                 commands::Console& console) {
  const Batch batch{.recipe = commands::withOptions(recipe, arguments, console)};
  const std::string output = arguments.text("--output").value_or(kept), &name = arguments.operands.at(0);
  require(batch.recipe.writesOutput() || output == kept,
          "the recipe has only methods, and no output of its own; Recipe.run writes their arrays and tables");
  Engine& engine = console.engine(commands::engineOptions(arguments));
  const LoadedFile file = commands::openFile(engine, name, batch.recipe.input, console);
  const Job job(file.array, batch.recipe);
  Json result = Json::object();
  if (batch.recipe.writesOutput()) {
    console.notices(axisNotices(job));
    console.notices(maskNotices(job));
    commands::deliverOutput(engine, job, output, file.pictureDepth, console);
    result["output"] = output;
  }
  for (std::size_t index = 0; const Method& method : batch.recipe.methods) {
    std::vector<std::string> notices;
    std::vector<std::filesystem::path> paths = otherPathsOf(method);
    paths.emplace_back(name);
    const std::vector<Array> others =
        openOthers(method, {batch.recipe.input, paths}, notices, console.progress());
    const Report report =
        engine.measure(method, {job, others, method.info().outputsImage()}, console.progress());
    console.notices(notices);
    console.notices(report.notices);
    const std::string label = batch.labelOf(index++);
    result["results"][label] = reportToJson(report);
    if (!report.image.empty()) commands::deliver(report.image, kept + label, 0, console);
  }
  console.notices(engine.takeNotices());
  result["device"] = engine.lastRun().device.id;
  console.report(result);
}

}  // namespace fscope::python
