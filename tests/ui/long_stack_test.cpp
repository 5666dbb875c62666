#include <QFile>
#include <QLabel>

#include "tests/support/supplied.h"
#include "tests/ui/window_test.h"

namespace fscope::ui {
namespace {

struct LongStack : WindowTest {
  static Array frames() {
    Array stack = wavesOf({40, 64, 75}, {{{0, 12, 20}, 3}}, 10, 1);
    stack.calibration[0].kind = AxisKind::Frames;
    return stack;
  }

  testing::BoundHost bound{1'000'000};
};

TEST_F(LongStack, OnlyTheFramesInViewAreRead) {
  const testing::CountedSupply counted(frames());
  user->session.opener().adopt(counted.array, "stack");
  user->settle();
  user->session.changeRecipe([](Recipe& recipe) { recipe.add(GaussianStep{}); });
  user->settle();
  for (int step = 0; step < 3; ++step) user->keys(".");
  readoutAt(Role::Spectrum, user->pixelOfBin(12, 20));
  EXPECT_LT(*counted.samplesRead, 6 * 64 * 75);
  EXPECT_EQ(shown(Role::Image).at(7), frames().at(3 * 64 * 75 + 7));
  EXPECT_EQ(staleness(*user), "");
  EXPECT_THAT(user->find<QLabel>("filterReport").text(), Says("This frame"));
}

TEST_F(LongStack, ALateGapIsFilledWithANoticeAndACutFileIsAnError) {
  Array stack = frames();
  stack.values<float>()[2 * 64 * 75] = NAN;
  open(stack, "stack.tif");
  EXPECT_EQ(user->notices(), "");
  for (int step = 0; step < 2; ++step) user->keys(".");
  EXPECT_NEAR(shown(Role::Image).at(0).real(), 10, 0.1);
  EXPECT_THAT(user->notices(), Says("non-finite"));
  QFile::resize(path("stack.tif"), 9000);
  user->keys(".");
  EXPECT_THAT(user->notices(), Says("has been cut"));
}

TEST_F(LongStack, AStepThatLooksAtACutFileIsAnError) {
  open(frames(), "stack.tif");
  // The frame that was last read in part is kept, and that must not be the first.
  EXPECT_EQ(user->document().job().data().at(39 * 64 * 75), frames().at(39 * 64 * 75));
  QFile::resize(path("stack.tif"), 9000);
  EXPECT_NO_THROW(user->trigger("add-threshold"));
  EXPECT_THAT(user->notices(), Says("has been cut"));
}

TEST_F(LongStack, AVolumeThatDoesNotFitOpensAsFramesAndSaysSo) {
  open(wavesOf({40, 64, 75}, {{{3, 12, 20}, 3}}, 10, 1));
  EXPECT_THAT(user->notices(), Says("shown as frames"));
  EXPECT_EQ(user->document().job().transform().axes.size(), 2);
  EXPECT_FALSE(user->document().canUndo());
}

}  // namespace
}  // namespace fscope::ui
