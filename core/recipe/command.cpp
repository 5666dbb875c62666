#include "core/recipe/command.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/recipe/input_flags.h"
#include "core/recipe/recipe_json.h"
#include "core/recipe/step_flags.h"

namespace fscope {
namespace {

Arguments inputArguments(const Job& job) {
  Input input = job.recipe().input;
  if (isInteger(job.data().type())) input.nan = NanPolicy::Error;
  Arguments arguments;
  writeInputFlags(input, arguments);
  return arguments;
}

/// The steps that prepare the transform, with the axes named, since commands differ in their defaults.
Arguments preparingArguments(const Job& job, bool forFilter) {
  Recipe recipe;
  for (const Step& step : job.recipe().steps) {
    if (step.enabled && !isMask(step.operation)) recipe.add(step.operation);
  }
  auto transform = recipe.findOr<TransformStep>();
  transform.axes = job.transform().axes;
  for (int& axis : transform.axes) axis -= job.data().rank();
  if (!forFilter) transform.overlap = false;
  if (!forFilter || transform.basis == Basis::Cosine || job.transform().stored) transform.edges = Edges::Wrap;
  recipe.add(job.data().spectrum ? TransformStep{.precision = transform.precision} : transform);
  if (job.data().spectrum) recipe.remove<InverseStep>();
  if (forFilter) recipe.remove<WindowStep>().remove<DetrendStep>().remove<AverageStep>();
  if (forFilter && job.transform().tile > 0) recipe.remove<PadStep>();
  std::erase(recipe.steps, Step{TransformStep{}});
  std::erase(recipe.steps, Step{AverageStep{}});
  std::erase(recipe.steps, Step{RegionStep{}});
  Arguments arguments;
  for (const Step& step : recipe.steps) writeStepFlags(step.operation, job, arguments);
  return arguments;
}

std::vector<std::string> wordsOf(const std::string& command, const std::string& inputPath,
                                 const std::string& outputPath, const Arguments& arguments) {
  const auto asPath = [](const std::string& path) { return path.starts_with('-') ? "./" + path : path; };
  std::vector<std::string> words{command, asPath(inputPath), "-o", asPath(outputPath)};
  std::ranges::copy(arguments.flagWords(), std::back_inserter(words));
  return words;
}

std::string shellWord(const std::string& word) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:";
  const bool isFlag = word.starts_with("--");
  const auto isPlain = [&](char letter) {
    return plain.find(letter) != std::string_view::npos || (isFlag && letter == '=');
  };
  if (!word.empty() && std::ranges::all_of(word, isPlain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

std::vector<std::string> commandWords(const Job& job, const std::string& inputPath,
                                      const std::string& outputPath) {
  const Recipe& recipe = job.recipe();
  const Layer layer = job.outputLayer();
  const bool isStored = job.transform().stored.has_value();
  const bool isCosine = job.transform().basis == Basis::Cosine;
  Arguments arguments = inputArguments(job);
  if (layer == (isStored ? Layer::Spectrum : Layer::Image))
    return wordsOf("convert", inputPath, outputPath, arguments);

  const bool filters =
      layer == Layer::Removed || (layer == Layer::Result && (recipe.hasMasks() || !isStored));
  arguments.flags.merge(preparingArguments(job, filters).flags);
  const auto addIf = [&](bool condition, const char* flag) {
    if (condition) arguments.flags[flag];
  };
  if (recipe.output.part != Part::Complex) arguments.flags["--part"] = {nameOf(recipe.output.part)};
  if (!filters) {
    arguments.flags.erase("--basis");
    addIf(isStored, "--inverse");
    addIf(!isStored && !isCosine && recipe.output.shift, "--shift");
    addIf(!isStored && !isCosine && recipe.output.half, "--half");
    if (!isStored && !isCosine && recipe.output.centredPhase) arguments.flags["--origin"] = {"centre"};
    return wordsOf(isCosine ? "dct" : "fft", inputPath, outputPath, arguments);
  }
  for (const Operation& mask :
       recipe.hasMasks() ? recipe.masks() : std::vector<Operation>{KeepLargestStep{1}})
    writeStepFlags(mask, job, arguments);
  // A search for peaks heeds the trend and the tiles, and a stored spectrum its window. A filter has no flags
  // for them.
  for (const Step& step : recipe.steps) {
    const bool guidesSearch = std::holds_alternative<DetrendStep>(step.operation) ||
                              std::holds_alternative<AverageStep>(step.operation);
    const bool apodises = isStored && std::holds_alternative<WindowStep>(step.operation);
    if (step.enabled && (apodises || (guidesSearch && recipe.find<RemovePeaksStep>() != nullptr)))
      arguments.flags["--step"].push_back(stepToText(step));
  }
  addIf(layer == Layer::Removed, "--removed");
  return wordsOf("filter", inputPath, outputPath, arguments);
}

std::vector<std::string> commandWords(const Job& job, Method method, const std::string& inputPath,
                                      const std::string& outputPath) {
  const auto* inverse = job.data().spectrum ? nullptr : job.recipe().find<InverseStep>();
  if (inverse != nullptr && !(method.info().takesKSpace && *inverse == InverseStep::centred()))
    fail("fscope {} cannot be told to read the data as this spectrum; save the recipe, for fscope run",
         method.name());
  Arguments arguments = inputArguments(job);
  const auto heeded = split(method.info().stepFlags, ' ');
  for (const auto& [flag, values] : preparingArguments(job, false).flags) {
    if (flag == "--precision" || std::ranges::count(heeded, flag) > 0) arguments.flags[flag] = values;
  }
  if (method.info().choosesAxes && job.recipe().findOr<TransformStep>().axes.empty())
    arguments.flags.erase("--axes");
  for (const Parameter& parameter : method.parameters()) arguments.describe(parameter);
  std::vector<std::string> words = wordsOf(method.name(), inputPath, outputPath, arguments);
  if (!method.info().imageFlag.empty() && !outputPath.ends_with(".csv")) words[2] = method.info().imageFlag;
  return words;
}

std::string commandLine(const std::vector<std::string>& words) {
  std::string line = "fscope";
  for (const std::string& word : words) line += " " + shellWord(word);
  return line;
}

}  // namespace fscope
