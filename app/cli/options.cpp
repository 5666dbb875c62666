#include "app/cli/options.h"

#include "core/data/orientation.h"
#include "core/data/text.h"
#include "core/files/files.h"
#include "core/recipe/recipe_json.h"

namespace fscope::cli {
namespace {

void readRawLayout(ReadOptions& read, const Arguments& arguments) {
  const auto shape = arguments.get("--shape", parseShape);
  const auto type = arguments.choice<SampleType>("--dtype");
  if (!shape && !type && !arguments.has("--offset") && !arguments.has("--byte-order") &&
      !arguments.has("--order"))
    return;
  if (!shape || !type) fail<UsageError>("raw samples need both --shape and --dtype");
  read.raw = {*shape, *type, arguments.integer("--offset", 0, Index{1} << 60).value_or(0),
              arguments.choice("--byte-order", {"little", "big"}) == 1,
              arguments.choice("--order", {"C", "F"}) == 1};
}

/// An open end is not known here, so each range gives both.
RegionStep parseRegion(const std::string& text) {
  RegionStep region;
  for (const std::string_view piece : split(text, ',')) {
    const auto ends = split(piece, ':');
    const auto begin = trim(ends.front()).empty() ? 0 : parseInteger(ends.front());
    const auto end = parseInteger(ends.back());
    if (ends.size() != 2 || !begin || !end) fail("'{}' is not a range; write it like 10:74", piece);
    region.ranges.push_back({*begin, *end});
  }
  validate(region);
  return region;
}

std::pair<double, std::string> parsePeriod(const std::string& text) {
  const auto quantity = parseQuantity(text);
  const auto unit = quantity ? findUnit(quantity->second) : std::nullopt;
  if (!quantity || quantity->first <= 0 || quantity->second.empty() || (unit && unit->unit.empty()))
    fail("'{}' is not a period or a frequency with its unit; write it like 4px, 20nm or 8Hz", text);
  if (!unit) return *quantity;
  const double value = quantity->first * unit->factor;
  return unit->unit.starts_with("1/") ? std::pair(1 / value, reciprocalUnit(unit->unit))
                                      : std::pair(value, unit->unit);
}

void addBand(Recipe& recipe, const Arguments& arguments) {
  const auto low = arguments.get("--low-pass", parsePeriod);
  const auto high = arguments.get("--high-pass", parsePeriod);
  const MaskStyle keeping{true, maskStyle(arguments).soft};
  const auto factor = low && high ? unitFactor(high->second, low->second) : std::nullopt;
  if (low)
    recipe.add(RingStep{low->first, factor ? std::optional(high->first * *factor) : std::nullopt, low->second,
                        keeping});
  if (!high || factor) return;
  recipe.add(low ? RingStep{high->first, {}, high->second, maskStyle(arguments)}
                 : RingStep{{}, high->first, high->second, keeping});
}

}  // namespace

EngineOptions engineOptions(const Arguments& arguments) {
  return {.device = arguments.text("--device").value_or("auto"),
          .memoryLimit = arguments.get("--memory-limit", parseBytes).value_or(0)};
}

Recipe withOptions(Recipe recipe, const Arguments& arguments) {
  ReadOptions& read = recipe.input.read;
  read.channel = arguments.text("--channel").value_or(read.channel);
  read.dataset = arguments.text("--dataset").value_or(read.dataset);
  read.spacing = arguments.get("--spacing", parseSpacing).value_or(read.spacing);
  if (const auto axes = arguments.get("--frames", parseAxes)) {
    if (axes->size() > 1) fail<UsageError>("--frames takes one axis");
    read.frames = axes->front();
  }
  readRawLayout(read, arguments);
  recipe.input.nan = arguments.choice<NanPolicy>("--nan").value_or(recipe.input.nan);
  recipe.output.part = arguments.choice<Part>("--part").value_or(recipe.output.part);

  auto transform = recipe.findOr<TransformStep>();
  transform.axes = arguments.get("--axes", parseAxes).value_or(transform.axes);
  transform.block = arguments.integer("--block").value_or(transform.block);
  if (const auto norm = arguments.choice<Norm>("--norm")) transform.norm = norm;
  if (const auto precision = arguments.choice<Precision>("--precision")) transform.precision = precision;
  recipe.add(transform);
  if (const auto region = arguments.get("--roi", parseRegion)) recipe.add(*region);
  if (const auto trend = arguments.choice<Trend>("--detrend")) recipe.add(DetrendStep{*trend});
  if (const auto window = arguments.choice<WindowKind>("--window")) recipe.add(WindowStep{*window});
  if (arguments.has("--pad"))
    recipe.add(PadStep{arguments.text("--pad") == "fast" ? Shape() : *arguments.get("--pad", parseShape)});
  if (arguments.has("--tile") || arguments.has("--average"))
    recipe.add(AverageStep{arguments.integer("--tile", 2).value_or(0), arguments.has("--average")});
  for (const Step& step : arguments.each("--step", stepFromJson)) {
    if (step.enabled) recipe.add(step.operation);
  }
  for (const Step& step : recipe.steps) validate(step.operation);
  return recipe;
}

MaskStyle maskStyle(const Arguments& arguments) {
  return {false, arguments.number("--soft").value_or(MaskStyle{}.soft)};
}

void addMasks(Recipe& recipe, const Arguments& arguments) {
  addBand(recipe, arguments);
  for (const std::vector<double>& numbers : arguments.each("--notch", parseNumbers)) {
    if (numbers.size() < 2) fail<UsageError>("--notch takes a bin and a radius, such as 30,-40,3");
    recipe.add(SpotStep{{numbers.begin(), numbers.end() - 1}, "bin", numbers.back(), maskStyle(arguments)});
  }
  for (const std::vector<double>& numbers : arguments.each("--wedge", parseNumbers)) {
    if (numbers.size() != 2) fail<UsageError>("--wedge takes an angle and a width in degrees, such as 90,10");
    recipe.add(WedgeStep{numbers[0], numbers[1], maskStyle(arguments)});
  }
  if (const auto share = arguments.number("--keep")) recipe.add(KeepLargestStep{*share});
  if (const auto level = arguments.number("--threshold")) recipe.add(ThresholdStep{*level});
  for (const Step& step : recipe.steps) validate(step.operation);
}

LoadedFile openFile(Engine& engine, const std::string& path, const Input& input, Console& console) {
  console.subject = path;
  std::error_code notAFile;
  if (const auto bytes = std::filesystem::file_size(path, notAFile); !notAFile)
    engine.anticipate(static_cast<Index>(bytes));
  LoadedFile file = openInput(path, input, console.progress());
  console.notices(file.notices);
  return file;
}

Job makeJob(const Array& data, const Recipe& recipe, Console& console) {
  Job job(data, recipe);
  const std::vector<int>& axes = job.transform().axes;
  if (std::ssize(axes) < data.rank() && recipe.findOr<TransformStep>().axes.empty() && !data.spectrum) {
    console.notice(fmt::format("the data are treated as frames, over {}; --axes chooses otherwise",
                               formatAxes(axes, data.rank())));
  }
  if (const auto notice = obliqueCellNotice(data, axes)) console.notice(*notice);
  return job;
}

void describeRun(Json& result, const Engine& engine, const Job& job) {
  result["axes"] = Json::array();
  for (const int axis : job.transform().axes) result["axes"].push_back(axisName(axis, job.data().rank()));
  result["precision"] = nameOf(job.transform().precision);
  result["device"] = engine.lastRun().device.id;
  result["device_name"] = engine.lastRun().device.name;
}

}  // namespace fscope::cli
