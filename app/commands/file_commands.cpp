#include "app/commands/array_io.h"
#include "app/commands/commands.h"
#include "app/commands/options.h"
#include "core/batch/input.h"
#include "core/batch/output.h"
#include "core/data/axes.h"
#include "core/data/statistics.h"

namespace fscope::commands {
namespace {

/// The region of a file, whose non-finite values stay unless --nan is given.
LoadedFile readAsItIs(const Recipe& start, const Arguments& arguments, Console& console) {
  const Recipe recipe = withOptions(start, arguments, console);
  const std::string& path = console.subject = arguments.operands.front();
  LoadedFile file = openNamed(path, recipe.input, console, arguments.has("--nan"));
  file.array = file.array.cropped(recipe.findOr<RegionStep>().ranges);
  return file;
}

}  // namespace

Json describeArray(const Array& array) {
  Json result{
      {"shape", array.shape()}, {"dtype", nameOf(array.type())}, {"complex", isComplex(array.type())}};
  for (const AxisScale& scale : array.calibration) {
    result["spacing"].push_back(scale.spacing ? Json(*scale.spacing) : Json());
    result["units"].push_back(scale.unit.empty() ? Json() : Json(scale.unit));
    result["kinds"].push_back(nameOf(kindOf(scale)));
  }
  return result;
}

void showInfo(const Arguments& arguments, Console& console) {
  const LoadedFile file = readAsItIs(findingSignals(), arguments, console);
  const Statistics found = statistics(file.array, console.progress());
  Json result = describeArray(file.array);
  result["format"] = file.format;
  result["min"] = found.min;
  result["max"] = found.max;
  result["non_finite"] = found.nonFinite;
  if (!file.channels.empty()) result["channels"] = file.channels;
  for (const auto& [name, value] : arguments.has("--metadata") ? file.metadata : Metadata())
    result["metadata"].push_back(fmt::format("{}: {}", name, value));
  if (const auto& record = file.array.spectrum) {
    result["spectrum"] = {{"basis", nameOf(record->basis)},
                          {"axes", formatAxes(record->axes, file.array.rank())},
                          {"part", nameOf(record->part)},
                          {"norm", nameOf(record->norm)},
                          {"shifted", record->shifted},
                          {"half", record->half},
                          {"averaged", record->averaged},
                          {"window", nameOf(record->window)},
                          {"original_shape", formatShape(record->originalShape)}};
  }
  console.report(result);
}

void convertFile(const Arguments& arguments, Console& console) {
  const auto output = arguments.text("--output");
  if (!output) fail<UsageError>("name an output (-o OUT)");
  LoadedFile file = readAsItIs({}, arguments, console);
  if (const auto precision = arguments.choice<Precision>("--precision"))
    file.array = inPrecision(file.array, *precision);
  if (const Index count = isInteger(file.array.type()) ? 0 : file.array.bounds(console.progress()).nonFinite;
      count > 0)
    console.notice(
        fmt::format("{} non-finite values are kept as they are; --nan mean or --nan zero fills them", count));
  deliver(file.array, *output, file.pictureDepth, console);
  Json result = describeArray(file.array);
  result["output"] = *output;
  console.report(result);
}

}  // namespace fscope::commands
