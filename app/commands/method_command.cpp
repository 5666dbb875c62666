#include "app/commands/array_io.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "core/batch/batch_tables.h"
#include "core/batch/input.h"
#include "core/batch/output.h"
#include "core/data/text.h"
#include "core/io/atomic_file.h"
#include "core/report/report_json.h"

namespace fscope::commands {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// Where the table goes: nothing for the terminal, "-" for CSV on it, or a file that can be written.
std::optional<std::string> tableOutput(const Arguments& arguments) {
  auto output = arguments.text("--output");
  if (output == "-") {
    require(!arguments.has("--json"), "standard output takes either the CSV (-o -) or the JSON (--json)");
  } else if (output) {
    if (!lowerCase(*output).ends_with(".csv"))
      fail<UsageError>("a table is written as .csv, not as {}", *output);
    atPlace(*output, [&] { checkDestination(*output); });
  }
  return output;
}

/// A table that goes to a file is not printed too.
void present(Report report, const std::optional<std::string>& output, Console& console) {
  console.notices(report.notices);
  console.heed(report);
  if (output == "-") return console.printCsv(report.table ? *report.table : report.flattened());
  if (output) {
    report.table ? saveTable(*report.table, *output, console.progress())
                 : saveTable(report.flattened(), *output);
    report.values.push_back({"output", "output", "", *output});
  }
  console.report(report, !output);
}

/// The last operands stand for the further inputs that have no flag.
void takeOtherInputs(Method& method, Paths& files, const Arguments& arguments) {
  std::vector<Parameter> open = method.otherInputs();
  std::erase_if(open,
                [&](const Parameter& input) { return input.spec.needsFlag || arguments.has(input.flag()); });
  if (open.empty()) return;
  const bool isMany = arguments.has("--list") || files.size() > open.size() + 1;
  for (std::size_t index = 0; index < open.size(); ++index) {
    if (!isMany && index + 1 < files.size())
      open[index].read(files[index + 1].string());
    else if (open[index].spec.isRequired || (isMany && !arguments.has("--out-dir")))
      fail<UsageError>("{} takes two files, or many with the second given by {}", method.name(),
                       open[index].flag());
  }
  if (!isMany) files.resize(1);
}

void measureOne(const Method& method, const Recipe& recipe, const std::string& path,
                const Arguments& arguments, Console& console) {
  const MethodInfo& info = method.info();
  const bool outputIsImage =
      info.outputsImage() && arguments.has("--output") && arguments.text("--output") != "-";
  const auto image = arguments.text(outputIsImage ? "--output" : std::string(info.imageFlag));
  require(image || info.measures, "name an output (-o OUT)");
  const auto table = outputIsImage ? std::nullopt : tableOutput(arguments);
  if (image && console.keptArray(*image) == nullptr) checkWritable(*image, {1, 1}, SampleType::UInt8);
  Paths paths = otherPathsOf(method);
  paths.insert(paths.begin(), path);
  const InputOptions options(recipe.input, paths);
  Engine& engine = console.engine(engineOptions(arguments));
  const Job job(openFile(engine, path, options.forFile(path), console).array, recipe);
  console.subject.clear();
  std::vector<std::string> notices;
  const std::vector<Array> others = openOthers(method, options, notices, console.progress());
  console.notices(notices);
  for (const auto& each : paths)
    console.subject += (console.subject.empty() || each.empty() ? "" : " and ") + each.string();

  Report report = engine.measure(method, {job, others, image.has_value()}, console.progress());
  console.notices(engine.takeNotices());
  report.values.push_back({.key = "predicted_peak_bytes", .data = engine.allRuns().predictedPeakBytes});
  report.values.push_back({.key = "peak_bytes", .data = engine.allRuns().recordedPeakBytes});
  if (image) {
    console.subject.clear();
    deliver(report.image, *image, 0, console);
    const std::string key(outputIsImage ? "output" : info.imageFlag.substr(2));
    report.values.push_back({key, key, "", *image});
  }
  if (arguments.has("--summary")) report.table.reset();
  present(std::move(report), table, console);
}

void measureMany(const Method& method, Recipe recipe, const Paths& files, const Arguments& arguments,
                 Console& console) {
  const bool measures = method.info().measures;
  require(measures || arguments.has("--out-dir"), "name a folder for the outputs (--out-dir DIR)");
  require(measures || !arguments.has("--output"), "many outputs go to a folder (--out-dir DIR), not to -o");
  requireFiles(files, console);
  if (const std::string flag(method.info().imageFlag); arguments.has(flag))
    fail<UsageError>("{} is for one file at a time", flag);
  const auto output = tableOutput(arguments);
  recipe.methods = {method};
  Engine& engine = console.engine(engineOptions(arguments, std::ssize(files)));
  const Batch batch = batchOf(recipe, files, arguments);
  BatchTables tables(batch, arguments.has("--summary"));
  const Table& table = tables.of(0);
  Json entries = Json::array();
  const auto record = [&](const BatchResult& result) {
    console.tellOf(result);
    if (output || !console.printsJson) tables.add(result);
    if (!console.printsJson || result.status == BatchResult::Status::Skipped) return;
    Json& entry = entries.emplace_back(Json{{"input", result.input.string()}});
    if (const auto& report = result.measured[0].report) entry.update(reportToJson(*report));
    if (!result.error.empty()) entry["error"] = result.error;
    if (result.error.empty() && !result.images[0].empty()) entry["output"] = result.images[0].string();
    entry["notices"] = result.notices;
  };
  runBatch(engine, batch, record, console.progress());
  if (output == "-") return console.printCsv(table);
  Json result{{"files", entries}};
  if (output) {
    saveTable(table, *output, console.progress());
    result["output"] = *output;
  }
  if (!output && !console.printsJson) console.printTable(table);
  console.report(result, std::vector<std::string>{"output"});
}

}  // namespace

void runMethod(Method method, Arguments arguments, Console& console) {
  const bool takesFiles = method.info().takes != MethodInfo::Takes::Nothing;
  const Arguments given = arguments;
  const Parameters parameters = method.parameters();
  if (!takesFiles && !arguments.operands.empty())
    arguments.flags[parameters.front().flag()] = arguments.operands;
  for (const Parameter& parameter : parameters) {
    arguments.apply(parameter);
    // A step that has a flag of the same name does not get it.
    arguments.flags.erase(parameter.flag());
  }
  method.body().check();
  if (!takesFiles) {
    const auto output = tableOutput(arguments);
    Engine& engine = console.engine(engineOptions(arguments));
    const Report report = engine.measure(method, {}, console.progress());
    console.notices(engine.takeNotices());
    return present(report, output, console);
  }
  Paths files = filesOf(arguments);
  takeOtherInputs(method, files, given);
  const Recipe recipe = withOptions(findingSignals(), arguments, console);
  takeGivenInputs(method, recipe.input, console);
  if (files.size() > 1 || arguments.has("--list") || arguments.has("--out-dir"))
    measureMany(method, recipe, files, arguments, console);
  else
    measureOne(method, recipe, files.front().string(), arguments, console);
}

}  // namespace fscope::commands
