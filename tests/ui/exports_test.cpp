#include <QClipboard>
#include <QCoreApplication>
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

TEST_F(Exports, AFigureHasItsPictureColourBarAndScaleBar) {
  open(wavesOf({64, 64}, {{{0, 1}}}));
  user->click(user->pane(Role::Image), user->pixelOf(Role::Image, 5, 5));
  user->choose("colourMap", "turbo");
  for (const char* name : {"figure.png", "figure.pdf"}) {
    user->trigger("exportFigure");
    user->answerFileDialog(path(name));
  }
  EXPECT_THAT(contentOfFile(path("figure.pdf")),
              ::testing::AllOf(Says("%PDF"), Says("/Subtype /Image"), Says("/Font")));
  const QImage figure(path("figure.png"));
  const auto runsOfColour = [&](int row) {
    int runs = 0;
    for (int column = 1; column < figure.width(); ++column) {
      const auto isColoured = [&](int at) { return figure.pixelColor(at, row).saturation() > 60; };
      runs += isColoured(column) && !isColoured(column - 1) ? 1 : 0;
    }
    return runs;
  };
  EXPECT_EQ(runsOfColour(figure.height() / 3), 2);
  int mostRuns = 0;
  for (int row = figure.height() / 2; row < figure.height(); ++row)
    mostRuns = std::max(mostRuns, runsOfColour(row));
  EXPECT_GT(mostRuns, 2) << "the scale bar interrupts the picture";
  EXPECT_EQ(figure.pixelColor(1, 1), QColor(Qt::white));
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

}  // namespace
}  // namespace fscope::ui
