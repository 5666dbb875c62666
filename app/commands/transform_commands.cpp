#include "app/commands/array_io.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "core/batch/output.h"
#include "core/data/axes.h"
#include "core/pipeline/mask_table.h"

namespace fscope::commands {
namespace {

void save(Engine& engine, const Job& job, const std::string& path, int pictureDepth, Json& result,
          Console& console, FilterReport* report = nullptr) {
  deliverOutput(engine, job, path, pictureDepth, console, report);
  result["output"] = path;
}

/// Adds where the job ran and what it took, and prints it all.
void reportRun(Engine& engine, const Job& job, Json result, Console& console) {
  console.notices(engine.takeNotices());
  const RunReport& runs = engine.allRuns();
  result["axes"] = Json::array();
  for (const int axis : job.transform().axes) result["axes"].push_back(axisName(axis, job.data().rank()));
  result["precision"] = nameOf(job.transform().precision);
  result["device"] = runs.device.id;
  result["device_name"] = runs.device.name;
  result["slabs"] = runs.slabs;
  result["predicted_peak_bytes"] = runs.predictedPeakBytes;
  result["peak_bytes"] = runs.recordedPeakBytes;
  result["disk_bytes"] = runs.diskBytes;
  result["seconds"] = runs.seconds;
  console.report(std::move(result));
}

bool hasCentredOrigin(const Arguments& arguments) {
  return arguments.choice("--origin", {"corner", "centre"}) == 1;
}

/// With --inverse, the region is one of the spectrum as it is stored.
void prepareInverse(Array& data, Recipe& recipe, const Arguments& arguments, Console& console) {
  data = data.cropped(recipe.findOr<RegionStep>().ranges);
  recipe.remove<RegionStep>();
  recipe.output.layer = Layer::Result;
  if (recipe.find<InverseStep>() == nullptr)
    recipe.add(InverseStep{arguments.has("--shift"), arguments.has("--half"),
                           arguments.integer("--length").value_or(0), hasCentredOrigin(arguments)});
  if (!data.spectrum) return;
  if (data.spectrum->window != WindowKind::None)
    console.notice(fmt::format("the spectrum was taken with --window {}, which its inverse still carries",
                               nameOf(data.spectrum->window)));
  const bool isTold = arguments.has("--axes") || arguments.has("--norm") || arguments.has("--block") ||
                      recipe.findOr<InverseStep>() != InverseStep{};
  if (isTold || data.spectrum->basis != recipe.findOr<TransformStep>().basis)
    console.notice("the file records how it was transformed, and that is followed rather than the options");
}

void transformFile(Basis basis, const Arguments& arguments, Console& console) {
  const auto output = arguments.text("--output");
  const bool isInverse = arguments.has("--inverse");
  if (!output && !arguments.has("--verify")) fail<UsageError>("name an output (-o OUT), or ask for --verify");
  if (arguments.has("--length") && !(isInverse && arguments.has("--half")))
    fail<UsageError>("--length is only for --inverse --half");
  Recipe recipe = withOptions(Recipe().add(TransformStep{basis}), arguments, console);
  Engine& engine = console.engine(engineOptions(arguments));
  LoadedFile file = openFile(engine, arguments.operands.front(), recipe.input, console);

  if (auto transform = recipe.findOr<TransformStep>(); transform.axes.empty()) {
    transform.axes = axesFrom(0, file.array.rank());
    recipe.add(transform);
  }
  if (isInverse) {
    prepareInverse(file.array, recipe, arguments, console);
  } else {
    if (file.array.spectrum)
      console.notice("the file is a spectrum already; --inverse would transform it back");
    file.array.spectrum.reset();
    recipe.output.shift = arguments.has("--shift");
    recipe.output.half = arguments.has("--half");
    recipe.output.centredPhase = hasCentredOrigin(arguments);
  }
  const Job job(file.array, recipe);
  // NumPy halves the axis that is listed last, and we the one that is stored last.
  const int listedLast = resolveAxes({recipe.findOr<TransformStep>().axes.back()}, job.calibration()).front();
  if (arguments.has("--half") && !job.data().spectrum && listedLast != job.transform().axes.back())
    fail<UsageError>("--half needs the axes in the array's order: --axes {}",
                     formatAxes(job.transform().axes, job.data().rank()));
  if (output && console.keptArray(*output) == nullptr) checkOutput(job, *output);
  Json result = Json::object();
  if (arguments.has("--verify"))
    result["round_trip_error"] =
        engine.measure(methodNamed("verify"), {job}, console.progress()).get<double>("round_trip_error");
  if (output) save(engine, job, *output, 0, result, console);
  reportRun(engine, job, result, console);
}

}  // namespace

void fourierTransform(const Arguments& arguments, Console& console) {
  transformFile(Basis::Fourier, arguments, console);
}

void cosineTransform(const Arguments& arguments, Console& console) {
  transformFile(Basis::Cosine, arguments, console);
}

void filterFile(const Arguments& arguments, Console& console) {
  Recipe recipe = withOptions(findingSignals(), arguments, console);
  recipe.output.layer = arguments.has("--removed") ? Layer::Removed : Layer::Result;
  require(recipe.hasMasks(),
          "name a mask, such as --low-pass, --notch or --remove-peaks; `fscope filter --help` lists all");
  Engine& engine = console.engine(engineOptions(arguments));
  const LoadedFile file = openFile(engine, arguments.operands.front(), recipe.input, console);
  const Job job(file.array, recipe);
  console.notices(axisNotices(job));
  console.notices(maskNotices(job));
  Json result = Json::object();
  FilterReport report;
  if (const auto output = arguments.text("--output"))
    save(engine, job, *output, file.pictureDepth, result, console, &report);
  report = engine.filterReport(job, console.progress(), report);
  result["energy_kept"] = report.energyKept();
  result["psnr"] = report.psnr();
  reportRun(engine, job, result, console);
}

}  // namespace fscope::commands
