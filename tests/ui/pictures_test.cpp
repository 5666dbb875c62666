#include <QAbstractButton>
#include <QDeadlineTimer>
#include <QLineF>
#include <QPushButton>
#include <QRegion>

#include "core/examples/examples.h"
#include "tests/ui/window_test.h"
#include "ui/model/quantities.h"
#include "ui/widgets/histogram.h"

namespace fscope::ui {
namespace {

using Pictures = WindowTest;

TEST_F(Pictures, ADroppedFileShowsItsImageAndCentredSpectrum) {
  open(twoWaves());
  EXPECT_EQ(largestDifference(shown(Role::Image), twoWaves()), 0);
  const Array magnitude = shown(Role::Spectrum);
  EXPECT_NEAR(magnitude.at(48 * 125 + 62).real(), 10 * 96 * 125, 1);
  EXPECT_NEAR(magnitude.at((48 + 12) * 125 + 62 + 20).real(), 1.5 * 96 * 125, 1);
  EXPECT_NEAR(magnitude.at((48 + 30) * 125 + 62 - 9).real(), 96 * 125, 1);
  EXPECT_EQ(user->pane(Role::Phase).scene().shading.map, ColourMap::Twilight);
  EXPECT_EQ(user->notices(), "");
}

// A readout that comes or goes does that, by way of the window's layout.
TEST_F(Pictures, AGridThatIsResizedWhileItShowsAPictureFinishesThatFirst) {
  open(twoWaves());
  ViewGrid& grid = user->window.grid();
  QObject watcher;
  int rounds = 0;
  std::optional<int> roundsWithin;
  QObject::connect(&grid, &ViewGrid::synced, &watcher, [&] { ++rounds; });
  QObject::connect(&user->pane(Role::Spectrum), &Pane::shaded, &watcher, [&] {
    if (std::exchange(roundsWithin, roundsWithin.value_or(0))) return;
    const int before = rounds;
    grid.resize(grid.size() - QSize(0, 40));
    roundsWithin = rounds - before;
  });
  user->type("spacing-x", "0.2 nm");
  user->wheel(user->pane(Role::Spectrum), user->pixelOfBin(3, 4), 3);
  user->settle();
  EXPECT_EQ(roundsWithin, 0);
  EXPECT_EQ(staleness(*user), "");
}

TEST_F(Pictures, TheReadoutGivesTheTrueValueInPhysicalUnits) {
  open(wavesOf({128, 128}, {{{30, 40}, 2, 0.31}}));
  user->type("spacing-x", "0,2 nm");
  const QString readout = readoutAt(Role::Spectrum, user->pixelOfBin(30, 40));
  for (const char* part :
       {"k (30, 40)", "1.953 nm⁻¹", "period 0.512 nm", "143.1°", "|X| 16384", "phase 0.31"})
    EXPECT_THAT(readout, Says(part));
  EXPECT_THAT(readoutAt(Role::Image, user->pixelOf(Role::Image, 0, 0)), Says("value 1.90466"));
}

TEST_F(Pictures, ThePhaseOriginCanMoveToTheCentre) {
  Array impulse = wavesOf({8}, {});
  impulse.values<float>()[4] = 1;
  open(impulse);
  EXPECT_TRUE(user->pane(Role::Spectrum).scene().plane.isCurve());
  EXPECT_THAT(user->pane(Role::Image).scene().values, ::testing::ElementsAre(0, 0, 0, 0, 1, 0, 0, 0));
  user->choose("displayPart", "Real");
  const auto near = [](const std::vector<double>& values) {
    return ::testing::Pointwise(::testing::DoubleNear(1e-6), values);
  };
  EXPECT_THAT(user->pane(Role::Spectrum).scene().values, near({1, -1, 1, -1, 1, -1, 1, -1}));
  user->click("centredPhase");
  EXPECT_THAT(user->pane(Role::Spectrum).scene().values, near(std::vector<double>(8, 1)));
}

TEST_F(Pictures, APeakOfOneBinIsPaintedAtEveryZoom) {
  open(wavesOf({1201, 1500}, {{{301, -417}, 1}}, 5, 1));
  Pane& pane = user->pane(Role::Spectrum);
  for (int notch = 0; notch < 8; ++notch) {
    const QPoint place = user->pixelOfBin(301, -417).toPoint();
    const QImage around = pane.grab(QRect(place - QPoint(2, 2), QSize(5, 5))).toImage();
    int brightest = 0;
    for (int at = 0; at < 25; ++at) brightest = std::max(brightest, qGray(around.pixel(at % 5, at / 5)));
    EXPECT_EQ(brightest, qGray(coloursOf(ColourMap::Viridis).back())) << notch;
    user->wheel(pane, place, 2);
    user->settle();
  }
}

TEST_F(Pictures, TheWheelZoomsAboutThePointerAndPhaseFollows) {
  open(twoWaves());
  const QPointF pointer = user->pixelOfBin(12, 20);
  user->wheel(user->pane(Role::Spectrum), pointer, 6);
  user->settle();
  EXPECT_LT(QLineF(user->pixelOfBin(12, 20), pointer).length(), 1.5);
  user->drag(user->pane(Role::Spectrum), pointer, pointer + QPointF(-40, 25));
  EXPECT_LT(QLineF(user->pixelOfBin(12, 20), pointer + QPointF(-40, 25)).length(), 2);
  EXPECT_EQ(user->pane(Role::Phase).scene().viewport, user->pane(Role::Spectrum).scene().viewport);
  user->wheel(user->pane(Role::Spectrum), pointer, 40);
  user->settle();
  EXPECT_LE(user->pane(Role::Spectrum).made()->picture.width, 6);
  user->keys("Ctrl+0");
  EXPECT_EQ(shown(Role::Spectrum).shape(), Shape({96, 125}));
}

TEST_F(Pictures, SpectraAreDrawnInPhysicalAspect) {
  open(twoWaves());
  user->type("spacing-x", "0.05 nm");
  user->type("spacing-y", "0.1");
  const QRect frame = user->pane(Role::Spectrum).framing().frame();
  EXPECT_NEAR(frame.width(), 2 * frame.height(), 2);
  EXPECT_EQ(user->pane(Role::Spectrum).scene().plane.row.unit, "1/nm");
}

TEST_F(Pictures, ContrastNeedsNoWorkOnTheDevice) {
  open(twoWaves(1));
  const MadePicture* before = user->pane(Role::Spectrum).made();
  const Scene scene = user->pane(Role::Spectrum).scene();
  auto& histogram = *dynamic_cast<Histogram*>(&user->find<QWidget>("histogram"));
  const QPointF handle(histogram.pixelOf(scene.shading.range.high), 10);
  user->drag(histogram, handle, handle - QPointF(30, 0));
  EXPECT_LT(user->pane(Role::Spectrum).scene().shading.range.high, scene.shading.range.high);
  user->type("rangeLow", "2");
  user->choose("colourMap", "inferno");
  EXPECT_EQ(user->pane(Role::Spectrum).scene().shading.range.low, 2);
  EXPECT_EQ(user->pane(Role::Spectrum).made(), before);
  EXPECT_EQ(staleness(*user), "");
  user->click("autoContrast");
  // The first range may come from the CPU's picture, and this one from the GPU's.
  const Interval again = user->pane(Role::Spectrum).scene().shading.range;
  EXPECT_NEAR(again.low / scene.shading.range.low, 1, 1e-3);
  EXPECT_NEAR(again.high / scene.shading.range.high, 1, 1e-3);
}

TEST_F(Pictures, AnAutomaticRangeFollowsAPooledPictureAsItGrows) {
  open(wavesOf({1200, 1200}, {}, 0, 1));
  const auto top = [&] { return user->pane(Role::Image).scene().shading.range.high; };
  const double small = top();
  user->click(user->pane(Role::Image), user->pixelOf(Role::Image, 5, 5));
  user->keys("F");
  EXPECT_GT(top(), 1.5 * small);
  user->wheel(user->pane(Role::Image), user->pixelOf(Role::Image, 600, 600), 8);
  user->settle();
  EXPECT_GT(top(), 2.4);
}

TEST_F(Pictures, ExtremeDoublesAreDrawnLikeOrdinaryOnes) {
  std::vector<QImage> drawn;
  for (const double factor : {1.0, 1e40, 1e-50}) {
    Array data = twoWaves(1).converted(SampleType::Float64);
    for (double& value : data.values<double>()) value *= factor;
    open(data, say("{}.npy", drawn.size()));
    const QImage& picture = drawn.emplace_back(user->pane(Role::Spectrum).scene().picture.image);
    for (int at = 0; at < 96 * 125; at += 7)
      ASSERT_NEAR(qGray(picture.pixel(at % 125, at / 125)), qGray(drawn[0].pixel(at % 125, at / 125)), 3)
          << factor;
  }
}

TEST_F(Pictures, UnitsHaveAPrefixThatSuitsTheirSizeAndAnglesStartAtZero) {
  open(wavesOf({64, 64}, {{{0, 8}, 2}}));
  for (const auto& [spacing, frequency, period] : {std::tuple("2e-10 m", "0.625 nm⁻¹", "period 1.6 nm"),
                                                   {"5e7 1/m", "2.5 nm ", "period 0.4 nm⁻¹"},
                                                   {"0.5 Å-1", "0.25 Å ", "period 4 Å⁻¹"}}) {
    user->type("spacing-x", "");
    user->type("spacing-x", spacing);
    EXPECT_THAT(readoutAt(Role::Spectrum, user->pixelOfBin(0, -8)),
                ::testing::AllOf(Says(frequency), Says(period), Says(" 0.0°")));
  }
  EXPECT_EQ(degrees(179.999, 2), "0.00");
}

/// Each sample is 10000 z + 100 y + x.
Array countingVolume() {
  Array volume({9, 21, 34}, SampleType::Int32);
  for (int at = 0; at < volume.size(); ++at)
    volume.values<int>()[at] = 10000 * (at / 714) + 100 * (at / 34 % 21) + at % 34;
  return volume;
}

TEST_F(Pictures, AVolumeHasSlicesPlanesAndAProjection) {
  open(countingVolume());
  EXPECT_EQ(shown(Role::Image).at(0).real(), 40000);
  user->keys(".");
  EXPECT_EQ(shown(Role::Image).at(0).real(), 50000);
  auto& slider = user->find<QSlider>("slice0");
  user->click(slider, QPointF(2, slider.height() / 2.0));
  EXPECT_EQ(shown(Role::Image).at(35).real(), 101);
  user->choose("plane", "Plane z,x");
  EXPECT_EQ(shown(Role::Image).shape(), Shape({9, 34}));
  EXPECT_EQ(shown(Role::Image).at(35).real(), 11001);
  user->click("projection");
  EXPECT_EQ(shown(Role::Image).at(35).real(), 12001);
}

TEST_F(Pictures, OrthogonalSlicesAreLinked) {
  open(countingVolume());
  user->click("orthogonal");
  user->click(user->pane(Role::Image), user->pixelOf(Role::Image, 3, 27));
  std::vector<float> corners;
  for (const Pane* pane : user->window.grid().panes()) {
    if (pane->role() == Role::Image) corners.push_back(pane->made()->picture.cells.front().value);
  }
  EXPECT_THAT(corners, ::testing::UnorderedElementsAre(40000, 300, 27));
}

TEST_F(Pictures, ARectangleThatIsMovedInASliceKeepsItsDepth) {
  open(wavesOf({9, 30, 30}, {}, 0, 1));
  user->document().addStep(RectangleStep{{-1, 3, 4}, {2, 9, 10}});
  user->settle();
  user->drag(user->pane(Role::Spectrum), user->pixelOfBin(6, 7), user->pixelOfBin(8, 9));
  const auto& box = step<RectangleStep>();
  const auto near = [](const std::vector<double>& bins) {
    return ::testing::Pointwise(::testing::DoubleNear(0.4), bins);
  };
  EXPECT_THAT(user->document().job().binsOf(box.from, box.unit), near({-1, 5, 6}));
  EXPECT_THAT(user->document().job().binsOf(box.to, box.unit), near({2, 11, 12}));
}

TEST_F(Pictures, AClickAddsNoVectorToALatticeThatIsSwitchedOff) {
  open(twoWaves());
  const LatticeStep lattice{{{0.125, 0.16}}, "px"};
  user->document().addStep(lattice);
  user->session.changeRecipe([](Recipe& recipe) { recipe.steps.back().enabled = false; });
  user->click("latticeButton");
  user->click(user->pane(Role::Spectrum), user->pixelOfBin(-30, 9));
  EXPECT_TRUE(user->document().recipe().hasMasks());
  EXPECT_EQ(user->document().recipe().steps.at(1), (Step{lattice, false}));
}

TEST_F(Pictures, AStackIsTreatedAsFramesAndPlays) {
  user->click("welcome-frames");
  EXPECT_THAT(user->textOf("facts"), Says("frames"));
  user->waits = false;
  user->click("play");
  const QDeadlineTimer deadline(std::chrono::seconds(60));
  // A slow machine never settles while it plays.
  while (user->document().view().slice[0] < 3 && !deadline.hasExpired())
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  user->waits = true;
  user->keys("Space");
  EXPECT_GE(user->document().view().slice[0], 3);
  EXPECT_EQ(staleness(*user), "");
}

TEST_F(Pictures, BasisAxesAndPrecisionCanBeChosen) {
  user->drop({writeText("matrix.txt", "1 2\n3 4\n")});
  user->choose("basis", "Cosine");
  EXPECT_THAT(shown(Role::Spectrum).values<float>(),
              ::testing::Pointwise(::testing::FloatNear(1e-6F), {5.F, -1.F, -2.F, 0.F}));
  EXPECT_EQ(user->window.grid().pane(Role::Phase), nullptr);
  user->choose("basis", "Fourier");
  user->choose("axes", "Axes x");
  EXPECT_THAT(shown(Role::Spectrum).values<float>(), ::testing::ElementsAre(1, 3, 1, 7));
  user->trigger("verify");
  EXPECT_THAT(user->textOf("methodNote"),
              ::testing::AllOf(Says("Round-trip error"), Says("Tolerance: 2e-13")));
  user->choose("step-precision", "single");
  EXPECT_EQ(user->document().job().transform().precision, Precision::Single);
}

TEST_F(Pictures, ComplexDataShowEachPart) {
  user->drop(
      {writeText("complex.txt",
                 "3.000000+i*4.000000\t0.000000+i*-2.000000\n1.000000+i*0.000000\t1.000000+i*1.000000\n")});
  user->choose("displayRole", "Image");
  for (const auto& [caption, first] :
       {std::pair("Magnitude", 5.0), {"Real", 3.0}, {"Imag", 4.0}, {"Phase", std::atan2(4, 3)}}) {
    user->choose("displayPart", caption);
    const Pane& pane = user->pane(Role::Image);
    EXPECT_NEAR(partOf(pane.made()->picture.cells.front(), pane.scene().shading.part, 1), first, 1e-5);
  }
}

TEST_F(Pictures, AnOverflowReplacesThePictureAndTheCurveWithItsReason) {
  Array data = twoWaves();
  std::ranges::fill(data.values<float>().last(48 * 125UL), 3e38F);
  std::ranges::fill(data.values<float>().last(40 * 125UL), 1e35F);
  user->session.opener().openFile(
      toPath(write("data.npy", data)),
      Recipe().add(TransformStep{.precision = Precision::Single}).add(RegionStep{{{0, 48}, {0, 125}}}));
  user->trigger("profile");
  const Scene& scene = user->pane(Role::Spectrum).scene();
  EXPECT_FALSE(scene.picture.image.isNull());
  EXPECT_TRUE(user->find<QPushButton>("profileCsv").isEnabled());
  user->session.changeRecipe([](Recipe& recipe) { recipe.add(RegionStep{{{56, 96}, {0, 125}}}); });
  user->settle();
  EXPECT_TRUE(scene.picture.image.isNull());
  EXPECT_NE(scene.message, "");
  EXPECT_THAT(user->notices(), Says(scene.message));
  user->session.changeRecipe([](Recipe& recipe) { recipe.remove<RegionStep>(); });
  user->settle();
  EXPECT_FALSE(user->find<QPushButton>("profileCsv").isEnabled());
}

TEST_F(Pictures, EveryExampleOpensAndNoControlIsClipped) {
  for (const Example& example : examples()) {
    user->trigger(say("example-{}", example.name));
    EXPECT_EQ(staleness(*user), "") << example.name;
  }
  for (const QString& panel : Panels::analysisNames()) {
    user->window.panels().raise(panel);
    user->settle();
    EXPECT_EQ(user->window.size(), QSize(1280, 800));
    for (const QAbstractButton* button : user->window.findChildren<QAbstractButton*>()) {
      if (!button->isVisible() || button->text().isEmpty()) continue;
      EXPECT_GE(button->width(), button->minimumSizeHint().width()) << button->text().toStdString();
      EXPECT_EQ(button->visibleRegion(), QRegion(button->rect())) << button->text().toStdString();
    }
  }
  EXPECT_TRUE(user->find<QComboBox>("toolKeeps").isVisible());
  EXPECT_EQ(user->notices(), "");
}

}  // namespace
}  // namespace fscope::ui
