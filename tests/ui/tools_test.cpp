#include <QLineEdit>
#include <QListWidget>

#include "tests/ui/window_test.h"
#include "ui/model/quantities.h"

namespace fscope::ui {
namespace {

class Tools : public WindowTest {
 protected:
  void SetUp() override {
    WindowTest::SetUp();
    openPeriodic(twoWaves(), "data.npy");
  }

  /// Whole waves go on across the borders, so a mask takes or leaves each of them exactly.
  void openPeriodic(const Array& waves, const QString& name) {
    open(waves, name);
    Recipe recipe = user->document().recipe();
    auto transform = recipe.findOr<TransformStep>();
    transform.edges = Edges::Wrap;
    user->document().edit(recipe.add(transform));
    user->settle();
  }

  void clickBin(double row, double column) {
    user->click(user->pane(Role::Spectrum), user->pixelOfBin(row, column));
  }
  void dragBins(QPointF from, QPointF to) {
    user->drag(user->pane(Role::Spectrum), user->pixelOfBin(from.x(), from.y()),
               user->pixelOfBin(to.x(), to.y()));
  }

  /// How far the result is from the first wave, the second and the level, each taken or left.
  double errorFrom(double first, double second, double level) const {
    return largestDifference(
        shown(Role::Result),
        wavesOf({96, 125}, {{{12, 20}, 3 * first, 0.5}, {{-30, 9}, 2 * second}}, 10 * level));
  }

  void expectUndoToLeaveNoMask(int edits) {
    const Recipe before = user->document().recipe();
    for (int edit = 0; edit < edits; ++edit) {
      EXPECT_TRUE(user->document().recipe().hasMasks());
      user->keys("Ctrl+Z");
    }
    EXPECT_FALSE(user->document().recipe().hasMasks());
    for (int edit = 0; edit < edits; ++edit) user->keys("Ctrl+Shift+Z");
    EXPECT_EQ(user->document().recipe(), before);
    EXPECT_EQ(staleness(*user), "");
  }
};

TEST_F(Tools, ASpotSnapsToItsPeakAndCanBeMovedByItsMirror) {
  user->click("spotButton");
  clickBin(13, 19);
  EXPECT_THAT(step<SpotStep>().centre,
              ::testing::Pointwise(::testing::DoubleNear(1e-9), {12.0 / 96, 20.0 / 125}));
  EXPECT_EQ(step<SpotStep>().unit, "px");
  EXPECT_LT(errorFrom(0, 1, 1), 1e-4);
  EXPECT_THAT(user->textOf("filterReport"), Says("30.77 %"));
  user->click("showRemoved");
  EXPECT_LT(errorFrom(1, 0, 0), 1e-4);
  user->keys("X");
  dragBins({-12, -20}, {30, -9});
  EXPECT_LT(errorFrom(1, 0, 1), 1e-4);
  expectUndoToLeaveNoMask(2);
}

TEST_F(Tools, ASpotCanKeep) {
  user->keys("S");
  user->choose("toolKeeps", "Keep");
  dragBins({12, 20}, {12, 27});
  EXPECT_NEAR(step<SpotStep>().radius, 7, 0.4);
  EXPECT_LT(errorFrom(1, 0, 1), 1e-4);
  expectUndoToLeaveNoMask(1);
}

TEST_F(Tools, ARingIsALowPassFromTheCentreAndABandElsewhere) {
  user->click("ringButton");
  dragBins({0, 0}, {0, 31.25});
  EXPECT_NEAR(*step<RingStep>().shortest, 4, 0.05);
  EXPECT_LT(errorFrom(1, 0, 1), 1e-4);
  dragBins({0, -31.25}, {0, -12});
  EXPECT_LT(errorFrom(0, 0, 1), 1e-4);
  expectUndoToLeaveNoMask(2);
  user->keys("Del");
  dragBins({0, 33}, {0, 50});
  EXPECT_LT(errorFrom(0, 1, 0), 1e-4);
}

TEST_F(Tools, AWedgeTurnsWithThePointer) {
  user->click("wedgeButton");
  dragBins({0, 40}, {24, 40});
  EXPECT_NEAR(step<WedgeStep>().angle, 142, 0.6);
  EXPECT_LT(errorFrom(0, 1, 1), 1e-4);
  dragBins({24, 40}, {-30, 9});
  EXPECT_LT(errorFrom(1, 0, 1), 1e-4);
  expectUndoToLeaveNoMask(2);
}

TEST_F(Tools, ALatticeGrowsByOneVectorForEachClick) {
  user->click("latticeButton");
  clickBin(12, 20);
  EXPECT_LT(errorFrom(1, 0, 1), 1e-4);
  clickBin(-30, 9);
  EXPECT_EQ(step<LatticeStep>().vectors.size(), 2);
  EXPECT_LT(errorFrom(1, 1, 1), 1e-4);
  dragBins({-30, 9}, {-20, 40});
  EXPECT_LT(errorFrom(1, 0, 1), 1e-4);
  expectUndoToLeaveNoMask(3);
}

TEST_F(Tools, TheSpectrumFollowsARegionWhileItIsDragged) {
  user->click("regionButton");
  Pane& image = user->pane(Role::Image);
  user->press(image, user->pixelOf(Role::Image, 9.5, 19.5));
  user->move(image, user->pixelOf(Role::Image, 40.5, 60.5));
  user->settle();
  EXPECT_TRUE(user->document().job().provisional);
  EXPECT_EQ(shown(Role::Spectrum).shape(), Shape({31, 41}));
  user->move(image, user->pixelOf(Role::Image, 57.5, 69.5));
  user->release(image, user->pixelOf(Role::Image, 57.5, 69.5));
  user->settle();
  EXPECT_FALSE(user->document().job().provisional);
  EXPECT_EQ(step<RegionStep>().ranges, (std::vector<Range>{{10, 58}, {20, 70}}));
  EXPECT_NEAR(shown(Role::Spectrum).at((24 + 6) * 50 + 25 + 8).real(), 1.5 * 48 * 50, 10);
  user->drag(image, user->pixelOf(Role::Image, 30, 40), user->pixelOf(Role::Image, 35, 200));
  EXPECT_EQ(step<RegionStep>().ranges, (std::vector<Range>{{15, 63}, {75, 125}}));
  user->keys("Ctrl+Z");
  user->keys("Ctrl+Z");
  EXPECT_EQ(shown(Role::Spectrum).shape(), Shape({96, 125}));
}

TEST_F(Tools, AMaskDragIsLiveAndMakesNoPlanAndNoAllocation) {
  for (const char* tool : {"spot", "ring", "wedge", "lattice"}) {
    user->trigger(tool);
    Pane& pane = user->pane(Role::Spectrum);
    user->press(pane, user->pixelOfBin(12, 20));
    user->settle();
    const MemoryReport before = user->session.tasks().memory();
    const std::pair<Index, Index> counts(gpu->allocations, gpu->plansMade);
    const int frames = user->pane(Role::Result).framesPainted();
    for (int bin = 1; bin <= 8; ++bin) {
      user->move(pane, user->pixelOfBin(14 + 3 * bin, 20));
      user->settle();
    }
    EXPECT_GE(user->pane(Role::Result).framesPainted(), frames + 8) << tool;
    EXPECT_EQ(user->session.tasks().memory().ours.allocations, before.ours.allocations) << tool;
    EXPECT_EQ(user->session.tasks().memory().plansMade, before.plansMade) << tool;
    EXPECT_EQ(counts, (std::pair<Index, Index>(gpu->allocations, gpu->plansMade))) << tool;
    user->keys("Esc");
    user->release(pane, {});
    user->settle();
    EXPECT_FALSE(user->document().recipe().hasMasks()) << tool;
  }
}

TEST_F(Tools, MasksAreSetInPhysicalUnits) {
  user->type("spacing-x", "0.5 nm");
  user->trigger("add-spot");
  user->type("step-period", say("{} Å", 5 / std::hypot(12.0 / 96, 20.0 / 125)));
  user->type("step-angle", "142");
  EXPECT_EQ(user->find<QLineEdit>("step-bin").text(), "-12, -20");
  EXPECT_LT(errorFrom(0, 1, 1), 1e-4);
  user->type("step-bin", "-30, 9");
  EXPECT_LT(errorFrom(1, 0, 1), 1e-4);
  user->click("deleteStep");
  user->trigger("add-low-pass");
  user->type("step-shortest", "2 nm");
  EXPECT_LT(errorFrom(1, 0, 1), 1e-4);
  user->choose("step-action", "remove");
  EXPECT_LT(errorFrom(0, 1, 0), 1e-4);
}

TEST_F(Tools, ABadNumberIsRefusedAndChangesNothing) {
  user->trigger("add-spot");
  const Recipe before = user->document().recipe();
  for (const auto& [field, typed, cause] : {std::array{"step-radius", "-1", "at least 0 bins"},
                                            {"step-period", "soon", "not a number"},
                                            {"step-period", "3 nm", "nm"},
                                            {"step-bin", "1,2,3", "3 coordinates"}}) {
    const QString shownBefore = user->find<QLineEdit>(field).text();
    user->type(field, typed);
    EXPECT_THAT(user->window.notices().texts().back(), Says(cause));
    EXPECT_EQ(user->find<QLineEdit>(field).text(), shownBefore);
  }
  EXPECT_EQ(user->document().recipe(), before);
  user->keys("Esc");
  EXPECT_EQ(user->notices(), "");
}

TEST_F(Tools, AStepCanBeSwitchedOff) {
  user->keys("S");
  clickBin(12, 20);
  clickBin(-30, 9);
  EXPECT_LT(errorFrom(0, 0, 1), 1e-4);
  auto& list = user->find<QListWidget>("steps");
  user->click(*list.viewport(), QPointF(10, list.visualItemRect(list.item(1)).center().y()));
  EXPECT_LT(errorFrom(1, 0, 1), 1e-4);
  user->keys("Ctrl+Z");
  EXPECT_LT(errorFrom(0, 0, 1), 1e-4);
}

TEST_F(Tools, EachPreparationIsOneClick) {
  const auto zeroFrequency = [&] { return shown(Role::Spectrum).at(48 * 125 + 62).real(); };
  user->click("windowButton");
  EXPECT_NEAR(zeroFrequency(), 10 * 96 * 125 / 4.0, 1);
  user->trigger("window-hamming");
  EXPECT_NEAR(zeroFrequency(), 10 * 96 * 125 * 0.54 * 0.54, 1);
  user->click("periodicButton");
  EXPECT_EQ(user->document().job().transform().window, WindowKind::Periodic);
  user->click("detrendButton");
  EXPECT_NEAR(zeroFrequency(), 0, 0.5);
  open(wavesOf({97, 121}, {}, 1), "awkward.npy");
  user->click("padButton");
  EXPECT_EQ(shown(Role::Spectrum).shape(), Shape({98, 125}));
  user->click("padButton");
  EXPECT_EQ(shown(Role::Spectrum).shape(), Shape({97, 121}));
}

TEST_F(Tools, CosineCompressionReportsEnergyAndPsnrLive) {
  const Array data = twoWaves(1);
  open(data, "noisy.npy");
  user->trigger("compression");
  EXPECT_EQ(user->document().job().transform().block, 8);
  const auto expectTruePsnr = [&] {
    const Array result = shown(Role::Result);
    double squares = 0;
    for (Index at = 0; at < data.size(); ++at) squares += std::norm(result.at(at) - data.at(at));
    const auto [least, most] = std::ranges::minmax(data.values<float>());
    const double psnr =
        20 * std::log10((most - least) / std::sqrt(squares / static_cast<double>(data.size())));
    EXPECT_THAT(user->textOf("filterReport"), Says(say("PSNR {} dB", number(psnr, 3))));
    return psnr;
  };
  const double atATenth = expectTruePsnr();
  auto& slider = user->find<QSlider>("step-slider");
  user->drag(slider, QPointF(0.75 * slider.width(), slider.height() / 2.0),
             QPointF(0.9 * slider.width(), slider.height() / 2.0));
  EXPECT_GT(expectTruePsnr(), atATenth + 1);
  user->keys("Ctrl+Z");
  EXPECT_EQ(step<KeepLargestStep>().share, 0.1);
}

TEST_F(Tools, TheBrushRemovesWhatItPassesOver) {
  user->keys("K");
  dragBins({8, 12}, {16, 28});
  EXPECT_LT(errorFrom(0, 1, 1), 1e-4);
  expectUndoToLeaveNoMask(1);
}

TEST_F(Tools, ARectangleRemovesWhatItHoldsAndItsMirrorImage) {
  user->keys("E");
  dragBins({22, -16}, {38, -3});
  EXPECT_LT(errorFrom(1, 0, 1), 1e-4);
  expectUndoToLeaveNoMask(1);
}

TEST_F(Tools, ASpotInAVolumeIsABallAtTheShownSlice) {
  openPeriodic(wavesOf({20, 30, 36}, {{{5, 6, 9}}, {{-4, 6, 9}}}), "volume.npy");
  user->find<QSlider>("bin0").setValue(5);
  user->keys("S");
  clickBin(6, 9);
  EXPECT_LT(largestDifference(shown(Role::Result),
                              wavesOf({20, 30, 36}, {{{-4, 6, 9}}}).cropped({{10, 11}, {0, 30}, {0, 36}})),
            1e-4);
}

}  // namespace
}  // namespace fscope::ui
