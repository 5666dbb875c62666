#include <QMenu>
#include <QPushButton>
#include <QTableView>
#include <numeric>

#include "tests/ui/window_test.h"
#include "ui/panels/report_display.h"
#include "ui/plots/curve_plot.h"

namespace fscope::ui {
namespace {

class Analysis : public WindowTest {
 protected:
  const Chart& chart(const QString& plot = "profilePlot") const {
    return user->find<CurvePlot>(plot).chart();
  }
  QString cell(const QString& table, int row, int column) const {
    return user->find<QTableView>(table).model()->index(row, column).data().toString();
  }

  static double placeOfTop(const Curve& curve) {
    return curve
        .x[std::ranges::max_element(curve.y, {}, [](double value) { return std::isnan(value) ? 0 : value; }) -
           curve.y.begin()];
  }
};

TEST_F(Analysis, TheRadialProfileIsRightForOblongPixels) {
  open(wavesOf({100, 150}, {{{0, 15}, 3}, {{20, 0}, 3}}));
  user->type("spacing-x", "0.05 nm");
  user->type("spacing-y", "0.1 nm");
  user->keys("Ctrl+1");
  EXPECT_EQ(chart().xLabel, "Frequency (nm⁻¹)");
  EXPECT_NEAR(placeOfTop(chart().curves.at(0)), 2, 1e-9);
  user->choose("profileAgainst", "by period");
  EXPECT_NEAR(placeOfTop(chart().curves.at(0)), 0.5, 1e-9);
  EXPECT_TRUE(chart().logarithmicX && chart().logarithmicY);
  user->click("profileLogY");
  EXPECT_FALSE(chart().logarithmicY);
  auto& plot = user->find<CurvePlot>("profilePlot");
  user->move(plot, plot.rect().center());
  user->settle();
  EXPECT_TRUE(user->document().findings().ringFrequency.has_value());
  EXPECT_EQ(user->pane(Role::Spectrum).scene().marks.size(), 1);
}

TEST_F(Analysis, ProfilesOfOtherFilesAreOverlaidInOneUnit) {
  open(wavesOf({64, 64}, {{{0, 8}}}), "=first.npy");
  user->type("spacing-x", "2 Å");
  open(wavesOf({80, 80}, {{{20, 0}}}), "second.npy");
  user->type("spacing-x", "0.1 nm");
  user->trigger("profile");
  QMenu& menu = *user->find<QPushButton>("profileOverlay").menu();
  menu.popup({});
  user->click(menu, menu.actionGeometry(menu.actions().at(0)).center());
  ASSERT_EQ(chart().curves.size(), 2);
  EXPECT_NEAR(placeOfTop(chart().curves[0]), 2.5, 1e-9);
  EXPECT_NEAR(placeOfTop(chart().curves[1]), 0.625, 1e-9);
  user->click("profileCsv");
  user->answerFileDialog(path("profile"));
  EXPECT_THAT(
      QString(contentOfFile(path("profile.csv"))),
      ::testing::AllOf(Says("second.npy: frequency"), Says("'=first.npy: frequency"), Says("\n2.5,")));
  user->click("profileFigure");
  user->answerFileDialog(path("profile.pdf"));
  EXPECT_TRUE(contentOfFile(path("profile.pdf")).startsWith("%PDF"));
}

TEST_F(Analysis, AngularAndLineProfilesFindAWave) {
  open(twoWaves());
  user->trigger("profile");
  user->choose("profileKind", "Angular");
  EXPECT_NEAR(placeOfTop(chart().curves.at(0)), 142, 1);
  user->click("lineButton");
  user->drag(user->pane(Role::Spectrum), user->pixelOfBin(12, -5), user->pixelOfBin(12, 45));
  EXPECT_NEAR(placeOfTop(chart().curves.at(0)), 25.0 / 125, 1e-9);
  EXPECT_NEAR(std::ranges::max(chart().curves.at(0).y), 1.5 * 96 * 125, 1);
}

TEST_F(Analysis, AConstantImageGetsAMessageAndNoCurve) {
  open(wavesOf({32, 32}, {}, 4));
  user->trigger("profile");
  EXPECT_THAT(user->textOf("profileNote"), Says("constant"));
  EXPECT_TRUE(chart().curves.empty());
  user->trigger("peaks");
  EXPECT_THAT(user->textOf("peaksNote"), Says("constant"));
  user->trigger("add-average-tiles");
  user->type("step-tile", "64");
  EXPECT_THAT(user->notices(), Says("larger than the data"));
}

TEST_F(Analysis, TheNoisePowerPresetGivesTheLevelOfWhiteNoise) {
  Array frames = wavesOf({4, 256, 256}, {}, 100, 10);
  frames.calibration = parseSpacing("5,0.1,0.1mm");
  open(frames, "flat.tif");
  user->trigger("noisePower");
  const std::vector<double>& density = chart().curves.at(0).y;
  EXPECT_NEAR(std::accumulate(density.begin() + 20, density.begin() + 60, 0.0) / 40, 1.0, 0.03);
  EXPECT_EQ(user->pane(Role::Spectrum).scene().title, "Power density (value²·mm²)");
  const Array map = shown(Role::Spectrum);
  double sum = 0;
  for (const float value : map.values<float>())
    sum += partOf({value, 0}, user->pane(Role::Spectrum).scene().shading.part, 1);
  EXPECT_NEAR(sum / static_cast<double>(map.size()), 1.0, 0.03);
  const QString readout = readoutAt(Role::Spectrum, user->pixelOfBin(10, 20)).section("psd ", 1);
  EXPECT_NEAR(readout.toDouble(), std::norm(map.at((64 + 10) * 128 + 64 + 20)), 1e-4);
  user->trigger("region");
  user->drag(user->pane(Role::Image), user->pixelOf(Role::Image, 20, 20),
             user->pixelOf(Role::Image, 110, 200));
  EXPECT_EQ(step<AverageStep>().tile, 64) << "tiles shrink to fit a region";
  user->trigger("thonRings");
  EXPECT_EQ(user->document().job().transform().window, WindowKind::Hann);
  EXPECT_EQ(user->pane(Role::Spectrum).scene().marks.size(), 4);
}

TEST_F(Analysis, PeaksAreListedMarkedAndTurnedIntoMasks) {
  open(twoWaves(0.01));
  user->trigger("peaks");
  EXPECT_NEAR(cell("peaksTable", 0, 1).toDouble(), 1 / std::hypot(12.0 / 96, 20.0 / 125), 1e-3);
  EXPECT_NEAR(cell("peaksTable", 0, 4).toDouble(), 3, 0.01);
  user->click(user->pane(Role::Spectrum), user->pixelOfBin(30, -9));
  EXPECT_TRUE(user->find<QTableView>("peaksTable").selectionModel()->isRowSelected(1));
  user->click("removePeaks");
  EXPECT_LT(largestDifference(shown(Role::Result), wavesOf({96, 125}, {{{12, 20}, 3, 0.5}}, 10)), 0.06);
  user->click("peaksCsv");
  user->answerFileDialog(path("peaks.csv"));
  EXPECT_THAT(QString(contentOfFile(path("peaks.csv"))), Says("period (px)"));
  user->trigger("peaks");
  EXPECT_TRUE(user->document().findings().peaks.empty());
}

TEST_F(Analysis, PeriodicNoiseComesOffInOneStepOfUndo) {
  open(twoWaves(0.01));
  user->trigger("removeNoise");
  EXPECT_LT(largestDifference(shown(Role::Result), wavesOf({96, 125}, {}, 10)), 0.06);
  user->keys("Ctrl+Z");
  EXPECT_FALSE(user->document().recipe().hasMasks());
}

TEST_F(Analysis, TwoPeaksGiveALatticeAndOneACalibration) {
  open(wavesOf({120, 120}, {{{0, 30}, 3}, {{20, 0}, 2}}, 0, 0.01));
  user->trigger("peaks");
  user->clickRow("peaksTable", 0);
  user->type("knownSpacing", "0.2 nm");
  EXPECT_NEAR(user->document().job().calibration()[0].spacing.value(), 0.05, 1e-5);
  user->clickRow("peaksTable", 1, Qt::ControlModifier);
  EXPECT_THAT(user->textOf("peaksNote"), Says("a = 0.2 nm, b = 0.3 nm, at 90.00°"));
  user->click("keepLattice");
  EXPECT_EQ(step<LatticeStep>().vectors.size(), 2);
}

TEST_F(Analysis, TwoFilesGiveTheirResolutionShiftAndCorrelation) {
  user->trigger("example-exposure-a");
  const Array scene = user->document().file().array;
  user->trigger("example-exposure-b");
  user->trigger("compare");
  const std::vector<double>& correlation = chart("comparePlot").curves.at(0).y;
  EXPECT_GT(correlation[5], 0.9);
  EXPECT_LT(correlation.back(), 0.143);
  EXPECT_THAT(user->textOf("compareNote"), ::testing::AllOf(Says("0.143: 0."), Says("half-bit: 0.")));
  open(scene.cropped({{10, 110}, {10, 130}}), "a.npy");
  EXPECT_THAT(user->textOf("compareNote"), Says("shape"));
  open(scene.cropped({{15, 115}, {7, 127}}), "b.npy");
  user->choose("compareWith", "a.npy");
  EXPECT_THAT(user->textOf("compareNote"), Says("Shift: y 5.00, x -3.00 px"));
  user->click("openCorrelation");
  const Array map = shown(Role::Image);
  EXPECT_EQ(std::ranges::max_element(map.values<float>()) - map.values<float>().begin(), 55 * 120 + 57);
}

TEST_F(Analysis, AnAutocorrelationIsOneAtLagZero) {
  open(wavesOf({31, 40}, {}, 3, 1));
  user->trigger("autocorrelation");
  EXPECT_NEAR(shown(Role::Image).at(15 * 40 + 20).real(), 1, 1e-5);
  EXPECT_THAT(readoutAt(Role::Image, user->pixelOf(Role::Image, 15, 20)), Says("y 0    x 0"));
}

TEST(ReportLines, WriteAngstromsInNoticesAsInValues) {
  EXPECT_THAT(linesOf({.notices = {"it stays there up to 13.1 A", "from 30 A to 5 A, of scan 1 A.mrc"}}),
              ::testing::ElementsAre("It stays there up to 13.1 Å.", "From 30 Å to 5 Å, of scan 1 A.mrc."));
}

TEST_F(Analysis, SizesPlanForADescribedCardAndTimeShapes) {
  user->trigger("sizes");
  user->type("sizesCard", "4GB");
  user->choose("sizesPrecision", "double");
  user->type("sizesShapes", "628x628x628 64 x 64");
  EXPECT_EQ(cell("sizesTable", 0, 1), "1.98 GB");
  const auto gigabytes = [this](int column) {
    const QString bytes = cell("sizesTable", 0, column).remove("≈ ");
    return bytes.chopped(3).toDouble() / (bytes.endsWith("MB") ? 1000 : 1);
  };
  // The work area is the device's own.
  EXPECT_NEAR(gigabytes(4), 1.98 + 1.99 + gigabytes(3), 0.04) << "in one piece";
  EXPECT_THAT(cell("sizesTable", 0, 7), Says("slabs"));
  EXPECT_EQ(cell("sizesTable", 1, 7), "fits");
  user->type("sizesShapes", "32x48 48x32");
  user->click("sizesTime");
  for (const int row : {0, 1}) EXPECT_GT(cell("sizesTable", row, 8).chopped(3).toDouble(), 0);
  user->type("sizesShapes", "big");
  EXPECT_THAT(user->textOf("sizesNote"), Says("big"));
}

}  // namespace
}  // namespace fscope::ui
