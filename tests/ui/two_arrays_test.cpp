#include <QDeadlineTimer>
#include <QFile>
#include <set>

#include "tests/ui/window_test.h"
#include "ui/model/workspace.h"
#include "ui/plots/curve_plot.h"

namespace fscope::ui {
namespace {

class TwoArrays : public WindowTest {
 protected:
  void openDeconvolution() {
    for (const char* action : {"example-psf", "example-filaments", "deconvolve"}) user->trigger(action);
    user->choose("method-psf", "Their PSF");
  }

  double brightest() const { return std::ranges::max(user->document().job().data().values<float>()); }
};

TEST_F(TwoArrays, TheWindowNamesAMistakeAndShowsTheDifference) {
  for (const char* action : {"example-mistake", "example-stripes", "compare-values"}) user->trigger(action);
  user->choose("method-b-should-be", "fft");
  EXPECT_THAT(user->textOf("methodNote"), Says("B is the transform of each row, divided by 640."));
  user->click("methodOpen");
  EXPECT_THAT(user->document().origin().name, Says("Difference of"));
}

TEST_F(TwoArrays, RichardsonLucySharpensAsItRunsAndAStopKeepsTheResult) {
  openDeconvolution();
  const Document& blurred = user->document();
  const double before = brightest();
  user->type("method-iterations", "100000");
  user->waits = false;
  user->click("methodOpen");
  const auto iterations = [&] {
    return &user->document() == &blurred
               ? 0
               : std::stoi(user->document().origin().derivation->method.text("iterations"));
  };
  const QDeadlineTimer deadline(std::chrono::minutes(1));
  // Two pictures of it, of different estimates, are painted while it runs.
  std::set<int> painted;
  while (painted.size() < 2 && !deadline.hasExpired()) {
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    const Pane* pane = user->window.grid().pane(Role::Image);
    if (iterations() > 0 && pane != nullptr && pane->isCurrent() && pane->isPainted())
      painted.insert(iterations());
  }
  ASSERT_EQ(painted.size(), 2);
  user->waits = true;
  user->trigger("stop");
  ASSERT_TRUE(iterations() > 0 && iterations() < 100000);
  EXPECT_TRUE(user->session.deriver().isUpToDate(user->document()));
  EXPECT_GT(brightest(), 1.1 * before);
  EXPECT_EQ(user->notices(), "");
  const Derivation& kept = *user->document().origin().derivation;
  EXPECT_LT(largestDifference(
                user->document().job().data(),
                Engine(testEngine(gpu)).measure(kept.method, *user->session.deriver().inputsOf(kept)).image),
            0.02 * brightest());
  user->trigger("refresh");
  EXPECT_EQ(staleness(*user), "");
}

TEST_F(TwoArrays, WienersBalanceIsLive) {
  openDeconvolution();
  user->choose("method-method", "wiener");
  user->click("methodOpen");
  const double sharp = brightest();
  auto& slider = user->find<QSlider>("made-slider");
  user->click(slider, QPointF(slider.width() - 3, slider.height() / 2.0));
  EXPECT_LT(brightest(), 0.95 * sharp);
}

TEST_F(TwoArrays, KSpaceBecomesAnImageThatFollowsItsZeroFilling) {
  user->trigger("example-kspace");
  EXPECT_EQ(user->document().job().data().shape(), (Shape{128, 112}));
  user->type("made-zero-fill", "256x224");
  EXPECT_EQ(user->document().job().data().shape(), (Shape{256, 224}));
}

TEST_F(TwoArrays, AKernelFromAFileIsAStepThatOutlastsItsFileMoving) {
  open(twoWaves());
  const QString kernel = write("kernel.npy", wavesOf({1, 1}, {}, 2));
  user->trigger("add-kernel-file");
  user->answerFileDialog(kernel);
  const Array doubled = wavesOf({96, 125}, {{{12, 20}, 6, 0.5}, {{-30, 9}, 4}}, 20);
  EXPECT_LT(largestDifference(shown(Role::Result), doubled), 1e-3);
  saveWorkspace(toPath(path("work.fsw")), user->session);

  ASSERT_TRUE(QFile::rename(kernel, path("moved.npy")));
  restart();
  user->drop({path("work.fsw")});
  EXPECT_THAT(user->notices(), Says("kernel.npy"));
  saveWorkspace(toPath(path("again.fsw")), user->session);
  EXPECT_THAT(contentOfFile(path("again.fsw")), Says("kernel.npy"));
}

TEST_F(TwoArrays, AMoviesDriftIsPlotted) {
  for (const char* action : {"example-movie", "align"}) user->trigger(action);
  const Chart drift = user->find<CurvePlot>("methodPlot").chart();
  EXPECT_NEAR(drift.curves.at(0).y.back(), 14, 0.7);
  EXPECT_NEAR(drift.curves.at(1).y.back(), -15, 0.7);
}

}  // namespace
}  // namespace fscope::ui
