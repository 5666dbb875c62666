#include <QComboBox>
#include <QLineEdit>
#include <QRegularExpression>

#include "tests/ui/window_test.h"
#include "ui/model/overlay.h"
#include "ui/plots/curve_plot.h"

namespace fscope::ui {
namespace {

class Measuring : public WindowTest {
 protected:
  void start(const QString& example, const QString& method) {
    user->trigger("example-" + example);
    user->trigger(method);
  }

  /// The first number after these words in a note.
  double after(const QString& words, const QString& note = "methodNote") const {
    return QRegularExpression(words + "[^-\\d]*(-?[\\d.e-]+)")
        .match(user->textOf(note))
        .captured(1)
        .toDouble();
  }

  const Overlay& overlay() const {
    if (!user->pane(Role::Image).scene().overlay) fail("there is no map: {}", user->textOf("methodNote"));
    return *user->pane(Role::Image).scene().overlay;
  }

  double mapAt(double row, double column) const {
    return QRegularExpression("-?\\d[\\d.e-]*")
        .match(overlay().readoutAt({column, row}))
        .captured()
        .toDouble();
  }

  void dragOnImage(QPointF from, QPointF to) {
    user->drag(user->pane(Role::Image), user->pixelOf(Role::Image, from.x(), from.y()),
               user->pixelOf(Role::Image, to.x(), to.y()));
  }
};

TEST_F(Measuring, StrainFollowsItsReferenceWhileThatIsDragged) {
  start("strained", "strain");
  user->click("methodBox");
  dragOnImage({60, 80}, {320, 120});
  EXPECT_NEAR(mapAt(200, 425), 3, 0.5);
  EXPECT_NEAR(mapAt(200, 250), 0, 0.5);
  EXPECT_THAT(readoutAt(Role::Image, user->pixelOf(Role::Image, 200, 425)), Says("Strain xx"));
  EXPECT_THAT(overlay().readoutAt({1, 1}), Says("unsure"));

  Pane& image = user->pane(Role::Image);
  user->press(image, user->pixelOf(Role::Image, 200, 100));
  user->move(image, user->pixelOf(Role::Image, 200, 425));
  user->settle();
  EXPECT_NEAR(mapAt(200, 250), -3, 0.5);
  user->release(image, user->pixelOf(Role::Image, 200, 425));

  user->type("mapHigh", "5");
  EXPECT_EQ(overlay().shading.range, (Interval{-5, 5}));
  user->type("mapHigh", "soon");
  EXPECT_EQ(overlay().shading.range, (Interval{-5, 5})) << "a slip leaves the range alone";
  user->click("methodOpen");
  EXPECT_EQ(user->document().job().data().shape(), (Shape{4, 384, 512}));
}

TEST_F(Measuring, AMapGivesItsRoomBackWhenItsPanelCloses) {
  const Arrangement before = user->session.arrangement();
  start("grains", "map");
  EXPECT_NEAR(mapAt(260, 260), 6, 0.05);
  user->choose("methodView", "Angle");
  EXPECT_NEAR(mapAt(260, 260), 130, 0.5);
  EXPECT_EQ(user->session.arrangement().large, Role::Image);
  user->trigger("methods");
  EXPECT_EQ(user->session.arrangement(), before);
  EXPECT_FALSE(user->pane(Role::Image).scene().overlay);
}

TEST_F(Measuring, ASpotThatIsPickedOrDraggedShowsWhereItComesFrom) {
  start("grains", "demodulate");
  user->click("methodSpots");
  const QPointF first = user->pixelOfBin(-29.2, 80.2), middle = user->pixelOfBin(32.7, 27.4);
  user->click(user->pane(Role::Spectrum), first);
  EXPECT_NEAR(mapAt(90, 110), 20, 3);
  EXPECT_LT(mapAt(260, 260), 3);
  user->drag(user->pane(Role::Spectrum), first, middle);
  EXPECT_LT(mapAt(90, 110), 3);
  EXPECT_NEAR(mapAt(260, 260), 20, 3);
  user->type("method-spot", "0,0");
  EXPECT_THAT(user->textOf("methodNote"), Says("zero frequency"));
  EXPECT_FALSE(user->pane(Role::Image).scene().overlay);
}

TEST_F(Measuring, TheMtfFollowsTheRegionAndSaysWhenThatHoldsNoEdge) {
  start("edge", "mtf");
  user->click("methodBox");
  dragOnImage({20, 40}, {150, 120});
  EXPECT_NEAR(after("line pairs"), 31.2, 0.5);
  user->choose("methodView", "Line spread");
  EXPECT_THAT(user->find<CurvePlot>("methodPlot").chart().xLabel, Says("Position"));
  dragOnImage({165, 5}, {195, 50});
  EXPECT_THAT(user->textOf("methodNote"), Says("choose"));
  EXPECT_TRUE(user->document().findings().outlines.empty());
}

TEST_F(Measuring, TheCtfIsDrawnOverHalfOfTheRings) {
  start("micrograph", "ctf");
  EXPECT_NEAR(after("larger"), 15600, 40);
  const double wavelength = 0.019687,
               firstZero = std::sqrt((1 - 0.1 / std::numbers::pi) / (wavelength * 15300));
  const auto& points = user->document().findings().outlines.at(0).points;
  EXPECT_NEAR(points.front()[1], firstZero * 1.4, 0.001);
  EXPECT_TRUE(std::ranges::all_of(points, [](const auto& point) { return point[0] < 1e-9; }));
  user->type("method-voltage", "200");
  EXPECT_NEAR(after("larger"), 15600 * wavelength / 0.02508, 250);
}

TEST_F(Measuring, TwoHalvesAreComparedUnderAMaskAndSharpened) {
  Array mask({384, 384}, SampleType::Float32);
  for (int at = 0; at < mask.size(); ++at)
    mask.values<float>()[at] = std::clamp(
        8 - std::hypot(static_cast<float>(at % 384 - 192), std::floor(static_cast<float>(at) / 384) - 192) /
                20,
        0.0F, 1.0F);
  open(mask, "mask.npy");
  user->trigger("example-exposure-a");
  start("exposure-b", "compare");
  user->choose("compareWith", "Exposure A");
  EXPECT_GT(after("confidence", "compareNote"), 0.9);
  user->choose("compareMask", "mask.npy");
  EXPECT_THAT(user->textOf("compareNote"), Says("B factor"));
  EXPECT_EQ(user->find<CurvePlot>("comparePlot").chart().curves.at(3).name, "randomised");
  user->click("openSharpened");
  EXPECT_THAT(user->document().origin().name, Says("Sharpened map"));
}

TEST_F(Measuring, NoisePowerIsAveragedOverNamedRegionsAndLimitedToASector) {
  open(wavesOf({128, 128}, {{{0, 32}, 2}, {{16, 0}, 1}}));
  user->trigger("profile");
  EXPECT_NEAR(after("Std", "profileNote"), std::sqrt(2.5), 1e-3);
  user->type("profileSector", "90,20");
  EXPECT_NEAR(after("Peak frequency", "profileNote"), 0.125, 1e-6);
  user->session.prober().add({.kind = Probe::Kind::Box, .axes = {0, 1}, .from = {0, 0}, .to = {31, 31}});
  user->session.prober().add({.kind = Probe::Kind::Box, .axes = {0, 1}, .from = {50, 60}, .to = {81, 91}});
  user->click("profileRegions");
  EXPECT_NEAR(user->find<CurvePlot>("profilePlot").chart().curves.at(0).x.at(1), 1.0 / 32, 1e-9);
}

TEST_F(Measuring, AFurtherBoxReadsTheMapAndATypedReferenceStays) {
  start("strained", "strain");
  user->click("methodBox");
  dragOnImage({60, 80}, {320, 120});
  dragOnImage({150, 415}, {250, 435});
  const auto& marks = user->pane(Role::Image).scene().marks;
  const auto second =
      std::ranges::find_if(marks, [](const Mark& mark) { return mark.label.startsWith("Region 2"); });
  ASSERT_NE(second, marks.end());
  EXPECT_NEAR(second->label.split(' ').at(2).toDouble(), 3, 0.5) << second->label.toStdString();
  user->type("method-reference", "100:200,410:440");
  user->click("methodOpen");
  user->clickRow("files", 0);
  user->trigger("methods");
  EXPECT_NEAR(mapAt(200, 250), -3, 0.5);
}

}  // namespace
}  // namespace fscope::ui
