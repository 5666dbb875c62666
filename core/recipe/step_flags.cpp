#include "core/recipe/step_flags.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "core/data/text.h"
#include "core/parameters/typed_values.h"
#include "core/recipe/recipe_json.h"

namespace fscope {
namespace {

/// How one kind of step is typed.
struct Spelling {
  std::vector<Flag> flags;
  std::function<void(const Arguments&, Recipe&)> read;
  /// What it writes is used only if reading that gives the step back.
  std::function<void(Operation, Arguments&)> write;
};

bool isStyle(const Parameter& parameter) { return parameter.key == "keep" || parameter.key == "soft"; }

/// All masks take their edge from --soft.
Operation withSoftEdge(Operation operation, const Arguments& arguments) {
  for (const Parameter& parameter : parametersOf(operation)) {
    if (parameter.key == "soft") arguments.apply(parameter);
  }
  return operation;
}

/// One flag, with the step's parameters between commas.
Spelling regular(Operation kind, std::string name = {}) {
  const auto listed = [](Operation& operation) {
    std::vector<Parameter> parameters = parametersOf(operation);
    std::erase_if(parameters, isStyle);
    return parameters;
  };
  if (name.empty()) name = fmt::format("--{}", aboutOf(kind).name);
  const std::vector<Parameter> own = listed(kind);
  std::string value = flagOf(own.front()).value;
  if (own.size() > 1) {
    value.clear();
    for (const Parameter& parameter : own)
      value += fmt::format("{}{}", value.empty() ? "" : ",", parameter.key);
  } else if (own.front().spec.none && !own.front().spec.none->empty()) {
    value = fmt::format("{}|{}", *own.front().spec.none, value);
  }
  const Flag flag{name, value, std::string(aboutOf(kind).summary),
                  hasShape(stageOf(kind)) || stageOf(kind) == Stage::Factor};
  const auto parse = [=](const std::string& typed) {
    Operation step = kind;
    const std::vector<Parameter> parameters = listed(step);
    const auto pieces = parameters.size() > 1 ? split(typed, ',') : std::vector<std::string_view>{typed};
    if (pieces.size() != parameters.size()) fail("it takes {}", flag.value);
    for (std::size_t index = 0; index < pieces.size(); ++index) parameters[index].read(pieces[index]);
    validate(step);
    return step;
  };
  return {{flag},
          [=](const Arguments& arguments, Recipe& recipe) {
            std::vector<Operation> steps = arguments.each(name, parse);
            if (!flag.isRepeatable && !steps.empty()) steps.erase(steps.begin(), steps.end() - 1);
            for (const Operation& step : steps) recipe.add(withSoftEdge(step, arguments));
          },
          [=](Operation step, Arguments& arguments) {
            std::string typed;
            for (const Parameter& parameter : listed(step))
              typed += (typed.empty() ? "" : ",") + parameter.text();
            arguments.flags[name] = {typed};
          }};
}

/// A flag for each parameter, by default named after it. They change the step that the recipe has.
template <class Kind>
Spelling oneForEach(const std::map<std::string_view, std::string>& renamed = {}) {
  const auto nameFor = [=](const Parameter& parameter) {
    return renamed.contains(parameter.key) ? renamed.at(parameter.key) : parameter.flag();
  };
  Kind usual;
  std::vector<Flag> flags;
  for (const Parameter& parameter : parametersOf(usual))
    flags.emplace_back(flagOf(parameter)).name = nameFor(parameter);
  return {flags,
          [=](const Arguments& arguments, Recipe& recipe) {
            if (std::ranges::none_of(flags, [&](const Flag& flag) { return arguments.has(flag.name); }))
              return;
            Kind step = recipe.findOr<Kind>();
            for (const Parameter& parameter : parametersOf(step))
              arguments.apply(parameter, nameFor(parameter));
            recipe.add(step);
          },
          [=](Operation step, Arguments& arguments) {
            Kind defaults;
            for (const Parameter& parameter : parametersOf(step)) {
              if (parameter.text() != parametersOf(defaults).named(parameter.key).text())
                arguments.describe(parameter, nameFor(parameter));
            }
          }};
}

/// A flag without a value, for the step as it is given here.
Spelling switchedOn(const Operation& step) {
  const std::string name = fmt::format("--{}", aboutOf(step).name);
  return {{{name, "", std::string(aboutOf(step).summary)}},
          [=](const Arguments& arguments, Recipe& recipe) {
            if (arguments.has(name)) recipe.add(step);
          },
          [=](const Operation&, Arguments& arguments) { arguments.flags[name]; }};
}

void readNotches(const Arguments& arguments, Recipe& recipe) {
  for (const std::vector<double>& numbers : arguments.each("--notch", parseNumbers)) {
    require(numbers.size() >= 2, "--notch takes a bin and a radius, such as 30,-40,3");
    recipe.add(
        withSoftEdge(SpotStep{{numbers.begin(), numbers.end() - 1}, "bin", numbers.back()}, arguments));
  }
}

void writeNotch(const Operation& step, Arguments& arguments) {
  const auto& spot = std::get<SpotStep>(step);
  arguments.flags["--notch"] = {fmt::format("{},{}", fmt::join(spot.centre, ","), spot.radius)};
}

/// Cut-offs in units that do not convert become two rings, of which the second removes the long periods.
void readBand(const Arguments& arguments, Recipe& recipe) {
  const auto low = arguments.get("--low-pass", parsePeriod);
  const auto high = arguments.get("--high-pass", parsePeriod);
  const auto factor = low && high ? unitFactor(high->unit, low->unit) : std::nullopt;
  const auto add = [&](const RingStep& ring) { recipe.add(withSoftEdge(ring, arguments)); };
  if (low) add({low->value, factor ? std::optional(high->value * *factor) : std::nullopt, low->unit});
  if (high && !factor)
    add(low ? RingStep{high->value, {}, high->unit, {}} : RingStep{{}, high->value, high->unit});
}

void writeBand(const Operation& step, Arguments& arguments) {
  const auto& ring = std::get<RingStep>(step);
  if (ring.shortest) arguments.flags["--low-pass"] = {formatPeriod({*ring.shortest, ring.unit})};
  if (ring.longest) arguments.flags["--high-pass"] = {formatPeriod({*ring.longest, ring.unit})};
}

/// The steps whose released flags do not follow the pattern. Those with no flags go by --step.
std::map<std::string_view, Spelling> irregularSpellings() {
  return {{TransformStep::about.name, oneForEach<TransformStep>()},
          {InverseStep::about.name, {}},
          {RegionStep::about.name, regular(RegionStep{}, "--roi")},
          {AverageStep::about.name, oneForEach<AverageStep>({{"frames", "--average"}})},
          {SpotStep::about.name,
           {{{"--notch", "KY,KX,R", "Remove a disc around a signed bin, and its mirror", true}},
            readNotches,
            writeNotch}},
          {RingStep::about.name,
           {{{"--low-pass", "4px",
              "Keep periods longer than this, given with its unit; or frequencies below, as 8Hz"},
             {"--high-pass", "20nm", "Keep periods shorter than this. With --low-pass, a band"}},
            readBand,
            writeBand}},
          {LatticeStep::about.name, {}},
          {BrushStep::about.name, {}},
          {RectangleStep::about.name, {}},
          {UndersampleStep::about.name, oneForEach<UndersampleStep>()},
          {DenoiseStep::about.name, switchedOn(DenoiseStep{})},
          {KeepLargestStep::about.name, regular(KeepLargestStep{}, "--keep")}};
}

/// In the order of Operation.
const std::vector<Spelling>& spellings() {
  static const auto all = [] {
    const auto irregular = irregularSpellings();
    std::vector<Spelling> list;
    for (const Operation& kind : allSteps()) {
      const auto found = irregular.find(aboutOf(kind).name);
      list.push_back(found != irregular.end() ? found->second : regular(kind));
    }
    return list;
  }();
  return all;
}

std::vector<Flag> flagsOfSteps(bool masks) {
  std::vector<Flag> flags;
  for (const Operation& kind : allSteps()) {
    if (isMask(kind) == masks) std::ranges::copy(spellings()[kind.index()].flags, std::back_inserter(flags));
  }
  return flags;
}

/// Whether `own` gives exactly this step, also beside the flags that are there already.
bool saysAll(const Spelling& spelling, const Arguments& own, const Operation& operation,
             const Arguments& others) {
  for (const Flag& flag : spelling.flags) {
    if (!flag.isRepeatable && others.has(flag.name)) return false;
  }
  try {
    Recipe read;
    spelling.read(own, read);
    return read.steps == std::vector{Step{operation}};
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::vector<Flag> preparationFlags() {
  std::vector<Flag> flags = flagsOfSteps(false);
  flags.push_back({"--step", "JSON", "Any step of a recipe", true});
  return flags;
}

std::vector<Flag> maskFlags() {
  std::vector<Flag> flags = flagsOfSteps(true);
  flags.push_back({"--soft", "W", "Width of the masks' edges in bins. Default 2; 0 is a hard edge"});
  return flags;
}

void readStepFlags(const Arguments& arguments, Recipe& recipe) {
  for (const Spelling& spelling : spellings()) {
    if (spelling.read) spelling.read(arguments, recipe);
  }
  for (const Step& step : arguments.each("--step", stepFromText)) {
    if (step.enabled) recipe.add(step.operation);
  }
  for (const Step& step : recipe.steps) validate(step.operation);
}

void writeStepFlags(const Operation& operation, const Job& job, Arguments& arguments) {
  Operation step = operation;
  // With tiles, the job's bins are not those of the filter.
  if (auto* spot = std::get_if<SpotStep>(&step); spot != nullptr && job.transform().tile == 0) {
    spot->centre = job.binsOf(spot->centre, spot->unit);
    spot->unit = "bin";
  }
  if (OtherInput* file = fileOf(step)) file->array = {};
  const Spelling& spelling = spellings()[step.index()];
  Arguments own;
  if (spelling.write) spelling.write(step, own);
  if (!spelling.write || !saysAll(spelling, own, step, arguments))
    own.flags = {{"--step", {stepToText({operation})}}};
  for (const auto& [flag, values] : own.flags)
    std::ranges::copy(values, std::back_inserter(arguments.flags[flag]));
}

}  // namespace fscope
