#include <QClipboard>
#include <QCoreApplication>
#include <QDialog>
#include <QFileInfoList>
#include <QLineEdit>
#include <QLocale>
#include <QPushButton>

#include "core/recipe/recipe_json.h"
#include "tests/ui/window_test.h"

namespace fscope::ui {
namespace {

class Exports : public WindowTest {
 protected:
  Array exportAs(const QString& name) {
    user->type("exportPath", path(name), false);
    user->click("accept");
    return readFile(toPath(path(name))).array;
  }
};

TEST_F(Exports, TheDefaultIsTheCentredMagnitude) {
  open(twoWaves());
  user->click("exportButton");
  EXPECT_EQ(user->find<QLineEdit>("exportPath").text(), path("data-magnitude.tif"));
  user->click("accept");
  EXPECT_LT(largestDifference(readFile(toPath(path("data-magnitude.tif"))).array, shown(Role::Spectrum)),
            0.05);
  user->keys("Ctrl+E");
  EXPECT_EQ(user->find<QPushButton>("accept").text(), "Replace");
  user->choose("exportPart", "Phase");
  EXPECT_NEAR(exportAs("phase.npy").at((48 + 12) * 125 + 62 + 20).real(), 0.5, 1e-5);
  user->drop({path("data-magnitude.tif")});
  EXPECT_EQ(user->window.grid().panes().size(), 1);
  EXPECT_THAT(readoutAt(Role::Spectrum, user->pixelOfBin(12, 20)),
              ::testing::AllOf(Says("k (12, 20)"), Says("18000")));
}

TEST_F(Exports, ASavedSpectrumIsShownAsASpectrumAndInverts) {
  open(twoWaves());
  const Array magnitude = shown(Role::Spectrum);
  user->trigger("export");
  user->choose("exportPart", "Complex");
  user->click("exportHalf");
  user->type("exportPath", path("spectrum.nonsense"), false);
  EXPECT_FALSE(user->find<QPushButton>("accept").isEnabled());
  EXPECT_EQ(exportAs("spectrum.h5").shape(), Shape({96, 63}));
  user->drop({path("spectrum.h5")});
  EXPECT_THAT(user->textOf("facts"), Says("saved spectrum"));
  EXPECT_LT(largestDifference(shown(Role::Spectrum), magnitude), 0.05);
  EXPECT_LT(largestDifference(shown(Role::Image), twoWaves()), 1e-4);
  user->type("spacing-x", "2 nm");
  EXPECT_THAT(readoutAt(Role::Spectrum, user->pixelOfBin(0, 25)), Says("period 10 nm"));
}

TEST_F(Exports, ARecipeAndACopiedCommandGiveTheSameResult) {
  open(twoWaves(1), "it's a $file.npy");
  user->type("spacing-x", "0.3 nm");
  user->keys("S");
  user->click(user->pane(Role::Spectrum), user->pixelOfBin(12, 20));
  user->keys("W");
  user->click(user->pane(Role::Spectrum), user->pixelOfBin(-30, 9));
  user->trigger("add-low-pass");
  user->type("step-shortest", "0.7");
  const Array result = shown(Role::Result);
  user->keys("Ctrl+Shift+C");
  runShell(QApplication::clipboard()->text());
  EXPECT_LT(largestDifference(readFile(toPath(path("it's a $file-result.tif"))).array, result), 1e-4);
  user->trigger("saveRecipe");
  user->answerFileDialog(path("recipe"));
  write("plain.npy", twoWaves(1));
  runShell(say("cd {} && fscope run recipe.json plain.npy --out-dir out", folder.path()));
  const QFileInfoList made = QDir(path("out")).entryInfoList({"*.tif"});
  ASSERT_EQ(made.size(), 1);
  EXPECT_LT(largestDifference(readFile(toPath(made.front().filePath())).array, result), 1e-4);
  user->drop({path("plain.npy")});
  user->drop({path("recipe.json")});
  EXPECT_LT(largestDifference(shown(Role::Result), result), 1e-4);
}

TEST_F(Exports, ThePhaseIsMeasuredFromWhereTheScreenMeasuresIt) {
  Array impulse = wavesOf({8, 9}, {});
  impulse.values<float>()[4 * 9 + 4] = 1;
  open(impulse);
  user->click("centredPhase");
  user->trigger("export");
  user->choose("exportPart", "Real");
  user->type("exportPath", path("real.npy"));
  EXPECT_LT(largestDifference(readFile(toPath(path("real.npy"))).array, wavesOf({8, 9}, {}, 1)), 1e-6);
}

TEST_F(Exports, ADecimalCommaChangesNoFile) {
  const auto filesUnder = [&](const QLocale& locale, const QString& tag) {
    QLocale::setDefault(locale);
    restart();
    open(twoWaves(1));
    user->type("spacing-x", locale.toString(0.25) + " nm");
    user->trigger("add-spot");
    user->trigger("peaks");
    user->trigger("copyCommand");
    QByteArray all = QApplication::clipboard()->text().toUtf8();
    for (const auto& [action, name] :
         {std::pair("saveRecipe", ".json"), {"saveWorkspace", ".fsw"}, {"", ".csv"}}) {
      if (*action == 0)
        user->click("peaksCsv");
      else
        user->trigger(action);
      user->answerFileDialog(path(tag + name));
      all += contentOfFile(path(tag + name));
    }
    QLocale::setDefault(QLocale::c());
    return QString(all);
  };
  const QString neutral = filesUnder(QLocale::c(), "neutral");
  EXPECT_THAT(neutral, Says("0.25"));
  EXPECT_EQ(filesUnder(QLocale(QLocale::German), "german"), neutral);
}

TEST_F(Exports, AClickThatOutlastsItsFileWritesNothing) {
  open(twoWaves());
  user->trigger("export");
  user->type("exportPath", path("late.tif"), false);
  auto& dialog = user->find<QDialog>();
  user->session.close(&user->document());
  dialog.accept();
  user->settle();
  EXPECT_FALSE(isPresent(toPath(path("late.tif"))));
}

}  // namespace
}  // namespace fscope::ui
