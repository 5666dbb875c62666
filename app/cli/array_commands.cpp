#include <numeric>

#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "core/analysis/peaks.h"
#include "core/data/statistics.h"
#include "core/files/files.h"

namespace fscope::cli {
namespace {

/// The region of a file, whose non-finite values stay unless --nan is given.
LoadedFile readAsItIs(const Arguments& arguments, Console& console) {
  const Recipe recipe = withOptions({}, arguments);
  const std::string& path = console.subject = arguments.operands.front();
  LoadedFile file = arguments.has("--nan") ? openInput(path, recipe.input, console.progress())
                                           : readFile(path, recipe.input.read, console.progress());
  console.notices(file.notices);
  file.array = file.array.cropped(recipe.findOr<RegionStep>().ranges);
  return file;
}

Json describeArray(const Array& array) {
  Json result{
      {"shape", array.shape()}, {"dtype", nameOf(array.type())}, {"complex", isComplex(array.type())}};
  for (const AxisScale& scale : array.calibration) {
    result["spacing"].push_back(scale.spacing ? Json(*scale.spacing) : Json());
    result["units"].push_back(scale.unit.empty() ? Json() : Json(scale.unit));
  }
  return result;
}

/// Runs a job's parts and reports what they took.
class Outcome {
 public:
  Outcome(Engine& engine, const Job& job, Console& console) : engine_(engine), job_(job), console_(console) {}

  void verify() {
    const Verification verification = engine_.verify(job_, console_.progress());
    tally();
    if (!verification.passed()) {
      fail("the round trip is off by {:.3g}, more than the {:.0e} that {} precision allows",
           verification.error, verification.tolerance, nameOf(job_.transform().precision));
    }
    result_["round_trip_error"] = verification.error;
  }

  void measureFilter() {
    const FilterReport report = engine_.filterReport(job_, console_.progress());
    tally();
    result_["energy_kept"] = report.energyKept;
    result_["psnr"] = report.psnr;
  }

  void save(const std::string& path, int pictureDepth) {
    console_.notices(saveOutput(engine_, job_, path, pictureDepth, console_.progress()));
    tally();
    result_["output"] = path;
  }

  void report() {
    describeRun(result_, engine_, job_);
    result_["slabs"] = slabs_;
    result_["predicted_peak_bytes"] = predictedBytes_;
    result_["peak_bytes"] = peakBytes_;
    result_["seconds"] = seconds_;
    console_.report(result_);
  }

 private:
  void tally() {
    const RunReport& run = engine_.lastRun();
    slabs_ = std::max(slabs_, run.slabs);
    predictedBytes_ = std::max(predictedBytes_, run.predictedPeakBytes);
    peakBytes_ = std::max(peakBytes_, run.recordedPeakBytes);
    seconds_ += run.seconds;
  }

  Engine& engine_;
  const Job& job_;
  Console& console_;
  Json result_ = Json::object();
  Index slabs_ = 1;
  Index predictedBytes_ = 0;
  Index peakBytes_ = 0;
  double seconds_ = 0;
};

/// With --inverse, the region is one of the spectrum as it is stored.
void prepareInverse(Array& data, Recipe& recipe, const Arguments& arguments, Console& console) {
  data = data.cropped(recipe.findOr<RegionStep>().ranges);
  recipe.remove<RegionStep>();
  recipe.output.layer = Layer::Result;
  if (recipe.find<InverseStep>() == nullptr)
    recipe.add(InverseStep{arguments.has("--shift"), arguments.has("--half"),
                           arguments.integer("--length").value_or(0)});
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
  Recipe recipe = withOptions(Recipe().add(TransformStep{basis}), arguments);
  Engine engine(engineOptions(arguments));
  LoadedFile file = openFile(engine, arguments.operands.front(), recipe.input, console);

  if (auto transform = recipe.findOr<TransformStep>(); transform.axes.empty()) {
    transform.axes.resize(file.array.rank());
    std::iota(transform.axes.begin(), transform.axes.end(), 0);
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
  }
  const Job job(file.array, recipe);
  // NumPy halves the axis that is listed last, and we the one that is stored last.
  const int listedLast = resolveAxes({recipe.findOr<TransformStep>().axes.back()}, job.calibration()).front();
  if (arguments.has("--half") && !job.data().spectrum && listedLast != job.transform().axes.back())
    fail<UsageError>("--half needs the axes in the array's order: --axes {}",
                     formatAxes(job.transform().axes, job.data().rank()));
  if (output) checkOutput(job, *output);
  Outcome outcome(engine, job, console);
  if (arguments.has("--verify")) outcome.verify();
  if (output) outcome.save(*output, 0);
  outcome.report();
}

}  // namespace

void showInfo(const Arguments& arguments, Console& console) {
  const LoadedFile file = readAsItIs(arguments, console);
  const Statistics found = statistics(file.array);
  Json result = describeArray(file.array);
  result["format"] = file.format;
  result["min"] = found.min;
  result["max"] = found.max;
  result["non_finite"] = found.nonFinite;
  if (!file.channels.empty()) result["channels"] = file.channels;
  if (const auto& record = file.array.spectrum) {
    result["spectrum"] = {
        {"basis", nameOf(record->basis)},   {"axes", formatAxes(record->axes, file.array.rank())},
        {"part", nameOf(record->part)},     {"norm", nameOf(record->norm)},
        {"shifted", record->shifted},       {"half", record->half},
        {"window", nameOf(record->window)}, {"original_shape", formatShape(record->originalShape)}};
  }
  console.report(result);
}

void convertFile(const Arguments& arguments, Console& console) {
  const auto output = arguments.text("--output");
  if (!output) fail<UsageError>("name an output (-o OUT)");
  LoadedFile file = readAsItIs(arguments, console);
  if (const auto precision = arguments.choice<Precision>("--precision"))
    file.array = file.array.converted(floatingType(*precision, isComplex(file.array.type())));
  if (const Index count = countNonFinite(file.array); count > 0)
    console.notice(
        fmt::format("{} non-finite values are kept as they are; --nan mean or --nan zero fills them", count));
  console.notices(saveArray(file.array, *output, file.pictureDepth, console.progress()));
  Json result = describeArray(file.array);
  result["output"] = *output;
  console.report(result);
}

void fourierTransform(const Arguments& arguments, Console& console) {
  transformFile(Basis::Fourier, arguments, console);
}

void cosineTransform(const Arguments& arguments, Console& console) {
  transformFile(Basis::Cosine, arguments, console);
}

void filterFile(const Arguments& arguments, Console& console) {
  const bool isCosine = arguments.choice("--basis", {"fft", "dct"}) == 1;
  Recipe recipe =
      withOptions(Recipe().add(TransformStep{isCosine ? Basis::Cosine : Basis::Fourier}), arguments);
  addMasks(recipe, arguments);
  recipe.output.layer = arguments.has("--removed") ? Layer::Removed : Layer::Result;
  const auto peakCount = arguments.integer("--remove-peaks", 1, mostPeaks);
  if (!recipe.hasMasks() && !peakCount)
    fail<UsageError>(
        "name a mask: --low-pass, --high-pass, --notch, --wedge, --remove-peaks, --keep or --threshold");
  Engine engine(engineOptions(arguments));
  const LoadedFile file = openFile(engine, arguments.operands.front(), recipe.input, console);
  Job job = makeJob(file.array, recipe, console);
  const auto output = arguments.text("--output");
  if (output) checkOutput(job, *output);

  if (peakCount) {
    const std::vector<Peak> peaks = findPeaks(engine, job, static_cast<int>(*peakCount), console.progress());
    if (std::ssize(peaks) < *peakCount)
      console.notice(fmt::format("only {} peaks stand above the background", peaks.size()));
    for (const Peak& peak : peaks) recipe.add(spotAt(peak, job, maskStyle(arguments).soft));
    job = Job(file.array, recipe);
    // The windowed spectrum is of no more use, and would add to the peak.
    engine.forget(file.array);
  }
  Outcome outcome(engine, job, console);
  if (output) outcome.save(*output, file.pictureDepth);
  outcome.measureFilter();
  outcome.report();
}

}  // namespace fscope::cli
