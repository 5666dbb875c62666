#include <QClipboard>
#include <QSlider>
#include <numbers>

#include "tests/ui/window_test.h"
#include "ui/plots/curve_plot.h"
#include "ui/widgets/table_view.h"

namespace fscope::ui {
namespace {

class Probes : public WindowTest {
 protected:
  const std::vector<Reading>& readings() const { return user->session.prober().logbook().readings(); }

  void dragOn(Role role, QPointF from, QPointF to) {
    user->drag(user->pane(role), user->pixelOf(role, from.y(), from.x()),
               user->pixelOf(role, to.y(), to.x()));
  }

  /// Each sample is 100 y + x.
  static Array counting() {
    Array image({21, 34}, SampleType::Int32);
    for (int at = 0; at < image.size(); ++at) image.values<int>()[at] = 100 * (at / 34) + at % 34;
    return image;
  }
};

TEST_F(Probes, ARulerAndASpotGiveTheSamePeriodOnOblongPixels) {
  Array data = wavesOf({101, 150}, {{{8.3, 17.6}, 3}}, 20, 0.5);
  data.calibration = parseSpacing("0.08,0.05nm");
  open(data, "fringes.tif");
  const double down = 8.3 / (101 * 0.08), across = 17.6 / (150 * 0.05);
  user->keys("U");
  dragOn(Role::Image, {10, 10}, {10 + 2.5 * across / 0.05, 10 + 2.5 * down / 0.08});
  user->keys("I");
  user->click(user->pane(Role::Spectrum), user->pixelOfBin(9, 17));
  ASSERT_EQ(readings().size(), 2);
  EXPECT_NEAR(readings()[0].length, 2.5 * std::hypot(down, across), 0.05);
  EXPECT_NEAR(readings()[0].period * std::hypot(down, across), 1, 0.005);
  EXPECT_NEAR(readings()[1].period * std::hypot(down, across), 1, 0.002);
  EXPECT_NEAR(readings()[1].amplitude, 3, 0.1);
  for (const Reading& reading : readings()) {
    EXPECT_NEAR(reading.angle, 180 - std::atan2(down, across) * 180 / std::numbers::pi, 0.6);
    EXPECT_EQ(reading.unit, "nm");
  }

  user->keys("Ctrl+W");
  user->trigger("measure");
  user->click("copyResults");
  EXPECT_THAT(QApplication::clipboard()->text(),
              ::testing::AllOf(Says("fringes.tif,Ruler 1,"), Says("fringes.tif,Spot 1,")));
}

TEST_F(Probes, ARulerHasAProfileAndAWidthAndCalibrates) {
  Array stripe = wavesOf({21, 34}, {});
  std::ranges::fill(stripe.values<float>().subspan(10 * 34UL, 34), 9.0F);
  open(stripe);
  user->trigger("measure");
  user->keys("U");
  dragOn(Role::Image, {2, 10}, {27, 10});
  user->type("probeWidth", "9");
  EXPECT_THAT(user->find<CurvePlot>("probePlot").chart().curves.at(0).y,
              ::testing::Each(::testing::DoubleNear(1, 1e-6)));
  user->type("knownLength", "5");
  EXPECT_THAT(user->notices(), Says("with its unit"));
  user->type("knownLength", "5 nm");
  for (const AxisScale& scale : user->document().job().calibration())
    EXPECT_NEAR(scale.spacing.value_or(0), 0.2, 0.002);
  ASSERT_EQ(readings().size(), 1);
  EXPECT_NEAR(readings()[0].length, 5, 1e-9);
}

TEST_F(Probes, NamedRegionsEachHaveAMeanAndADeviation) {
  open(counting());
  user->trigger("measure");
  user->keys("A");
  dragOn(Role::Image, {2, 3}, {6, 5});
  user->type("probeName", "=background");
  dragOn(Role::Image, {20, 10}, {30, 18});
  dragOn(Role::Image, {25, 14}, {26, 14});
  ASSERT_EQ(readings().size(), 2);
  EXPECT_EQ(readings()[0].probe.name, "=background");
  EXPECT_DOUBLE_EQ(readings()[0].mean, 404);
  EXPECT_NEAR(readings()[0].deviation, std::sqrt((1e4 * 2 / 3 + 2) * 15 / 14), 1e-9);
  EXPECT_DOUBLE_EQ(readings()[1].mean, 1426);
  user->click("copyResults");
  EXPECT_THAT(QApplication::clipboard()->text(), Says(",'=background,"));
  user->keys("Del");
  EXPECT_EQ(user->document().view().probes.size(), 1);
  EXPECT_EQ(readings().size(), 2);
}

TEST_F(Probes, TheResultIsMeasuredWhereItsRegionLies) {
  open(counting());
  user->session.changeRecipe([](Recipe& recipe) {
    recipe.add(RegionStep{{{4, 20}, {10, 30}}}).add(SpotStep{{0.25, 0.25}, "px", 1});
  });
  user->keys("I");
  user->click(user->pane(Role::Result), user->pixelOf(Role::Result, 2, 3));
  EXPECT_NEAR(readings().at(0).value, 613, 0.01);
  EXPECT_EQ(readings().at(0).place, "result, y 6, x 13");
}

TEST_F(Probes, PixelsShowTheirNumbersAndTheGridCanBeCopied) {
  open(counting());
  user->wheel(user->pane(Role::Image), user->pixelOf(Role::Image, 0, 0), 40);
  user->settle();
  user->click(user->pane(Role::Image), user->pane(Role::Image).framing().frame().center());
  EXPECT_THAT(user->pane(Role::Image).scene().values, ::testing::IsSupersetOf({101.0, 102.0, 201.0}));
  const QImage cell =
      user->pane(Role::Image)
          .grab(QRect(user->pixelOf(Role::Image, 1, 1).toPoint() - QPoint(15, 8), QSize(30, 16)))
          .toImage();
  int inked = 0;
  for (int at = 0; at < 30 * 16; ++at) inked += cell.pixel(at % 30, at / 30) != cell.pixel(0, 0) ? 1 : 0;
  EXPECT_GT(inked, 20);
  user->trigger("values");
  user->click("copyValues");
  EXPECT_THAT(QApplication::clipboard()->text(), ::testing::AllOf(Says("x 1,x 2"), Says(",101,102,")));
}

TEST_F(Probes, APixelOfAStackHasACourseAndASpectrumInHertz) {
  Array stack = wavesOf({50, 6, 7}, {{{10, 0, 1}, 4}}, 3);
  stack.calibration = parseSpacing("0.02s,2um,2um");
  open(stack, "stack.tif");
  user->keys("I");
  user->click(user->pane(Role::Image), user->pixelOf(Role::Image, 2, 0));
  const Curve course = user->find<CurvePlot>("probePlot").chart().curves.at(0);
  EXPECT_NEAR(course.x.at(5), 0.1, 1e-12);
  EXPECT_NEAR(course.y.at(5), 7, 1e-5);
  const Chart spectrum = user->find<CurvePlot>("probeSpectrum").chart();
  EXPECT_EQ(spectrum.xLabel, "Frequency (Hz)");
  EXPECT_NEAR(spectrum.curves.at(0).x.at(10), 10, 1e-9);
  EXPECT_NEAR(spectrum.curves.at(0).y.at(10), 4, 1e-5);
}

TEST_F(Probes, AClickOnATemporalProfileGoesToThatFrequencyWithItsOwnRange) {
  Array stack = wavesOf({50, 12, 13}, {{{10, 0, 0}, 4}}, 1000, 1);
  stack.calibration = parseSpacing("0.02s,2um,2um");
  open(stack, "stack.tif");
  user->session.changeRecipe([](Recipe& recipe) { recipe.add(TransformStep{.axes = {0}}); });
  user->settle();
  EXPECT_GT(user->pane(Role::Spectrum).scene().shading.range.low, 4e4);
  user->trigger("profile");
  auto& plot = user->find<CurvePlot>("profilePlot");
  user->click(plot, QPointF(plot.width() / 2.0, plot.height() / 2.0));
  EXPECT_NEAR(user->document().view().bin[0], 12, 2);
  user->find<QSlider>("bin0").setValue(10);
  user->settle();
  EXPECT_EQ(user->find<QSlider>("bin0").parentWidget()->findChildren<QLabel*>().back()->text(), "10   10 Hz");
  const Interval range = user->pane(Role::Spectrum).scene().shading.range;
  EXPECT_TRUE(range.low > 80 && range.high < 130) << range.low << " " << range.high;
}

TEST_F(Probes, OppositePeaksOfComplexDataAreChosenEachByItself) {
  open(twoWaves(0.01).converted(SampleType::Complex64));
  user->trigger("peaks");
  const Findings& findings = user->document().findings();
  for (const double sign : {1, -1}) {
    user->click(user->pane(Role::Spectrum), user->pixelOfBin(sign * 12, sign * 20));
    ASSERT_EQ(findings.chosenPeaks.size(), 1);
    EXPECT_NEAR(findings.peaks.at(findings.chosenPeaks[0]).back(), sign * 20 / 125, 1e-3);
  }
}

TEST_F(Probes, TheTagsOfAFileCanBeSearched) {
  open(twoWaves(), "waves.fits");
  user->trigger("metadata");
  const QAbstractItemModel& tags = *user->find<TableView>("metadataTable").model();
  EXPECT_GT(tags.rowCount(), 3);
  user->type("metadataSearch", "naxis 125", false);
  ASSERT_EQ(tags.rowCount(), 1);
  EXPECT_EQ(tags.index(0, 0).data().toString(), "NAXIS1");
}

}  // namespace
}  // namespace fscope::ui
