#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QEventLoop>
#include <QFile>
#include <QFileInfo>
#include <QFileInfoList>
#include <QMenu>

#include "core/recipe/recipe_json.h"
#include "core/report/table_text.h"
#include "tests/ui/window_test.h"
#include "ui/model/workspace.h"

namespace fscope::ui {
namespace {

class Storage : public WindowTest {
 protected:
  WindowOptions remembering() const { return {toPath(path("config/settings.json")), path("state")}; }

  void doSomeWork() {
    open(twoWaves());
    user->keys("S");
    user->click(user->pane(Role::Spectrum), user->pixelOfBin(12, 20));
    user->wheel(user->pane(Role::Spectrum), user->pixelOfBin(12, 20), 3);
    user->choose("colourMap", "magma");
    steps = user->document().recipe().steps;
    view = user->document().view();
  }

  void expectThatWork() {
    EXPECT_EQ(user->document().recipe().steps, steps);
    EXPECT_EQ(user->document().view(), view);
    EXPECT_EQ(staleness(*user), "");
  }

  void saveWorkspaceAs(const QString& name) {
    user->keys("Ctrl+S");
    user->answerFileDialog(path(name));
  }

  void choose(const QString& name, int entry) {
    QMenu& menu = *user->window.findChild<QMenu*>(name);
    menu.popup({});
    user->click(menu, menu.actionGeometry(menu.actions().at(entry)).center());
  }

  std::vector<Step> steps;
  ViewState view;
};

TEST_F(Storage, AWorkspaceBringsBackFilesStepsAndViews) {
  user->trigger("example-stripes");
  user->session.opener().adopt(wavesOf({5, 6}, {}, 8), "In memory");
  doSomeWork();
  saveWorkspaceAs("work");
  restart();
  user->drop({path("work.fsw")});
  ASSERT_EQ(user->session.documents().size(), 3);
  expectThatWork();
  user->clickRow("files", 1);
  EXPECT_EQ(shown(Role::Image).at(0).real(), 8);
}

TEST_F(Storage, AFileThatHasMovedLosesNoStep) {
  doSomeWork();
  saveWorkspaceAs("work.fsw");
  ASSERT_TRUE(QFile::rename(path("data.npy"), path("moved.npy")));
  restart();
  user->drop({path("work.fsw")});
  EXPECT_THAT(user->notices(), Says("data.npy"));
  saveWorkspace(toPath(path("again.fsw")), user->session);
  EXPECT_EQ(loadWorkspace(toPath(path("again.fsw"))).entries.at(0).recipe.steps, steps);
  user->click("remedy-Locate…");
  user->answerFileDialog(path("moved.npy"));
  expectThatWork();
}

TEST_F(Storage, ADamagedWorkspaceNamesTheProblem) {
  doSomeWork();
  saveWorkspaceAs("work.fsw");
  const QByteArray whole = contentOfFile(path("work.fsw"));
  const auto changed = [&](const char* from, const char* to) { return QByteArray(whole).replace(from, to); };
  for (const auto& [content, cause] : {std::pair(whole.left(whole.size() / 2), "not valid JSON"),
                                       {changed("\n  \"version\": 2", "\"version\": 7"), "version 7"},
                                       {changed("magma", "mauve"), "mauve"},
                                       {changed("radius", "radios"), "radios"},
                                       {QByteArray("[1]"), "not a"}}) {
    user->drop({writeText("bad.fsw", content)});
    EXPECT_THAT(user->window.notices().texts().back(), ::testing::AllOf(Says("bad.fsw"), Says(cause)));
  }
  EXPECT_EQ(user->session.documents().size(), 1);
  EXPECT_EQ(user->document().recipe().steps, steps);
}

TEST_F(Storage, WorkIsOfferedAfterACrashButNotAfterQuitting) {
  restart(remembering());
  doSomeWork();
  const auto isKept = [&] {
    const QFileInfoList copies = QDir(path("state")).entryInfoList({"unsaved-*.fsw"});
    return !copies.empty() && contentOfFile(copies.front().filePath()).contains("magma");
  };
  const QDeadlineTimer deadline(std::chrono::seconds(60));
  while (!isKept() && !deadline.hasExpired()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  EXPECT_EQ(Driver(testEngine(gpu), remembering()).notices(), "") << "a running window's work is not offered";
  restart(remembering());  // The window goes without being closed.
  user->click("remedy-Restore");
  expectThatWork();
  user->keys("Ctrl+Q");
  restart(remembering());
  EXPECT_EQ(user->notices(), "");
  choose("sessions", 0);
  expectThatWork();
}

TEST_F(Storage, ClosedFilesComeBackInTurnWithTheirStepsAndData) {
  restart(remembering());
  user->session.opener().adopt(wavesOf({5, 6}, {}, 8), "In memory");
  doSomeWork();
  user->keys("Ctrl+W");
  user->keys("Ctrl+W");
  restart(remembering());
  user->keys("Ctrl+Shift+T");
  EXPECT_EQ(shown(Role::Image).at(0).real(), 8);
  user->keys("Ctrl+Shift+T");
  expectThatWork();
  user->keys("Ctrl+Shift+T");
  EXPECT_EQ(user->session.documents().size(), 2);
  user->keys("Ctrl+W");
  choose("recent", 0);
  expectThatWork();
}

TEST_F(Storage, AClosedFileThatCannotBeKeptIsOfferedAtOnce) {
  restart({.stateFolder = writeText("occupied", "")});
  doSomeWork();
  user->keys("Ctrl+W");
  user->click("remedy-Reopen");
  expectThatWork();
}

TEST_F(Storage, TheLatestTwentySessionsAreKeptWithTheirData) {
  for (int run = 0; run < 22; ++run) {
    Session session({.device = "cpu"});
    Recovery recovery(session, path("state"));
    session.opener().adopt(wavesOf({5, 6}, {}, run), "In memory");
    recovery.finish();
  }
  EXPECT_EQ(QDir(path("state")).entryList(QDir::AllEntries | QDir::NoDotAndDotDot).size(), 2 * 20);
  restart(remembering());
  for (const int age : {0, 19}) {
    choose("sessions", age);
    EXPECT_EQ(shown(Role::Image).at(0).real(), 21 - age);
  }
}

TEST_F(Storage, TheSessionsOfTheFirstReleaseAreOffered) {
  ASSERT_TRUE(QDir().mkpath(path("state")));
  for (const char* name : {"last-session.fsw", "unsaved-0123abcd.fsw"})
    writeText(say("state/{}", name), contentOfFile(inSources("tests/fixtures/workspaces/version-1.fsw")));
  writeText("state/matrix.txt", contentOfFile(inSources("tests/fixtures/workspaces/matrix.txt")));
  restart(remembering());
  user->click("remedy-Restore");
  choose("sessions", 1);
  EXPECT_EQ(user->session.documents().size(), 4);
  EXPECT_EQ(step<SpotStep>().radius, 4);
}

TEST_F(Storage, TwoWindowsShareTheRecentFiles) {
  restart(remembering());
  Driver(testEngine(gpu), remembering()).drop({write("other.npy", twoWaves())});
  open(twoWaves());
  EXPECT_THAT(loadSettings(remembering().settingsFile).recentFiles,
              ::testing::ElementsAre(toPath(path("data.npy")), toPath(path("other.npy"))));
}

TEST_F(Storage, AWorkspaceMovesWithAFileWhoseNameIsNotUtf8) {
  const Path base = toPath(folder.path());
  std::filesystem::create_directory(base / "\xe9t\xe9");
  writeFile(base / "\xe9t\xe9/5\xb5m 100%41.npy", twoWaves());
  user->drop({"file://" + path("%E9t%E9/5%B5m%20100%2541.npy")});
  user->keys("Ctrl+S");
  user->type("savePath", "work");
  std::filesystem::rename(base / "\xe9t\xe9", base / "moved");
  restart();
  user->drop({path("moved/work.fsw")});
  EXPECT_EQ(user->document().origin().path, base / "moved/5\xb5m 100%41.npy");
  std::filesystem::remove_all(base / "moved");  // Qt's temporary folder does not see such names.
}

TEST_F(Storage, PanelsThemeAndRecentFilesAreRemembered) {
  restart(remembering());
  open(twoWaves());
  user->trigger("theme-dark");
  user->trigger("peaks");
  user->click("displayHeading");
  user->trigger("viewPhase");
  user->trigger("equalPictures");
  user->keys("Ctrl+Q");
  restart();
  EXPECT_GT(user->window.palette().window().color().lightness(), 200);
  restart(remembering());
  EXPECT_LT(user->window.palette().window().color().lightness(), 60);
  EXPECT_TRUE(user->window.findChild<QAction*>("peaks")->isChecked());
  EXPECT_FALSE(user->window.findChild<QWidget*>("histogram")->isVisible());
  EXPECT_EQ(user->session.arrangement(), Arrangement({{true, true, false, true}, std::nullopt}));
  EXPECT_EQ(user->window.settings().recentFiles, std::vector{toPath(path("data.npy"))});
  user->trigger("resetPanels");
  EXPECT_TRUE(user->window.findChild<QWidget*>("histogram")->isVisible());
}

TEST_F(Storage, SettingsOfEveryVersionOpenInTheSideBar) {
  for (const char* name : {"version-1.json", "version-2.json"}) {
    restart(
        {toPath(writeText("settings.json", contentOfFile(inSources("tests/fixtures/settings/") + name)))});
    open(twoWaves());
    // Both were saved with Display closed and Peaks open.
    EXPECT_FALSE(user->window.findChild<QWidget*>("histogram")->isVisible()) << name;
    for (const char* control : {"files", "steps", "peaksTable", "memory"})
      EXPECT_NO_THROW(user->find<QWidget>(control)) << name;
    EXPECT_LT(user->find<QDockWidget>("sideDock").width(), 300);
    EXPECT_LT(user->window.palette().window().color().lightness(), 60);
    EXPECT_EQ(user->window.grid().pane(Role::Phase) != nullptr, name == std::string("version-1.json"));
    EXPECT_EQ(user->notices(), "");
  }
}

TEST_F(Storage, AWorkspaceKeepsProbesResultsThePairAndTheTurn) {
  open(wavesOf({9, 20, 21}, {{{2, 3, 4}}}), "first.npy");
  open(wavesOf({9, 20, 21}, {{{1, 3, 4}}}), "second.npy");
  user->keys("U");
  user->drag(user->pane(Role::Image), user->pixelOf(Role::Image, 2, 3), user->pixelOf(Role::Image, 12, 15));
  for (const char* key : {"B", "V", "P", "Left"}) user->keys(key);
  const std::string results = toCsv(user->session.prober().logbook().table());
  const ViewState before = user->document().view();
  saveWorkspaceAs("work.fsw");
  restart();
  user->drop({path("work.fsw")});
  EXPECT_TRUE(user->session.isSideBySide());
  EXPECT_EQ(user->document().origin().name, "second.npy");
  EXPECT_EQ(user->document().view().probes, before.probes);
  EXPECT_NE(before.volume.attitude, VolumeView().attitude);
  EXPECT_NEAR(dot(user->document().view().volume.attitude.right, before.volume.attitude.right), 1, 1e-12);
  EXPECT_THAT(text(results), Says("Ruler 1"));
  EXPECT_EQ(toCsv(user->session.prober().logbook().table()), results);
}

TEST_F(Storage, DamagedSettingsAreReportedAndLeftAlone) {
  restart({.settingsFile = toPath(writeText("settings.json", "{\"format\""))});
  open(twoWaves());
  EXPECT_THAT(user->notices(), Says("settings.json"));
  EXPECT_EQ(contentOfFile(path("settings.json")), "{\"format\"");
}

TEST_F(Storage, TheFixturesOfVersionOneOpen) {
  const Settings settings = loadSettings(toPath(inSources("tests/fixtures/settings/version-1.json")));
  EXPECT_EQ(settings.theme, Theme::Dark);
  EXPECT_EQ(settings.recentFiles, std::vector<Path>{"/data/lattice.dm4"});
  user->drop({inSources("tests/fixtures/workspaces/version-1.fsw")});
  EXPECT_EQ(user->notices(), "");
  ASSERT_EQ(user->session.documents().size(), 2);
  EXPECT_EQ(user->session.documents()[1]->file().array.shape(), Shape({2, 3}));
  EXPECT_EQ(step<SpotStep>().radius, 4);
  EXPECT_EQ(user->document().view().spectrum.zoom, 2);
  EXPECT_EQ(user->document().view().look(Role::Spectrum).map, ColourMap::Inferno);
}

TEST_F(Storage, TheExampleRecipesApply) {
  const QFileInfoList recipes = QDir(inSources("resources/recipes")).entryInfoList({"*.json"});
  ASSERT_FALSE(recipes.empty());
  user->trigger("example-stripes");
  for (const QFileInfo& recipe : recipes) {
    user->trigger("applyRecipe");
    user->answerFileDialog(recipe.filePath());
    EXPECT_EQ(user->document().recipe().steps.back(),
              loadRecipe(toPath(recipe.filePath()), allMethods()).steps.back());
    EXPECT_EQ(user->notices(), "");
  }
}

TEST_F(Storage, AThinStackStaysFramesUnderARecipeOfVersionOne) {
  Array thin = wavesOf({3, 40, 48}, {}, 0, 1);
  thin.calibration = parseSpacing("1,1,1A");
  open(thin, "thin.mrc");
  EXPECT_EQ(user->document().job().transform().axes.size(), 3);
  const QString old = writeText("old.json", R"({"format": "fourierscope-recipe", "version": 1})");
  user->drop({old});
  EXPECT_EQ(user->document().job().transform().axes, (std::vector{1, 2}));
  const Recipe again = recipeFromText(recipeToText(loadRecipe(toPath(old), {})), {});
  EXPECT_EQ(Job(user->document().file().array, again).transform().axes, (std::vector{1, 2}));
}

}  // namespace
}  // namespace fscope::ui
