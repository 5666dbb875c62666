#include <QMenu>
#include <QSlider>
#include <QStatusBar>

#include "tests/ui/window_test.h"

namespace fscope::ui {
namespace {

class Layout : public WindowTest {
 protected:
  /// A maximised window on a screen of 1366x768.
  void SetUp() override { restart({.size = QSize(1366, 745)}); }

  std::vector<QRect> frames() const {
    std::vector<QRect> all;
    for (const Pane* pane : user->window.grid().panes())
      all.push_back(pane->framing().frame().translated(pane->mapTo(&user->window, QPoint())));
    return all;
  }

  std::vector<Role> roles() const {
    std::vector<Role> all;
    for (const Pane* pane : user->window.grid().panes()) all.push_back(pane->role());
    return all;
  }

  int narrowest() const { return std::ranges::min(frames(), {}, &QRect::width).width(); }
};

TEST_F(Layout, NoTwoEntriesOfAMenuShareALetter) {
  int letters = 0;
  for (const QMenu* menu : user->window.findChildren<QMenu*>()) {
    QSet<QKeySequence> taken;
    for (const QAction* action : menu->actions()) {
      const QKeySequence letter = QKeySequence::mnemonic(action->text());
      if (letter.isEmpty()) continue;
      EXPECT_FALSE(taken.contains(letter)) << action->text().toStdString();
      taken.insert(letter);
      ++letters;
    }
  }
  EXPECT_GT(letters, 30);
}

TEST_F(Layout, ThePicturesComeFirst) {
  open(wavesOf({31, 31, 31}, {}, 0, 1));
  for (const char* key : {"P", "Ctrl+2"}) {
    user->keys(key);
    EXPECT_EQ(roles(), std::vector({Role::Image, Role::Spectrum, Role::Phase}));
    EXPECT_GE(narrowest(), 250);
  }
  user->keys("Ctrl+2");
  int area = 0;
  for (const QRect& frame : frames()) area += frame.width() * frame.height();
  EXPECT_GT(area, 0.45 * 1366 * 768);
  user->click("orthogonal");
  EXPECT_GE(narrowest(), 250);
  user->keys("V");
  EXPECT_GE(narrowest(), 250);
}

TEST_F(Layout, NeitherAToolNorAFirstMaskMovesAPicture) {
  open(wavesOf({64, 64}, {{{12, 20}}}, 0, 0.1));
  const std::vector<QRect> before = frames();
  for (const char* key : {"R", "O", "W", "L", "N", "U", "A", "I", "H", "G", "S"}) {
    user->keys(key);
    EXPECT_EQ(frames(), before) << key;
  }
  user->click(user->pane(Role::Spectrum), user->pixelOfBin(12, 20));
  EXPECT_EQ(roles(), std::vector({Role::Image, Role::Spectrum, Role::Result}));
  EXPECT_EQ(frames(), before);
  user->trigger("viewAll");
  EXPECT_EQ(roles().size(), 4);
}

TEST_F(Layout, ANoticeMovesNoPictureAndLeavesTitlesAndSlidersInSight) {
  open(wavesOf({9, 20, 21}, {}, 0, 1));
  const QWidget &board = user->window.notices(), &grid = user->window.grid();
  const auto areaOf = [&](const QWidget& widget) {
    return QRect(widget.mapTo(&user->window, QPoint()), widget.size());
  };
  const std::vector<QRect> before = frames();
  for (const QString& message : {QString("Short"), QString("It takes several lines. ").repeated(20)}) {
    const int height = board.isVisible() ? board.height() : 0;
    user->session.reportError(message);
    user->settle();
    EXPECT_EQ(frames(), before);
    EXPECT_GT(board.height(), height + board.fontMetrics().height());
    EXPECT_TRUE(areaOf(grid).contains(areaOf(board)));
    for (const QRect& frame : before) EXPECT_GT(areaOf(board).top(), frame.top());
  }
  user->keys("Ctrl+1");
  EXPECT_EQ(areaOf(board).bottom(), areaOf(grid).bottom()) << "it makes way for a panel";
  user->keys("Ctrl+1");
  for (int notice = 0; notice < 2; ++notice) {
    user->click("dismiss");
    EXPECT_EQ(frames(), before);
  }
  EXPECT_FALSE(board.isVisible());
}

TEST_F(Layout, TheBoxesOfAVolumeStayUnderThePointer) {
  open(wavesOf({9, 20, 21}, {}, 0, 1));
  for (const char* name : {"orthogonal", "projection", "volume"}) {
    const auto& box = user->find<QCheckBox>(name);
    const QPoint before = box.mapTo(&user->window, QPoint());
    user->click(name);
    EXPECT_EQ(box.mapTo(&user->window, QPoint()), before) << name;
  }
}

TEST_F(Layout, TheChoiceOfPicturesHoldsFromFileToFile) {
  open(twoWaves());
  user->click(user->pane(Role::Image), user->pixelOf(Role::Image, 5, 5));
  user->keys("Shift+F");
  user->trigger("viewPhase");
  open(wavesOf({50, 50}, {}, 0, 1), "second.npy");
  EXPECT_EQ(roles(), std::vector({Role::Image, Role::Spectrum}));
  EXPECT_GT(frames()[0].width(), 1.3 * frames()[1].width());
}

TEST_F(Layout, TwoFilesShareZoomAndSlicesAndFlip) {
  open(wavesOf({5, 40, 40}, {}, 1, 1), "first.npy");
  const Document& first = user->document();
  open(wavesOf({5, 40, 40}, {}, 100, 1), "second.npy");
  const Document& second = user->document();
  user->wheel(user->pane(Role::Image), user->pixelOf(Role::Image, 10, 30), 3);
  user->keys(".");
  user->keys("T");
  EXPECT_EQ(&user->document(), &first);
  EXPECT_EQ(first.view().image, second.view().image);
  EXPECT_GT(first.view().image.zoom, 2);

  user->keys("B");
  const std::vector<QRect> before = frames();
  ASSERT_EQ(before.size(), 4);
  Pane& other = *user->window.grid().panes().back();
  ASSERT_EQ(other.document(), &second);
  user->click(other, other.framing().frame().center());
  EXPECT_EQ(&user->document(), &second);
  EXPECT_EQ(frames(), before);
  user->wheel(other, other.framing().frame().center(), 2);
  user->keys(".");
  EXPECT_GT(first.view().spectrum.zoom, 1.5);
  EXPECT_EQ(first.view().slice, second.view().slice);
  EXPECT_EQ(staleness(*user), "");
  user->keys("Ctrl+W");
  EXPECT_EQ(roles().size(), 3);
}

TEST_F(Layout, AnotherFileTakesTheLastOnesReadoutAndNoticesAway) {
  Array holed = twoWaves();
  holed.values<float>()[7] = NAN;
  open(holed, "holed.npy");
  user->drop({path("missing.tif")});
  EXPECT_THAT(user->notices(), ::testing::AllOf(Says("holed.npy"), Says("missing.tif")));
  EXPECT_NE(readoutAt(Role::Image, user->pixelOf(Role::Image, 5, 5)), "");
  user->move(*user->window.statusBar(), {5, 5});
  emit user->session.remarked("About the first file");
  open(twoWaves(), "clean.npy");
  EXPECT_EQ(user->notices(), "");
  EXPECT_THROW(user->textOf("readout"), Error);
  user->keys("T");
  EXPECT_THAT(user->notices(), Says("holed.npy"));
}

TEST_F(Layout, AFlatTomogramIsOneClickFromAVolume) {
  user->click("welcome-frames");
  user->click("treatment");
  EXPECT_EQ(user->document().job().transform().axes, std::vector({0, 1, 2}));
  user->click("treatment");
  EXPECT_EQ(user->document().job().transform().axes, std::vector({1, 2}));
}

}  // namespace
}  // namespace fscope::ui
