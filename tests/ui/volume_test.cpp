#include <QLineF>
#include <QSlider>
#include <numbers>

#include "tests/ui/window_test.h"

namespace fscope::ui {
namespace {

class Volumes : public WindowTest {
 protected:
  /// A wave at bins (5, -4, 9) of a volume whose voxels are three times as deep as wide.
  void openWave() {
    Array volume = wavesOf({24, 35, 40}, {{{5, -4, 9}, 2}}, 0, 0.05);
    volume.calibration = parseSpacing("0.3,0.1,0.1um");
    open(volume, "wave.tif");
    user->keys("V");
  }

  Pane& slice() const { return **std::ranges::find(user->window.grid().panes(), Cut::Oblique, &Pane::cut); }

  /// Where the 3-D spectrum should show that wave, from its frequency and the way that the volume is turned.
  QPointF pixelOfWave() const {
    const Vector3 frequency{9 / 4.0, -4 / 3.5, 5 / 7.2};
    const Attitude& attitude = user->document().view().volume.attitude;
    const Plane& plane = user->pane(Role::Spectrum).scene().plane;
    return user->pixelOf(Role::Spectrum, plane.row.origin + dot(frequency, attitude.down) / plane.row.step,
                         plane.column.origin + dot(frequency, attitude.right) / plane.column.step);
  }
};

TEST_F(Volumes, ADragTurnsTheSpectrumWithItsPeaksAndMasksInPlace) {
  openWave();
  user->session.changeRecipe(
      [](Recipe& recipe) { recipe.add(SpotStep{{5 / 24.0, -4 / 35.0, 9 / 40.0}, "px", 2}); });
  user->trigger("peaks");
  Pane& pane = user->pane(Role::Spectrum);
  for (const QPointF way : {QPointF(120, 0), QPointF(-20, 150), QPointF(130, 60)}) {
    const Attitude before = user->document().view().volume.attitude;
    user->drag(pane, pane.framing().frame().center(), pane.framing().frame().center() + way);
    EXPECT_LT(dot(before.forward(), user->document().view().volume.attitude.forward()), 0.9);
    EXPECT_THAT(readoutAt(Role::Spectrum, pixelOfWave()),
                ::testing::AllOf(Says("k (5, -4, 9)"), Says("period 0.3821 µm")));
    const auto isAtWave = [&](const Mark& mark) {
      const QPointF place =
          mark.shape == Mark::Shape::Circle ? mark.place : mark.path.boundingRect().center();
      return QLineF(pane.framing().transform().map(place), pixelOfWave()).length() < 1;
    };
    EXPECT_EQ(std::ranges::count_if(pane.scene().marks, isAtWave), 2);
    EXPECT_EQ(pane.made()->key.request.camera->mostCells, 0) << "it is refined";
    EXPECT_EQ(staleness(*user), "");
  }
  EXPECT_LT(std::ranges::max(shown(Role::Result).values<float>()), 0.5);
}

TEST_F(Volumes, TheFrontFollowsTheHand) {
  openWave();
  user->session.changeView([](ViewState& view) { view.volume.attitude = {}; });
  user->settle();
  Pane& pane = user->pane(Role::Image);
  user->drag(pane, pane.framing().frame().center(), pane.framing().frame().center() + QPoint(30, 30));
  const Camera& camera = *pane.scene().plane.camera;
  const Vector3 front = camera.seen({camera.centre[0], camera.centre[1], 0});
  EXPECT_TRUE(front[0] > camera.middle() && front[1] > camera.middle());
}

TEST_F(Volumes, APeakHasItsWholeDirectionAndGoesToItsSlice) {
  openWave();
  user->keys("I");
  user->click(user->pane(Role::Spectrum), pixelOfWave());
  const Reading& spot = user->session.prober().logbook().readings().at(0);
  EXPECT_NEAR(spot.period, 1 / std::hypot(9 / 4.0, 4 / 3.5, 5 / 7.2), 1e-3);
  EXPECT_NEAR(spot.angle, std::atan2(4 / 3.5, 9 / 4.0) * 180 / std::numbers::pi, 0.1);
  EXPECT_NEAR(spot.elevation, std::atan2(5 / 7.2, std::hypot(9 / 4.0, 4 / 3.5)) * 180 / std::numbers::pi,
              0.1);
  user->keys("V");
  user->trigger("peaks");
  user->clickRow("peaksTable", 0);
  EXPECT_EQ(std::abs(user->document().view().bin[0]), 5);
  EXPECT_NEAR(std::ranges::max(shown(Role::Spectrum).values<float>()), 24 * 35 * 40, 50);
}

TEST_F(Volumes, TheObliqueSliceTurnsMovesAndClips) {
  openWave();
  const Pane& volume = user->pane(Role::Spectrum);
  const auto brightest = [](const Pane& pane) {
    return std::ranges::max(pane.made()->picture.cells, {}, &PictureCell::value).value;
  };
  EXPECT_LT(brightest(slice()), 100);
  user->session.changeView(
      [](ViewState& view) { view.volume.cut = Attitude::near({9 / 4.0, -4 / 3.5, 5 / 7.2}, {0, 0, 1}); });
  user->settle();
  EXPECT_GT(brightest(slice()), 0.7 * 24 * 35 * 40);
  const VolumeView before = user->document().view().volume;
  user->drag(slice(), slice().framing().frame().center(), slice().framing().frame().center() + QPoint(60, 0));
  EXPECT_LT(brightest(slice()), 100);
  EXPECT_EQ(user->document().view().volume.attitude, before.attitude);

  user->session.changeView([](ViewState& view) { view.volume.cut = view.volume.attitude; });
  user->click("clip");
  EXPECT_GT(brightest(volume), 3e4);
  user->find<QSlider>("cutOffset").setValue(200);
  user->settle();
  EXPECT_LT(brightest(volume), 100) << "both peaks lie before the plane";
}

TEST_F(Volumes, ASurfaceShrinksAsItsLevelRises) {
  Array hill({31, 31, 31}, SampleType::Float32);
  for (int at = 0; at < hill.size(); ++at) {
    const std::array<int, 3> place{at / 961 - 15, at / 31 % 31 - 15, at % 31 - 15};
    hill.values<float>()[at] =
        static_cast<float>(std::max(0.0, 14 - std::hypot(place[0], place[1], place[2])));
  }
  open(hill);
  user->keys("V");
  user->choose("casting", "surface");
  for (const int notch : {100, 200}) {
    user->find<QSlider>("imageLevel").setValue(notch);
    user->settle();
    const Pane& pane = user->pane(Role::Image);
    const Picture& picture = pane.made()->picture;
    const auto hits = static_cast<double>(
        std::ranges::count_if(picture.cells, [](PictureCell cell) { return cell.phase != missedRay; }));
    const double perRay = pane.scene().plane.column.step *
                          static_cast<double>(pane.scene().plane.column.length) / picture.width;
    EXPECT_NEAR(std::sqrt(hits / std::numbers::pi) * perRay, 14 * (1 - notch / 400.0), 0.15);
    EXPECT_THAT(pane.scene().title, Says(say("surface at {}", 14 * notch / 400.0)));
  }
}

TEST_F(Volumes, AProjectionCanBeAMeanOrASum) {
  open(wavesOf({9, 20, 21}, {{{1, 0, 0}, 2}}, 3));
  user->choose("casting", "mean");
  EXPECT_LT(largestDifference(shown(Role::Image), wavesOf({20, 21}, {}, 3)), 1e-5);
  user->choose("casting", "sum");
  EXPECT_THAT(readoutAt(Role::Image, user->pixelOf(Role::Image, 4, 5)), Says("sum 27"));
  EXPECT_EQ(user->pane(Role::Image).scene().title, "Image, sum");
}

TEST_F(Volumes, ARegionKeepsItsSlicesAndShowsOnlyInThem) {
  open(wavesOf({16, 32, 32}, {}, 0, 1));
  user->session.changeRecipe([](Recipe& recipe) { recipe.add(RegionStep{{{6, 10}, {0, 32}, {0, 32}}}); });
  user->trigger("add-region");
  EXPECT_EQ(step<RegionStep>().ranges, std::vector<Range>({{6, 10}, {8, 24}, {8, 24}}));
  EXPECT_FALSE(user->pane(Role::Image).scene().marks.empty());
  user->find<QSlider>("slice0").setValue(10);
  user->settle();
  EXPECT_TRUE(user->pane(Role::Image).scene().marks.empty());
}

}  // namespace
}  // namespace fscope::ui
