#include <QClipboard>
#include <QComboBox>
#include <QFile>
#include <numeric>

#include "tests/ui/window_test.h"
#include "ui/model/workspace.h"

namespace fscope::ui {
namespace {

class Derived : public WindowTest {
 protected:
  static Array noise(unsigned seed = 1) { return wavesOf({31, 40}, {}, 3, 1, seed); }

  /// By its definition: centred, circular, and of the data less their mean.
  static Array autocorrelationOf(const Array& data) {
    const Index rows = data.shape()[0], columns = data.shape()[1];
    std::vector<double> values(data.size());
    for (Index at = 0; at < data.size(); ++at) values[at] = data.at(at).real();
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(data.size());
    for (double& value : values) value -= mean;
    const double energy = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
    Array result(data.shape(), SampleType::Float64);
    for (Index lag = 0; lag < data.size(); ++lag) {
      double sum = 0;
      for (Index at = 0; at < data.size(); ++at) {
        sum += values[at] * values[(at / columns + lag / columns + rows - rows / 2) % rows * columns +
                                   (at % columns + lag % columns + columns - columns / 2) % columns];
      }
      result.values<double>()[lag] = sum / energy;
    }
    return result;
  }

  void setRegion(int file, const Region& region) {
    user->clickRow("files", file);
    user->document().addStep(RegionStep{region});
    user->settle();
  }

  double errorOf(int file, const Array& wanted) {
    user->clickRow("files", file);
    return largestDifference(shown(Role::Image), wanted);
  }

  void saveAndReopen() {
    user->keys("Ctrl+S");
    user->answerFileDialog(path("work.fsw"));
    restart();
    user->drop({path("work.fsw")});
  }

  const Region part{{2, 23}, {5, 35}};
};

TEST_F(Derived, AnImageFollowsItsParentAndItsOwnChildFollowsIt) {
  open(noise());
  user->trigger("autocorrelation");
  user->trigger("autocorrelation");
  setRegion(0, part);
  const Array first = autocorrelationOf(noise().cropped(part));
  EXPECT_LT(errorOf(1, first), 1e-5);
  EXPECT_LT(errorOf(2, autocorrelationOf(first)), 1e-5);
  user->clickRow("files", 0);
  user->keys("Ctrl+Z");
  user->type("spacing-x", "2 nm");
  EXPECT_LT(errorOf(1, autocorrelationOf(noise())), 1e-5);
  EXPECT_EQ(user->document().job().calibration()[1].spacing, 2);
  EXPECT_EQ(user->notices(), "");
}

TEST_F(Derived, StepsThatNoLongerSuitAreSwitchedOffAndNotLost) {
  open(noise());
  user->trigger("autocorrelation");
  setRegion(1, {{0, 31}, {0, 38}});
  user->trigger("add-low-pass");
  setRegion(0, part);
  EXPECT_THAT(user->notices(), Says("switched off"));
  user->clickRow("files", 1);
  EXPECT_EQ(user->document().recipe().steps.at(1), (Step{RegionStep{{{0, 31}, {0, 38}}}, false}));
  EXPECT_TRUE(user->document().recipe().hasMasks());
  EXPECT_EQ(staleness(*user), "");
}

TEST_F(Derived, OneThatCannotFollowSaysSoAndIsNotExported) {
  Array data = noise();
  std::ranges::fill(data.values<float>().first(10 * 40), 1);
  open(data);
  user->trigger("autocorrelation");
  setRegion(0, {{0, 10}, {0, 40}});
  EXPECT_THAT(user->notices(), ::testing::AllOf(Says("out of date"), Says("constant")));
  user->clickRow("files", 1);
  EXPECT_THAT(user->textOf("facts"), Says("Lags behind data.npy"));
  user->keys("Ctrl+E");
  user->type("exportPath", path("stale.tif"));
  EXPECT_FALSE(QFile::exists(path("stale.tif")));
  setRegion(0, part);
  EXPECT_LT(errorOf(1, autocorrelationOf(data.cropped(part))), 1e-5);
}

TEST_F(Derived, ItIsSavedAsItsDescriptionAndGoesOnFollowing) {
  open(noise());
  user->trigger("autocorrelation");
  user->trigger("add-low-pass");
  const std::vector<Step> steps = user->document().recipe().steps;
  write("data.npy", noise(2));
  saveAndReopen();
  EXPECT_FALSE(QFile::exists(path("work.fsw.data")));
  EXPECT_EQ(user->document().recipe().steps, steps);
  EXPECT_TRUE(user->document().view().centredImage);
  setRegion(0, part);
  EXPECT_LT(errorOf(1, autocorrelationOf(noise(2).cropped(part))), 1e-5);
}

TEST_F(Derived, ItWaitsForAParentThatHasMoved) {
  open(noise());
  user->trigger("autocorrelation");
  ASSERT_TRUE(QFile::rename(path("data.npy"), path("moved.npy")));
  saveAndReopen();
  saveWorkspace(toPath(path("again.fsw")), user->session);
  EXPECT_EQ(loadWorkspace(toPath(path("again.fsw"))).entries.at(1).origin.parents(), std::vector({1, 0}));
  user->click("remedy-Locate…");
  user->answerFileDialog(path("moved.npy"));
  EXPECT_LT(errorOf(1, autocorrelationOf(noise())), 1e-5);
  restart();
  user->drop({path("again.fsw")});
  user->click("remedy-Forget");
  EXPECT_TRUE(user->session.unopened().empty());
}

TEST_F(Derived, ItKeepsItsValuesAndSpacingWhenItsParentIsClosed) {
  open(noise());
  user->type("spacing-x", "2 nm");
  user->trigger("autocorrelation");
  user->clickRow("files", 0);
  user->keys("Ctrl+W");
  ASSERT_TRUE(QFile::remove(path("data.npy")));
  saveAndReopen();
  EXPECT_LT(errorOf(0, autocorrelationOf(noise())), 1e-5);
  EXPECT_EQ(user->document().job().calibration(), parseSpacing("2,2nm"));
}

TEST_F(Derived, AClosedOneComesBackToItsOpenParent) {
  restart({.stateFolder = path("state")});
  open(noise());
  user->trigger("autocorrelation");
  user->keys("Ctrl+W");
  setRegion(0, part);
  user->keys("Ctrl+Shift+T");
  ASSERT_EQ(user->session.documents().size(), 2);
  EXPECT_LT(errorOf(1, autocorrelationOf(noise().cropped(part))), 1e-5);
}

TEST_F(Derived, ItsInputCanBeChangedButNotForOneThatDoesNotSuit) {
  open(twoWaves(), "larger.npy");
  open(noise(2), "other.npy");
  open(noise());
  user->trigger("autocorrelation");
  user->choose("made-with", "larger.npy");
  EXPECT_THAT(user->notices(), Says("shape"));
  EXPECT_EQ(user->find<QComboBox>("made-with").currentText(), "none");
  EXPECT_EQ(user->find<QComboBox>("made-with").count(), 4) << "it cannot be its own input";
  user->choose("made-with", "other.npy");
  EXPECT_EQ(user->document().origin().name, "Correlation of data.npy and other.npy");
  EXPECT_LT(std::abs(shown(Role::Image).at(15 * 40 + 20)), 0.2);
}

TEST_F(Derived, ItsCommandMakesItFirst) {
  open(noise());
  setRegion(0, part);
  user->trigger("autocorrelation");
  user->trigger("add-low-pass");
  user->keys("Ctrl+Shift+C");
  runShell(QApplication::clipboard()->text());
  EXPECT_LT(largestDifference(readFile(toPath(path("autocorrelation-of-data-npy-result.tif"))).array,
                              shown(Role::Result)),
            1e-5);
}

TEST_F(Derived, TheFixtureOfVersionTwoOpensAndAFaultyOneIsRefused) {
  const QString fixture = inSources("tests/fixtures/workspaces/version-2.fsw");
  user->drop({fixture});
  EXPECT_EQ(user->notices(), "");
  EXPECT_LT(errorOf(1, autocorrelationOf(user->session.documents().at(0)->file().array)), 1e-6);
  user->drop({writeText("loop.fsw", contentOfFile(fixture).replace("[0, null]", "[1, null]"))});
  EXPECT_THAT(user->notices(), Says("earlier files"));
}

}  // namespace
}  // namespace fscope::ui
