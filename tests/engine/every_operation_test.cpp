// All that must hold for any step and any method. Their editors are walked in tests/ui.
#include "tests/support/every_operation.h"

#include <unistd.h>

#include <fstream>

#include "core/batch/output.h"
#include "core/data/text.h"
#include "core/recipe/command.h"
#include "core/recipe/recipe_json.h"
#include "core/recipe/step_flags.h"
#include "core/report/table_text.h"
#include "tests/support/on_every_device.h"
#include "tests/support/supplied.h"

namespace fscope::testing {
namespace {

using std::filesystem::path;

/// A step or a method that works on a file.
struct Example {
  std::string name;
  Recipe recipe;
  Array data = exampleData();

  bool isMethod() const { return !recipe.methods.empty(); }

  /// A step's output is the report's image.
  Report on(Engine& engine, const Array& other, const Progress& progress = {}) const {
    const Job job(data, recipe);
    if (!isMethod()) return {.image = engine.output(job, progress)};
    const Method& method = recipe.methods.front();
    return engine.measure(method, {job, exampleOthers(method, other)}, progress);
  }
};

std::vector<Example> everyExample(const std::string& factorsPath = "factors.tif") {
  std::vector<Example> examples;
  for (const Operation& step : exampleSteps(factorsPath)) {
    // A mean over tiles has no phase.
    const Part part = std::holds_alternative<AverageStep>(step) ? Part::Power : Part::Complex;
    examples.push_back({std::string(aboutOf(step).name), withPart(Recipe().add(step), part)});
  }
  for (const Method& method : exampleMethods()) {
    if (method.info().takes != MethodInfo::Takes::Nothing)
      examples.push_back({method.name(), {.methods = {method}}, exampleDataFor(method)});
  }
  const TransformStep extending{.edges = Edges::Extend};
  examples.push_back({"radial edges", Recipe().add(extending).add(GaussianStep{})});
  examples.push_back({"margins", Recipe().add(extending).add(WedgeStep{}).add(SpotStep{{-6, 10}})});
  examples.push_back({"overlap", Recipe()
                                     .add(TransformStep{.basis = Basis::Cosine, .block = 3, .overlap = true})
                                     .add(ThresholdStep{1})});
  return examples;
}

Operation unread(Operation step) {
  if (OtherInput* file = fileOf(step)) file->array = {};
  return step;
}

std::vector<double> numbersOf(const Report& report) {
  std::vector<double> numbers;
  for (const Column& column : report.flattened().columns) {
    if (const auto* cells = std::get_if<std::vector<double>>(&column.cells))
      numbers.insert(numbers.end(), cells->begin(), cells->end());
  }
  return numbers;
}

void expectSame(const Report& actual, const Report& expected) {
  const std::vector<double> numbers = numbersOf(actual), right = numbersOf(expected);
  ASSERT_TRUE(!right.empty() || !expected.image.empty());
  ASSERT_EQ(numbers.size(), right.size());
  for (std::size_t index = 0; index < right.size(); ++index)
    ASSERT_THAT(numbers[index],
                ::testing::NanSensitiveDoubleNear(
                    right[index], 1e-6 * std::abs(std::isnan(right[index]) ? 0 : right[index]) + 1e-10));
  if (!expected.image.empty()) {
    EXPECT_TRUE(isClose(actual.image, expected.image, 1e-10));
  }
}

TEST_ON_EVERY_DEVICE(EveryOperation);

TEST_P(EveryOperation, GivesWhatTheCpuGivesInThePredictedMemory) {
  const Array other = exampleData(2);
  for (const Example& example : everyExample()) {
    SCOPED_TRACE(example.name);
    SetUp();
    Engine cpu({.device = "cpu"});
    expectSame(example.on(engine(), other), example.on(cpu, other));
    EXPECT_EQ(engine().allRuns().recordedPeakBytes, engine().allRuns().predictedPeakBytes);
    EXPECT_EQ(engine().lastRun().device.isGpu(), GetParam() != "cpu");
    engine().forget(example.data);
    engine().forget(other);
    for (Operation mask : example.recipe.masks())
      engine().forget(fileOf(mask) != nullptr ? fileOf(mask)->array : other);
    EXPECT_EQ(engine().memory().ours.current, 0);
  }
}

TEST_P(EveryOperation, GivesTheSameFromAFileInPiecesAndThroughTheDisk) {
  const Array other = exampleData(2);
  if (GetParam() == "cpu") engine().setDevice("cpu", 400'000);
  for (Example& example : everyExample()) {
    SCOPED_TRACE(example.name);
    Engine cpu({.device = "cpu"});
    const Report expected = example.on(cpu, other);
    const BoundHost bound(400'000);
    example.data = CountedSupply(example.data).array;
    expectSame(example.on(engine(), other), expected);
  }
  EXPECT_TRUE(GetParam() != "cpu" ||
              (engine().allRuns().diskBytes > 0 && engine().allRuns().recordedPeakBytes <= 400'000));
}

TEST_P(EveryOperation, CanBeCancelledAtAnyStageAndThenGivesItsResult) {
  const Array other = exampleData(2);
  for (const Example& example : everyExample()) {
    SCOPED_TRACE(example.name);
    const Report expected = example.on(engine(), other);
    for (const int stopAt : {0, 1, 2, 3, 8}) {
      engine().forgetAll();
      std::stop_source source;
      if (stopAt == 0) source.request_stop();
      int reports = 0;
      const Progress progress{source.get_token(), [&](std::string_view, double) {
                                if (++reports == stopAt) source.request_stop();
                              }};
      try {
        example.on(engine(), other, progress);
        EXPECT_LE(reports, stopAt - (stopAt == 0 ? 1 : 0));
      } catch (const Cancelled&) {
        expectSame(example.on(engine(), other), expected);
      }
    }
  }
}

TEST(EveryDeclaration, SurvivesJsonAndTyping) {
  for (Example& example : everyExample()) {
    for (Step& step : example.recipe.steps) step.operation = unread(step.operation);
    EXPECT_EQ(recipeFromText(recipeToText(example.recipe), allMethods()), example.recipe) << example.name;
  }
  const auto check = [](const About& about, const Parameters& parameters) {
    EXPECT_FALSE(about.title.empty() || about.summary.empty()) << about.name;
    for (const Parameter& parameter : parameters) {
      const std::string typed = parameter.text();
      parameter.read(typed);
      EXPECT_EQ(parameter.text(), typed);
      EXPECT_FALSE(parameter.spec.help.empty()) << about.name << " " << parameter.key;
    }
  };
  for (Operation& step : exampleSteps()) check(aboutOf(step), parametersOf(step));
  for (Method& method : exampleMethods()) check(method.info().about, method.parameters());
}

TEST(EveryDeclaration, OfAStepSurvivesItsFlags) {
  const Job job(exampleData(), {});
  for (const Operation& step : exampleSteps()) {
    Arguments arguments;
    writeStepFlags(step, job, arguments);
    Recipe read;
    readStepFlags(arguments, read);
    EXPECT_EQ(read, Recipe().add(unread(step))) << aboutOf(step).name;
    const bool hasNoFlag =
        std::ranges::count(split("inverse lattice brush rectangle", ' '), aboutOf(step).name) > 0;
    EXPECT_EQ(arguments.has("--step"), hasNoFlag) << aboutOf(step).name;
  }
}

TEST(EveryDeclaration, CopiedAsACommandGivesTheSameFile) {
  const path folder = path(::testing::TempDir()) / fmt::format("fscope-commands-{}", getpid());
  create_directories(folder);
  const std::string program = read_symlink(path("/proc/self/exe")).replace_filename("fscope");
  const Array other = exampleData(2);
  writeFile(folder / "b.tif", other);
  writeFile(folder / "factors.tif", exampleFactors());
  for (const Example& example : everyExample(folder / "factors.tif")) {
    SCOPED_TRACE(example.name);
    const Array& data = example.data;
    writeFile(folder / "a.tif", data);
    Engine engine({.device = "cpu"});
    const Report expected = example.on(engine, other);
    const path output = folder / (expected.image.empty() ? "out.csv" : "out.npy");
    std::vector<std::string> words = commandWords(Job(data, example.recipe), folder / "a.tif", output);
    if (example.isMethod()) {
      Method method = example.recipe.methods.front();
      for (const Parameter& input : method.otherInputs())
        input.read(input.spec.needsFlag ? "" : (folder / "b.tif").string());
      words = commandWords(Job(data, {}), method, folder / "a.tif", output);
    }
    const std::string line = commandLine(words).substr(std::string_view("fscope").size());
    const int status = std::system(fmt::format("'{}'{} --device cpu >/dev/null", program, line).c_str());
    ASSERT_EQ(WEXITSTATUS(status), expected.holds ? 0 : 3) << line;
    if (!expected.image.empty()) {
      EXPECT_TRUE(isClose(readFile(output).array.squeezed(), expected.image.squeezed())) << line;
    } else {
      std::ifstream written(output, std::ios::binary);
      EXPECT_EQ(std::string(std::istreambuf_iterator<char>(written), {}),
                toCsv(expected.table.value_or(expected.flattened())))
          << line;
    }
  }
  remove_all(folder);
}

}  // namespace
}  // namespace fscope::testing
