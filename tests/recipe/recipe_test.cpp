#include "core/recipe/command.h"
#include "core/recipe/recipe_json.h"
#include "tests/support/on_every_device.h"

namespace fscope::testing {
namespace {

Recipe ofVersionOne() {
  return {.input = {{"green", "/a/b", {{0.5, "nm"}}, RawLayout{{4, 5}, SampleType::Int16, 7, true, true}},
                    NanPolicy::Mean},
          .steps = {{TransformStep{Basis::Cosine, {-2, -1}, Norm::Forward, Precision::Double, 8}},
                    {InverseStep{true, true, 11}, false},
                    {RegionStep{{{1, 9}, {0, 4}}}},
                    {DetrendStep{Trend::Plane}},
                    {WindowStep{WindowKind::Tukey}},
                    {PadStep{{16, 32}}},
                    {AverageStep{4, true}},
                    {SpotStep{{0.1, -0.25}, "px", 2.5, {true, 0}}},
                    {RingStep{4, 20, "nm"}},
                    {WedgeStep{30, 5}},
                    {LatticeStep{{{6, 1}, {-2, 7}}}},
                    {KeepLargestStep{0.25}},
                    {ThresholdStep{1.5}}},
          .output = {Layer::Removed, Part::Magnitude, true, true, ".tif"}};
}

Recipe ofVersionTwo() {
  Recipe recipe{.steps = {{RemovePeaksStep{5, 1}}},
                .methods = {methodNamed("profile").with("roi", "0:8,0:8;8:16,0:8"),
                            methodNamed("fsc").with("with", "/data/b.mrc")}};
  recipe.input.read.frames = -1;
  recipe.input.read.spacing = {{2, "s", AxisKind::Time}, {0.5, "um"}};
  return recipe;
}

TEST(Recipes, SurviveJson) {
  for (const Recipe& recipe : {ofVersionOne(), ofVersionTwo()})
    EXPECT_EQ(recipeFromText(recipeToText(recipe), allMethods()), recipe);
}

TEST(Recipes, EveryVersionOpensWhole) {
  Recipe first = ofVersionOne();
  first.input.thinFrames = true;
  EXPECT_EQ(loadRecipe(FSCOPE_FIXTURES "/recipes/version-1.json", allMethods()), first);
  EXPECT_EQ(loadRecipe(FSCOPE_FIXTURES "/recipes/version-2.json", allMethods()), ofVersionTwo());
}

TEST(Recipes, DamageIsNamed) {
  const auto changed = [](const std::string& from, const std::string& to) {
    return [=] {
      std::string text = recipeToText(ofVersionOne());
      recipeFromText(text.replace(text.find(from), from.size(), to), allMethods());
    };
  };
  EXPECT_THAT(changed("\"radius\"", "\"radios\""), failsWith("radios"));
  EXPECT_THAT(changed("tukey", "turkey"), failsWith("turkey"));
  EXPECT_THAT(changed("2.5", "-2.5"), failsWith("radius"));
  EXPECT_THAT(changed("2.5", "\"2.5\""), failsWith("radius"));
  EXPECT_THAT(changed("\"version\": 2", "\"version\": 99"), failsWith("99"));
  EXPECT_THAT(changed("{", std::string(100000, '[')), ::testing::Throws<Error>());
  std::string manyKeys = "{";
  for (int key = 0; key < 101; ++key) manyKeys += fmt::format(R"("{}": {{}},)", key);
  EXPECT_THAT(changed("{", manyKeys), failsWith("more than 100 keys"));
}

TEST(Recipes, AStackIsTreatedAsFrames) {
  const auto axesOf = [](const Shape& shape, const Calibration& scales) {
    Array data(shape, SampleType::UInt8, nullptr);
    data.calibration = scales;
    return Job(data, {}).transform().axes;
  };
  const AxisScale mm{1, "mm"};
  EXPECT_EQ(axesOf({64, 64, 64}, {mm, mm, mm}), (std::vector{0, 1, 2}));
  EXPECT_EQ(axesOf({7, 64, 64}, {mm, mm, mm}), (std::vector{1, 2}));
  EXPECT_EQ(axesOf({64, 64, 64}, {{}, mm, mm}), (std::vector{1, 2}));
  EXPECT_EQ(axesOf({64, 64, 64}, {{1, "s"}, mm, mm}), (std::vector{1, 2}));
}

TEST(Recipes, ACommandQuotesWhatAShellWouldRun) {
  const Job job(noise({8, 8}, SampleType::UInt8), Recipe().add(RingStep{4}));
  EXPECT_EQ(commandLine(commandWords(job, "-it's $(x).png", "out.npy")),
            "fscope filter './-it'\\''s $(x).png' -o out.npy --axes y,x --low-pass 4px");
}

TEST(Recipes, NoCommandDropsThatTheDataAreASpectrum) {
  const auto wordsFor = [](std::string_view method, const InverseStep& step) {
    const Job job(noise({8, 8}, SampleType::Complex64), Recipe().add(step));
    return commandWords(job, methodNamed(method), "k.npy", "out.npy");
  };
  EXPECT_EQ(wordsFor("kspace", InverseStep::centred()).front(), "kspace");
  EXPECT_THROW(wordsFor("kspace", {}), Error);
  EXPECT_THROW(wordsFor("peaks", InverseStep::centred()), Error);
}

}  // namespace
}  // namespace fscope::testing
