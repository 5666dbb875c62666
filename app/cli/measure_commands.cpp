#include "app/cli/commands.h"
#include "app/cli/options.h"
#include "core/analysis/comparison.h"
#include "core/analysis/peaks.h"
#include "core/analysis/profile.h"
#include "core/data/orientation.h"
#include "core/data/text.h"
#include "core/files/files.h"
#include "core/io/atomic_file.h"

namespace fscope::cli {
namespace {

/// The engine, the job and the second array of a command that measures.
struct Measurement {
  Measurement(const Arguments& arguments, Console& console)
      : recipe(withOptions({}, arguments)),
        engine(engineOptions(arguments)),
        job(makeJob(openFile(engine, arguments.operands.front(), inputOf(0, arguments), console).array,
                    recipe, console)),
        other(job.data()) {
    if (arguments.operands.size() == 1) return;
    other = inAxisOrderOf(openFile(engine, arguments.operands.back(), inputOf(1, arguments), console).array,
                          other);
    console.subject = arguments.operands.front() + " and " + arguments.operands.back();
  }

  /// A raw layout is for the file without a header, if only one has none.
  Input inputOf(std::size_t index, const Arguments& arguments) const {
    Input input = recipe.input;
    if (input.read.raw && hasHeader(arguments.operands[index]) &&
        !std::ranges::all_of(arguments.operands, hasHeader))
      input.read.raw.reset();
    return input;
  }

  Recipe recipe;
  Engine engine;
  Job job;
  Array other;
};

void checkTableOutput(const Arguments& arguments) {
  const auto output = arguments.text("--output");
  if (output && !lowerCase(*output).ends_with(".csv"))
    fail<UsageError>("a table is written as .csv, not as {}", *output);
}

/// A table that goes to a file is not printed too.
void reportTable(Json result, const Table& table, std::vector<std::string> keys,
                 const Measurement& measurement, const Arguments& arguments, Console& console) {
  const auto output = arguments.text("--output");
  if (output) {
    writeTextFile(*output, toCsv(table));
    result["output"] = *output;
  }
  result["frequency_unit"] = "1/" + result["unit"].get<std::string>();
  describeRun(result, measurement.engine, measurement.job);
  keys.insert(keys.end(), {"output", "device"});
  console.report(result, output ? "" : toText(table), keys);
}

}  // namespace

void showProfile(const Arguments& arguments, Console& console) {
  checkTableOutput(arguments);
  Measurement measurement(arguments, console);
  if (measurement.job.transform().stored)
    console.notice("a saved spectrum is measured as it is, with no further window");
  const Profile profile = (arguments.has("--angular") ? angularProfile : radialProfile)(
      measurement.engine, measurement.job, console.progress());
  reportTable({{"unit", profile.unit},
               {profile.angular ? "angle" : "frequency", profile.position},
               {"psd", profile.psd},
               {"power", profile.power},
               {"count", profile.count},
               {"nyquist", profile.nyquist}},
              toTable(profile), {"nyquist"}, measurement, arguments, console);
}

void showPeaks(const Arguments& arguments, Console& console) {
  checkTableOutput(arguments);
  const auto count = static_cast<int>(arguments.integer("--count", 1, mostPeaks).value_or(10));
  Measurement measurement(arguments, console);
  const Job& job = measurement.job;
  const std::vector<Peak> peaks = findPeaks(measurement.engine, job, count, console.progress());
  if (peaks.empty()) console.notice("no peak stands above the background");
  Json result{{"unit", requireMetric(job.calibration(), job.transform().axes).unit},
              {"peaks", Json::array()}};
  for (const Peak& peak : peaks) {
    result["peaks"].push_back({{"bin", peak.frequency.bin},
                               {"frequency", peak.frequency.cycles},
                               {"period", peak.period()},
                               {"angle", peak.frequency.angle},
                               {"amplitude", peak.amplitude},
                               {"contrast", peak.contrast}});
  }
  reportTable(result, toTable(peaks, job), {}, measurement, arguments, console);
}

void showShellCorrelation(const Arguments& arguments, Console& console) {
  checkTableOutput(arguments);
  Measurement measurement(arguments, console);
  const ShellCorrelation curve =
      shellCorrelation(measurement.engine, measurement.job, measurement.other, console.progress());
  Json result{{"unit", curve.unit},
              {"frequency", curve.frequency},
              {"correlation", curve.correlation},
              {"count", curve.count},
              {"half_bit", curve.halfBit}};
  for (const auto& [threshold, period] : curve.resolutions)
    result["resolution"][threshold] = period ? Json(*period) : Json();
  reportTable(result, toTable(curve), {"unit", "resolution"}, measurement, arguments, console);
}

void showShift(const Arguments& arguments, Console& console) {
  Measurement measurement(arguments, console);
  Engine& engine = measurement.engine;
  const Job& job = measurement.job;
  const std::vector<double> shift = measureShift(engine, job, measurement.other, console.progress()).samples;
  Json result{{"shift", shift}};
  if (const auto metric = findMetric(job.calibration(), job.transform().axes);
      metric && metric->unit != "px") {
    std::vector<double> distance(shift.size());
    for (std::size_t index = 0; index < metric->spacing.size(); ++index) {
      const int axis = job.transform().axes[index];
      distance[axis] = shift[axis] * metric->spacing[index];
    }
    result["distance"] = distance;
    result["unit"] = metric->unit;
  }
  if (const auto output = arguments.text("--output")) {
    console.notices(saveArray(correlation(engine, job, measurement.other, console.progress()), *output, 0,
                              console.progress()));
    result["output"] = *output;
  }
  describeRun(result, engine, job);
  console.report(result);
}

}  // namespace fscope::cli
