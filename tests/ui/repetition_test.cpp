#include <QDir>
#include <QFile>

#include "core/recipe/recipe_json.h"
#include "tests/ui/window_test.h"
#include "ui/model/workspace.h"

namespace fscope::ui {
namespace {

class Repetition : public WindowTest {
 protected:
  Recipe savedRecipe() {
    user->trigger("saveRecipe");
    user->answerFileDialog(path("recipe.json"));
    const Recipe recipe = loadRecipe(toPath(path("recipe.json")), allMethods());
    QFile::remove(path("recipe.json"));
    return recipe;
  }

  void process(const QStringList& names) {
    user->trigger("processFiles");
    user->answerFileDialog('"' + names.join(R"(" ")") + '"');
    user->click("accept");
  }

  QStringList results() const { return QDir(path("results")).entryList(QDir::Files, QDir::Name); }
};

TEST_F(Repetition, TheMeasurementInViewGoesIntoTheRecipeAndOverManyFiles) {
  write("b.npy", wavesOf({96, 125}, {{{0, 25}}}, 0, 0.01));
  writeText("bad.npy", "\x93NUMPY");
  open(twoWaves(0.1), "a.npy");
  EXPECT_TRUE(savedRecipe().methods.empty());
  user->trigger("profile");
  EXPECT_EQ(savedRecipe().methods.at(0).name(), "profile");
  process({"a.npy", "b.npy", "bad.npy"});
  EXPECT_THAT(user->notices(), ::testing::AllOf(Says("2 of 3 files done"), Says("bad.npy")));
  ASSERT_EQ(results(), QStringList({"profile-summary.csv", "profile.csv"}));
  const QList<QByteArray> lines = contentOfFile(path("results/profile-summary.csv")).trimmed().split('\n');
  ASSERT_EQ(lines.size(), 4);
  EXPECT_NEAR(lines[2].split(',')[lines[0].split(',').indexOf("peak frequency (cycles/px)")].toDouble(), 0.2,
              0.01);
}

TEST_F(Repetition, AnImageThatAMethodMadeIsExportedAndMadeOfOtherFiles) {
  open(wavesOf({5, 7}, {}, 1, 1), "kernel.npy");
  open(twoWaves(0.1), "a.npy");
  user->fillIn(methodNamed("convolve"), "kernel.npy");
  user->click("methodOpen");
  const Array made = user->document().job().data();
  EXPECT_EQ(user->document().exportRecipe().output.layer, Layer::Image);
  process({"a.npy"});
  ASSERT_EQ(results().size(), 1) << user->notices().toStdString();
  EXPECT_LT(largestDifference(readFile(toPath(path("results/" + results().front()))).array, made), 1e-3);
}

TEST_F(Repetition, EachFileKeepsItsMethodThroughAWorkspace) {
  user->trigger("example-micrograph");
  user->trigger("ctf");
  user->type("method-voltage", "200");
  user->trigger("example-edge");
  user->type("method-voltage", "120");
  user->trigger("mtf");
  saveWorkspace(toPath(path("work.fsw")), user->session);
  restart();
  user->drop({path("work.fsw")});
  user->trigger("methods");
  EXPECT_THAT(user->textOf("methodNote"), Says("MTF50"));
  user->clickRow("files", 0);
  EXPECT_EQ(user->window.panels().shownWork().value().method.text("voltage"), "200");
}

}  // namespace
}  // namespace fscope::ui
