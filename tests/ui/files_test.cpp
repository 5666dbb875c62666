#include <QClipboard>
#include <QFileInfo>
#include <QListWidget>
#include <QListWidgetItem>
#include <QMenu>
#include <QPushButton>
#include <QTextDocumentFragment>

#include "core/data/orientation.h"
#include "tests/ui/window_test.h"

namespace fscope::ui {
namespace {

using Files = WindowTest;

TEST_F(Files, OpenAndCloseInAnyOrder) {
  const QString first = write("first.npy", wavesOf({20, 31}, {}, 1));
  user->click("welcomeOpen");
  user->answerFileDialog(first);
  user->drop({write("second.npy", wavesOf({20, 31}, {}, 2)), write("third.npy", wavesOf({7}, {}, 3))});
  user->clickRow("files", 1);
  EXPECT_EQ(shown(Role::Image).at(0).real(), 2);
  for (const double next : {3, 1}) {
    user->keys("Ctrl+W");
    EXPECT_EQ(shown(Role::Image).at(0).real(), next);
  }
  user->keys("Ctrl+W");
  EXPECT_TRUE(user->find<QPushButton>("welcomeOpen").isEnabled());
  EXPECT_EQ(user->session.tasks().memory().ours.current, 0);
  EXPECT_EQ(user->window.settings().recentFiles.back(), toPath(first));
}

TEST_F(Files, ABadFileNamesItsCauseAndLeavesTheOthers) {
  open(twoWaves());
  const QByteArray whole = contentOfFile(path("data.npy"));
  for (const QString& bad :
       {path("missing.tif"), writeText("empty.png", ""), writeText("cut.npy", whole.left(500)),
        writeText("odd.xyz", QByteArray(90, '\1')), writeText("broken.json", "{\"steps\": [")}) {
    user->drop({bad});
    EXPECT_THAT(user->window.notices().texts().back(), Says(QFileInfo(bad).fileName()));
  }
  EXPECT_EQ(user->session.documents().size(), 1);
  EXPECT_EQ(staleness(*user), "");
}

TEST_F(Files, NonFiniteValuesAreFilledWithTheMeanAndReported) {
  Array data = wavesOf({4, 5}, {}, 7);
  data.values<float>()[3] = NAN;
  data.values<float>()[8] = INFINITY;
  open(data);
  EXPECT_THAT(user->notices(), ::testing::AllOf(Says("2 "), Says("mean")));
  EXPECT_EQ(shown(Role::Image).at(3).real(), 7);
  EXPECT_EQ(user->document().exportRecipe().input.nan, NanPolicy::Mean);
}

TEST_F(Files, ARawFileAsksForItsLayout) {
  user->drop({writeText("samples.raw", QByteArray::fromHex("ffff010200030004000500060007"))});
  user->type("rawShape", "3x3", false);
  EXPECT_FALSE(user->find<QPushButton>("accept").isEnabled());
  user->type("rawShape", "2x3", false);
  user->type("rawOffset", "2", false);
  user->choose("rawByteOrder", "Big");
  EXPECT_THAT(user->textOf("rawVerdict"), Says("exactly"));
  user->click("accept");
  EXPECT_THAT(shown(Role::Image).values<float>(), ::testing::ElementsAre(258, 3, 4, 5, 6, 7));
  EXPECT_EQ(user->document().recipe().input.read.raw.value().offset, 2);
}

TEST_F(Files, ATableOfPositionsOpensAsASignalAndSavesThat) {
  user->drop({writeText("line.csv", "x (nm),y\n0,1\n0.5,4\n1,2\n1.5,8\n")});
  EXPECT_EQ(user->document().job().data().shape(), Shape{4});
  EXPECT_EQ(user->document().job().calibration()[0], makeScale(0.5, "nm"));
  EXPECT_EQ(user->document().exportRecipe().input.read.columns, "0,1");
}

TEST_F(Files, AContainerAsksWhichArray) {
  // A MATLAB file is a header and then its variables, so two of them join into one.
  const QByteArray first = contentOfFile(write("a.mat", wavesOf({6, 7}, {}, 1)));
  const auto named = [](const char* name, char level) {
    return QByteArray::fromHex(
               "0e00000038000000 06000000080000000900000000000000 05000000080000000200000004000000 "
               "01000400") +
           name + QByteArray::fromHex("0200000008000000") + QByteArray(8, level);
  };
  user->drop({writeText(
      "two.mat", first.left(124) + QByteArray::fromHex("0001494d") + named("dark", 1) + named("flat", 9))});
  user->clickRow("datasets", 1);
  user->click("accept");
  EXPECT_EQ(shown(Role::Image).at(0).real(), 9);
  EXPECT_EQ(user->document().recipe().input.read.dataset, "flat");
  EXPECT_THAT(user->document().origin().name, Says("flat"));
}

TEST_F(Files, TheChannelAndTheCalibrationCanBeCorrected) {
  QImage colours(12, 9, QImage::Format_RGB32);
  colours.fill(QColor(10, 20, 30));
  ASSERT_TRUE(colours.save(path("colours.png")));
  user->drop({path("colours.png")});
  EXPECT_THAT(user->textOf("facts"), Says("9×12"));
  EXPECT_NEAR(shown(Role::Image).at(0).real(), 18.15, 1e-4);
  user->choose("channel", "blue");
  EXPECT_EQ(shown(Role::Image).at(0).real(), 30);
  user->type("spacing-y", "3 µm");
  EXPECT_EQ(user->document().exportRecipe().input,
            (Input{{"blue", "", parseSpacing("3,3um")}, NanPolicy::Mean}));
  user->click("resetSpacing");
  EXPECT_EQ(user->pane(Role::Image).scene().plane.row.unit, "px");
}

TEST_F(Files, FramesCanBeChosenAndOutlastASpacingAndAWorkspace) {
  const Array volume = wavesOf({9, 10, 11}, {}, 0, 1);
  open(volume);
  user->keys("H");
  user->choose("frames", "Along z");
  EXPECT_EQ(step<WindowStep>().window, WindowKind::Hann);
  user->type("spacing-x", "2 nm");
  user->type("spacing-z", "2 nm");
  EXPECT_EQ(user->document().job().transform().axes, (std::vector{1, 2}));
  user->choose("frames", "Along x");
  user->keys("Ctrl+S");
  user->answerFileDialog(path("work.fsw"));
  EXPECT_EQ(user->session.documents().size(), 1);
  restart();
  user->drop({path("work.fsw")});
  EXPECT_EQ(user->find<QComboBox>("frames").currentText(), "Along x");
  EXPECT_EQ(user->document().job().transform().axes, (std::vector{1, 2}));
  EXPECT_EQ(shown(Role::Image).at(3 * 10 + 4), volume.at((3 * 10 + 4) * 11));
}

TEST_F(Files, ATimeAxisIsCalledTAndKeepsItsMark) {
  Array series = wavesOf({9, 10, 11}, {}, 0, 1);
  series.calibration = {{.kind = AxisKind::Time}, {.kind = AxisKind::Space}, {.kind = AxisKind::Space}};
  user->session.opener().adopt(series, "Series");
  user->settle();
  user->type("spacing-x", "2 nm");
  EXPECT_THAT(user->document().job().calibration(),
              ::testing::ElementsAre(series.calibration[0], AxisScale{2, "nm", AxisKind::Space},
                                     AxisScale{2, "nm", AxisKind::Space}));
  user->choose("axes", "Axes t,y,x");
  EXPECT_EQ(user->document().job().transform().axes, (std::vector{0, 1, 2}));
  EXPECT_THAT(readoutAt(Role::Image, user->pixelOf(Role::Image, 2, 3)), Says("t 0"));
}

TEST_F(Files, TheFirstRegionLeavesOutADataBar) {
  const Document document({}, {.array = twoWaves(), .dataRegion = {{0, 80}, {0, 125}}}, {}, 1);
  EXPECT_EQ(document.job().shapeOf(Layer::Spectrum), Shape({80, 125}));
}

TEST_F(Files, ObliqueAxesAreReported) {
  Array cell = twoWaves();
  cell.placement.axes = {{.step = {0.5, 1, 0}}, {.step = {1, 0, 0}}};
  user->session.opener().adopt(cell, "Cell");
  EXPECT_THAT(user->notices(), Says(text(obliqueCellNotice(cell, {0, 1}).value())));
}

TEST_F(Files, APictureCanBePastedAndCopied) {
  QImage picture(14, 11, QImage::Format_Grayscale16);
  std::fill_n(reinterpret_cast<std::uint16_t*>(picture.bits()), picture.sizeInBytes() / 2, 4000);
  QApplication::clipboard()->setImage(picture);
  user->keys("Ctrl+V");
  EXPECT_LT(largestDifference(shown(Role::Image), wavesOf({11, 14}, {}, 4000)), 1e-3);
  user->keys("Ctrl+C");
  EXPECT_GT(QApplication::clipboard()->image().width(), 600);
}

TEST_F(Files, MarkupInANameStaysText) {
  const QString name = "<b>a&b<img src=x> 'q' \"[*]\".npy";
  Array data = twoWaves();
  data.values<float>()[0] = NAN;
  open(data, name);
  EXPECT_THAT(user->textOf("notice"), Says(name));
  for (const QLabel* label : user->window.findChildren<QLabel*>())
    EXPECT_TRUE(!label->text().contains(name) || label->textFormat() == Qt::PlainText);
  const QListWidgetItem& item = *user->find<QListWidget>("files").item(0);
  EXPECT_EQ(item.text(), name);
  EXPECT_THAT(QTextDocumentFragment::fromHtml(item.toolTip()).toPlainText(), Says(name));
  QMenu& recent = *user->window.findChild<QMenu*>("recent");
  recent.popup({});
  EXPECT_THAT(recent.actions().front()->text(), Says("a&&b"));
  user->click(recent, recent.actionGeometry(recent.actions().front()).center());
  EXPECT_EQ(user->session.documents().size(), 2);
}

TEST_F(Files, AFileIsReloadedUnderItsSteps) {
  open(twoWaves());
  user->trigger("window");
  write("data.npy", wavesOf({96, 125}, {}, 7));
  user->trigger("reload");
  EXPECT_EQ(user->session.documents().size(), 1);
  EXPECT_EQ(user->document().job().data().at(5).real(), 7);
  EXPECT_EQ(step<WindowStep>().window, WindowKind::Hann);
}

TEST_F(Files, RawFilesAskInTurnAndOfferTheLastLayout) {
  user->drop({writeText("a.raw", QByteArray(24, 1)), writeText("b.raw", QByteArray(24, 2))});
  user->type("rawShape", "3x4", false);
  user->click("accept");
  user->click("accept");
  ASSERT_EQ(user->session.documents().size(), 2);
  EXPECT_EQ(user->document().job().data().shape(), (Shape{3, 4}));
}

TEST_F(Files, TypingARangeOrASpacingChangesNoOtherAxis) {
  open(wavesOf({12, 20, 24}, {}, 0, 1));
  user->type("spacing-z", "300 nm");
  EXPECT_EQ(user->document().job().transform().axes.size(), 3);
  user->trigger("add-region");
  user->type("step-range-y", "2:9");
  EXPECT_EQ(step<RegionStep>().ranges, (Region{{2, 9}, {6, 18}}));
}

}  // namespace
}  // namespace fscope::ui
